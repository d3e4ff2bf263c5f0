// The one culture, which is the invariant one, and the options of parsing.
using Mvm;

namespace System.Globalization
{
    [Shape("Value")]
    public sealed class CultureInfo : IFormatProvider
    {
        CultureInfo() { }

        public static CultureInfo InvariantCulture => new CultureInfo();
        public static CultureInfo CurrentCulture => InvariantCulture;
        public static CultureInfo CurrentUICulture => InvariantCulture;
        public string Name => "";
        public override string ToString() => Name;
    }

    [Flags]
    public enum DateTimeStyles { None = 0, AssumeUniversal = 64, RoundtripKind = 128 }

    [Flags]
    public enum NumberStyles
    {
        None = 0,
        AllowLeadingWhite = 1,
        AllowTrailingWhite = 2,
        AllowLeadingSign = 4,
        Integer = 7,
        AllowTrailingSign = 8,
        AllowParentheses = 16,
        AllowDecimalPoint = 32,
        AllowThousands = 64,
        Number = 111,
        AllowExponent = 128,
        Float = 167,
        AllowCurrencySymbol = 256,
        Currency = 383,
        Any = 511,
        AllowHexSpecifier = 512,
        HexNumber = 515,
        AllowBinarySpecifier = 1024,
        BinaryNumber = 1027,
    }
}
