// The members of `float`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct Single : IComparable, IComparable<float>, IEquatable<float>, IFormattable
    {
        public const float MinValue = -3.40282347E+38f;
        public const float MaxValue = 3.40282347E+38f;
        public const float Epsilon = 1.401298E-45f;
        public const float PositiveInfinity = 1.0f / 0.0f;
        public const float NegativeInfinity = -1.0f / 0.0f;
        public const float NaN = 0.0f / 0.0f;

        public static bool IsNaN(float value) => !(value <= PositiveInfinity);
        public static bool IsFinite(float value) => value >= MinValue && value <= MaxValue;
        public static bool IsInfinity(float value) => value == PositiveInfinity || value == NegativeInfinity;
        public static bool IsPositiveInfinity(float value) => value == PositiveInfinity;
        public static bool IsNegativeInfinity(float value) => value == NegativeInfinity;
        public static bool IsNegative(float value) => BitConverter.DoubleToInt64Bits(value) < 0;

        public bool Equals(float obj) => CompareTo(obj) == 0;
        public override bool Equals(object obj) => obj is float && Equals((float)obj);
        public override int GetHashCode() => this == 0 || IsNaN(this) ? 0 : BitConverter.SingleToInt32Bits(this);
        public int CompareTo(float value) => this < value ? -1 : this > value ? 1 : IsNaN(value).CompareTo(IsNaN(this));
        public int CompareTo(object value) => Equality.OrderBoxed<float>(this, value);

        public override string ToString() => Numbers.Format<float>(this, null);
        public string ToString(string format) => Numbers.Format<float>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<float>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<float>(this, format);
        public static float Parse(string s) => Numbers.Parse<float>(s, Numbers.RealStyle);
        public static float Parse(string s, IFormatProvider provider) => Parse(s);

        public static float Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<float>(s, style);

        public static bool TryParse(string s, out float result) =>
            Numbers.TryParse<float>(s, Numbers.RealStyle, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out float result) =>
            Numbers.TryParse<float>(s, style, out result);
    }
}
