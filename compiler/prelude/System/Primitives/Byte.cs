// The members of `byte`.
using System.Globalization;
using Mvm;

namespace System
{
    public struct Byte : IComparable, IComparable<byte>, IEquatable<byte>, IFormattable
    {
        public const byte MinValue = 0;
        public const byte MaxValue = 255;

        public bool Equals(byte obj) => this == obj;
        public override bool Equals(object obj) => obj is byte && this == (byte)obj;
        public override int GetHashCode() => this;
        public int CompareTo(byte value) => this - value;
        public int CompareTo(object value) => Equality.OrderBoxed<byte>(this, value);

        public override string ToString() => Numbers.Format<byte>(this, null);
        public string ToString(string format) => Numbers.Format<byte>(this, format);
        public string ToString(IFormatProvider provider) => Numbers.Format<byte>(this, null);
        public string ToString(string format, IFormatProvider provider) => Numbers.Format<byte>(this, format);
        public static byte Parse(string s) => Numbers.Parse<byte>(s, NumberStyles.Integer);
        public static byte Parse(string s, IFormatProvider provider) => Parse(s);

        public static byte Parse(string s, NumberStyles style, IFormatProvider provider = null) =>
            Numbers.Parse<byte>(s, style);

        public static bool TryParse(string s, out byte result) =>
            Numbers.TryParse<byte>(s, NumberStyles.Integer, out result);

        public static bool TryParse(string s, NumberStyles style, IFormatProvider provider, out byte result) =>
            Numbers.TryParse<byte>(s, style, out result);
    }
}
