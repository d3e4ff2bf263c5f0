// The members of `ulong`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct UInt64 : IComparable, IComparable<ulong>, IEquatable<ulong>, IFormattable
    {
        public const ulong MinValue = 0;
        public const ulong MaxValue = 18446744073709551615;

        public bool Equals(ulong obj) => this == obj;
        public override bool Equals(object obj) => obj is ulong && this == (ulong)obj;
        public override int GetHashCode() => (int)this ^ (int)(this >> 32);
        public int CompareTo(ulong value) => this < value ? -1 : this > value ? 1 : 0;
        public int CompareTo(object value) => Equality.OrderBoxed<ulong>(this, value);

        public override string ToString() => Numbers.Format<ulong>(this, null);
        public string ToString(string format) => Numbers.Format<ulong>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<ulong>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<ulong>(this, format);
        public static ulong Parse(string s) => Numbers.Parse<ulong>(s, NumberStyles.Integer);
        public static ulong Parse(string s, IFormatProvider provider) => Parse(s);

        public static ulong Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<ulong>(s, style);

        public static bool TryParse(string s, out ulong result) =>
            Numbers.TryParse<ulong>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out ulong result) =>
            Numbers.TryParse<ulong>(s, style, out result);
    }
}
