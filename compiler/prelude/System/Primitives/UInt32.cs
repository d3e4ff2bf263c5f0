// The members of `uint`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct UInt32 : IComparable, IComparable<uint>, IEquatable<uint>, IFormattable
    {
        public const uint MinValue = 0;
        public const uint MaxValue = 4294967295;

        public bool Equals(uint obj) => this == obj;
        public override bool Equals(object obj) => obj is uint && this == (uint)obj;
        public override int GetHashCode() => (int)this;
        public int CompareTo(uint value) => this < value ? -1 : this > value ? 1 : 0;
        public int CompareTo(object value) => Equality.OrderBoxed<uint>(this, value);

        public override string ToString() => Numbers.Format<uint>(this, null);
        public string ToString(string format) => Numbers.Format<uint>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<uint>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<uint>(this, format);
        public static uint Parse(string s) => Numbers.Parse<uint>(s, NumberStyles.Integer);
        public static uint Parse(string s, IFormatProvider provider) => Parse(s);

        public static uint Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<uint>(s, style);

        public static bool TryParse(string s, out uint result) =>
            Numbers.TryParse<uint>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out uint result) =>
            Numbers.TryParse<uint>(s, style, out result);
    }
}
