// The members of `int`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct Int32 : IComparable, IComparable<int>, IEquatable<int>, IFormattable
    {
        public const int MinValue = -2147483648;
        public const int MaxValue = 2147483647;

        public static int Abs(int value) => Math.Abs(value);
        public static int Min(int x, int y) => Math.Min(x, y);
        public static int Max(int x, int y) => Math.Max(x, y);
        public static int Clamp(int value, int min, int max) => Math.Clamp(value, min, max);
        public static int Sign(int value) => Math.Sign(value);
        public static bool IsEvenInteger(int value) => (value & 1) == 0;
        public static bool IsOddInteger(int value) => (value & 1) != 0;

        public bool Equals(int obj) => this == obj;
        public override bool Equals(object obj) => obj is int && this == (int)obj;
        public override int GetHashCode() => this;
        public int CompareTo(int value) => this < value ? -1 : this > value ? 1 : 0;
        public int CompareTo(object value) => Equality.OrderBoxed<int>(this, value);

        public override string ToString() => Numbers.Format<int>(this, null);
        public string ToString(string format) => Numbers.Format<int>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<int>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<int>(this, format);
        public static int Parse(string s) => Numbers.Parse<int>(s, NumberStyles.Integer);
        public static int Parse(string s, IFormatProvider provider) => Parse(s);

        public static int Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<int>(s, style);

        public static bool TryParse(string s, out int result) =>
            Numbers.TryParse<int>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out int result) =>
            Numbers.TryParse<int>(s, style, out result);
    }
}
