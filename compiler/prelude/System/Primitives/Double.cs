// The members of `double`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct Double : IComparable, IComparable<double>, IEquatable<double>, IFormattable
    {
        public const double MinValue = -1.7976931348623157E+308;
        public const double MaxValue = 1.7976931348623157E+308;
        public const double Epsilon = 4.9406564584124654E-324;
        public const double PositiveInfinity = 1.0 / 0.0;
        public const double NegativeInfinity = -1.0 / 0.0;
        public const double NaN = 0.0 / 0.0;

        public static bool IsNaN(double value) => !(value <= PositiveInfinity);
        public static bool IsFinite(double value) => value >= MinValue && value <= MaxValue;
        public static bool IsInfinity(double value) => value == PositiveInfinity || value == NegativeInfinity;
        public static bool IsPositiveInfinity(double value) => value == PositiveInfinity;
        public static bool IsNegativeInfinity(double value) => value == NegativeInfinity;
        public static bool IsNegative(double value) => BitConverter.DoubleToInt64Bits(value) < 0;

        public static double Abs(double value) => Math.Abs(value);
        public static double Min(double x, double y) => Math.Min(x, y);
        public static double Max(double x, double y) => Math.Max(x, y);
        public static double Clamp(double value, double min, double max) => Math.Clamp(value, min, max);
        public static int Sign(double value) => Math.Sign(value);

        public bool Equals(double obj) => CompareTo(obj) == 0;
        public override bool Equals(object obj) => obj is double && Equals((double)obj);

        public override int GetHashCode() =>
            this == 0 || IsNaN(this) ? 0 : BitConverter.DoubleToInt64Bits(this).GetHashCode();

        public int CompareTo(double value) =>
            this < value ? -1 : this > value ? 1 : IsNaN(value).CompareTo(IsNaN(this));

        public int CompareTo(object value) => Equality.OrderBoxed<double>(this, value);

        public override string ToString() => Numbers.Format<double>(this, null);
        public string ToString(string format) => Numbers.Format<double>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<double>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<double>(this, format);
        public static double Parse(string s) => Numbers.Parse<double>(s, Numbers.RealStyle);
        public static double Parse(string s, IFormatProvider provider) => Parse(s);

        public static double Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<double>(s, style);

        public static bool TryParse(string s, out double result) =>
            Numbers.TryParse<double>(s, Numbers.RealStyle, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out double result) =>
            Numbers.TryParse<double>(s, style, out result);
    }
}
