// The members of `sbyte`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct SByte : IComparable, IComparable<sbyte>, IEquatable<sbyte>, IFormattable
    {
        public const sbyte MinValue = -128;
        public const sbyte MaxValue = 127;

        public bool Equals(sbyte obj) => this == obj;
        public override bool Equals(object obj) => obj is sbyte && this == (sbyte)obj;
        public override int GetHashCode() => this;
        public int CompareTo(sbyte value) => this - value;
        public int CompareTo(object value) => Equality.OrderBoxed<sbyte>(this, value);

        public override string ToString() => Numbers.Format<sbyte>(this, null);
        public string ToString(string format) => Numbers.Format<sbyte>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<sbyte>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<sbyte>(this, format);
        public static sbyte Parse(string s) => Numbers.Parse<sbyte>(s, NumberStyles.Integer);
        public static sbyte Parse(string s, IFormatProvider provider) => Parse(s);

        public static sbyte Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<sbyte>(s, style);

        public static bool TryParse(string s, out sbyte result) =>
            Numbers.TryParse<sbyte>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out sbyte result) =>
            Numbers.TryParse<sbyte>(s, style, out result);
    }
}
