// The members of `char`. ASCII is decided here, the rest by natives.
using System.Globalization;
using Mvm;

namespace System
{
    public struct Char : IComparable, IComparable<char>, IEquatable<char>
    {
        public const char MinValue = '\0';
        public const char MaxValue = '\uffff';

        public bool Equals(char obj) => this == obj;
        public override bool Equals(object obj) => obj is char && this == (char)obj;
        public override int GetHashCode() => this | (this << 16);
        public int CompareTo(char value) => this - value;
        public int CompareTo(object value) => Equality.OrderBoxed<char>(this, value);
        public override string ToString() => new string(this, 1);
        public string ToString(IFormatProvider provider) => ToString();
        public static string ToString(char c) => c.ToString();

        public static bool IsBetween(char c, char minInclusive, char maxInclusive) =>
            c >= minInclusive && c <= maxInclusive;

        public static bool IsAscii(char c) => c < 128;
        public static bool IsAsciiDigit(char c) => IsBetween(c, '0', '9');
        public static bool IsAsciiLetterLower(char c) => IsBetween(c, 'a', 'z');
        public static bool IsAsciiLetterUpper(char c) => IsBetween(c, 'A', 'Z');
        public static bool IsAsciiLetter(char c) => IsAsciiLetterLower(c) || IsAsciiLetterUpper(c);
        public static bool IsAsciiLetterOrDigit(char c) => IsAsciiLetter(c) || IsAsciiDigit(c);
        public static bool IsAsciiHexDigit(char c) => IsAsciiDigit(c) || IsBetween((char)(c | 32), 'a', 'f');

        public static bool IsUpper(char c) => IsAscii(c) ? IsAsciiLetterUpper(c) : ClassOf(c) == Class.Upper;
        public static bool IsLower(char c) => IsAscii(c) ? IsAsciiLetterLower(c) : ClassOf(c) == Class.Lower;
        public static bool IsLetter(char c) => IsAscii(c) ? IsAsciiLetter(c) : ClassOf(c) <= Class.Letter;
        public static bool IsDigit(char c) => IsAscii(c) ? IsAsciiDigit(c) : ClassOf(c) == Class.Digit;
        public static bool IsLetterOrDigit(char c) => IsLetter(c) || IsDigit(c);
        public static bool IsNumber(char c) => IsDigit(c) || ClassOf(c) == Class.Number;
        public static bool IsPunctuation(char c) => ClassOf(c) == Class.Punctuation;
        public static bool IsSymbol(char c) => ClassOf(c) == Class.Symbol;
        public static bool IsSeparator(char c) => ClassOf(c) == Class.Separator;
        public static bool IsControl(char c) => c < 32 || IsBetween(c, '\u007f', '\u009f');

        public static bool IsWhiteSpace(char c) =>
            IsAscii(c) ? c == ' ' || IsBetween(c, '\t', '\r') : c == '\u0085' || IsSeparator(c);

        public static bool IsSurrogate(char c) => IsBetween(c, '\ud800', '\udfff');
        public static bool IsHighSurrogate(char c) => IsBetween(c, '\ud800', '\udbff');
        public static bool IsLowSurrogate(char c) => IsBetween(c, '\udc00', '\udfff');

        public static bool IsSurrogatePair(char highSurrogate, char lowSurrogate) =>
            IsHighSurrogate(highSurrogate) && IsLowSurrogate(lowSurrogate);

        public static bool IsUpper(string s, int index) => IsUpper(s[index]);
        public static bool IsLower(string s, int index) => IsLower(s[index]);
        public static bool IsLetter(string s, int index) => IsLetter(s[index]);
        public static bool IsDigit(string s, int index) => IsDigit(s[index]);
        public static bool IsLetterOrDigit(string s, int index) => IsLetterOrDigit(s[index]);
        public static bool IsNumber(string s, int index) => IsNumber(s[index]);
        public static bool IsPunctuation(string s, int index) => IsPunctuation(s[index]);
        public static bool IsWhiteSpace(string s, int index) => IsWhiteSpace(s[index]);

        [Native("char.to_upper")] public static extern char ToUpperInvariant(char c);
        [Native("char.to_lower")] public static extern char ToLowerInvariant(char c);
        public static char ToUpper(char c) => ToUpperInvariant(c);
        public static char ToLower(char c) => ToLowerInvariant(c);
        public static char ToUpper(char c, CultureInfo culture) => ToUpperInvariant(c);
        public static char ToLower(char c, CultureInfo culture) => ToLowerInvariant(c);
        public static double GetNumericValue(char c) => IsAsciiDigit(c) ? c - '0' : -1;

        public static string ConvertFromUtf32(int utf32)
        {
            if (utf32 < 0 || utf32 > 0x10ffff || (utf32 >> 11) == 0x1b) throw new ArgumentOutOfRangeException("utf32");
            if (utf32 < 0x10000) return ((char)utf32).ToString();
            return new string(new char[] { (char)(0xd7c0 + (utf32 >> 10)), (char)(0xdc00 + (utf32 & 0x3ff)) });
        }

        public static int ConvertToUtf32(char highSurrogate, char lowSurrogate)
        {
            if (!IsSurrogatePair(highSurrogate, lowSurrogate)) throw new ArgumentOutOfRangeException("highSurrogate");
            return ((highSurrogate - 0xd7c0) << 10) + (lowSurrogate & 0x3ff);
        }

        public static int ConvertToUtf32(string s, int index) =>
            IsSurrogate(s[index]) ? ConvertToUtf32(s[index], s[index + 1]) : s[index];

        public static char Parse(string s)
        {
            Errors.CheckNotNull(s, "s");
            if (s.Length != 1) throw new FormatException("String must be exactly one character long.");
            return s[0];
        }

        public static bool TryParse(string s, out char result)
        {
            bool single = s != null && s.Length == 1;
            result = single ? s[0] : '\0';
            return single;
        }

        enum Class { Upper, Lower, Letter, Digit, Number, Punctuation, Symbol, Separator, Other }

        [Native("char.class")] static extern Class ClassOf(char c);
    }
}
