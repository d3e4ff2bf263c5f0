// The members of `long`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct Int64 : IComparable, IComparable<long>, IEquatable<long>, IFormattable
    {
        public const long MinValue = -9223372036854775808;
        public const long MaxValue = 9223372036854775807;

        public static long Abs(long value) => Math.Abs(value);
        public static long Min(long x, long y) => Math.Min(x, y);
        public static long Max(long x, long y) => Math.Max(x, y);
        public static long Clamp(long value, long min, long max) => Math.Clamp(value, min, max);
        public static int Sign(long value) => Math.Sign(value);
        public static bool IsEvenInteger(long value) => (value & 1) == 0;
        public static bool IsOddInteger(long value) => (value & 1) != 0;

        public bool Equals(long obj) => this == obj;
        public override bool Equals(object obj) => obj is long && this == (long)obj;
        public override int GetHashCode() => (int)this ^ (int)(this >> 32);
        public int CompareTo(long value) => this < value ? -1 : this > value ? 1 : 0;
        public int CompareTo(object value) => Equality.OrderBoxed<long>(this, value);

        public override string ToString() => Numbers.Format<long>(this, null);
        public string ToString(string format) => Numbers.Format<long>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<long>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<long>(this, format);
        public static long Parse(string s) => Numbers.Parse<long>(s, NumberStyles.Integer);
        public static long Parse(string s, IFormatProvider provider) => Parse(s);

        public static long Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<long>(s, style);

        public static bool TryParse(string s, out long result) =>
            Numbers.TryParse<long>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out long result) =>
            Numbers.TryParse<long>(s, style, out result);
    }
}
