// The members of `short`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct Int16 : IComparable, IComparable<short>, IEquatable<short>, IFormattable
    {
        public const short MinValue = -32768;
        public const short MaxValue = 32767;

        public bool Equals(short obj) => this == obj;
        public override bool Equals(object obj) => obj is short && this == (short)obj;
        public override int GetHashCode() => this;
        public int CompareTo(short value) => this - value;
        public int CompareTo(object value) => Equality.OrderBoxed<short>(this, value);

        public override string ToString() => Numbers.Format<short>(this, null);
        public string ToString(string format) => Numbers.Format<short>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<short>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<short>(this, format);
        public static short Parse(string s) => Numbers.Parse<short>(s, NumberStyles.Integer);
        public static short Parse(string s, IFormatProvider provider) => Parse(s);

        public static short Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<short>(s, style);

        public static bool TryParse(string s, out short result) =>
            Numbers.TryParse<short>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out short result) =>
            Numbers.TryParse<short>(s, style, out result);
    }
}
