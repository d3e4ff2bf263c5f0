// The members of `ushort`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct UInt16 : IComparable, IComparable<ushort>, IEquatable<ushort>, IFormattable
    {
        public const ushort MinValue = 0;
        public const ushort MaxValue = 65535;

        public bool Equals(ushort obj) => this == obj;
        public override bool Equals(object obj) => obj is ushort && this == (ushort)obj;
        public override int GetHashCode() => this;
        public int CompareTo(ushort value) => this - value;
        public int CompareTo(object value) => Equality.OrderBoxed<ushort>(this, value);

        public override string ToString() => Numbers.Format<ushort>(this, null);
        public string ToString(string format) => Numbers.Format<ushort>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<ushort>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<ushort>(this, format);
        public static ushort Parse(string s) => Numbers.Parse<ushort>(s, NumberStyles.Integer);
        public static ushort Parse(string s, IFormatProvider provider) => Parse(s);

        public static ushort Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<ushort>(s, style);

        public static bool TryParse(string s, out ushort result) =>
            Numbers.TryParse<ushort>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out ushort result) =>
            Numbers.TryParse<ushort>(s, style, out result);
    }
}
