using System;
using System.Globalization;
using System.Linq;
using static Check;

public static class Numbers
{
    static string Each(IFormattable value, string formats) =>
        Show(formats.Split(' ').Select(f => Try(() => value.ToString(f, CultureInfo.InvariantCulture))).ToArray());

    public static string Limits() => Show(
        sbyte.MinValue, byte.MaxValue, short.MinValue, ushort.MaxValue, int.MinValue, uint.MaxValue, long.MinValue,
        ulong.MaxValue, float.MaxValue, float.Epsilon, double.MinValue, double.Epsilon, double.NegativeInfinity,
        float.NaN);

    public static string ShortestDoubles() => Show(
        1.0, 0.1, 100.0, 1e14, 1e15, 1e16, 1e17, 123456789012345678.0, 1234567890123456.0, 0.0001, 0.00001, 1.5e-7,
        1.0 / 3, -1e100, 12345.678);

    public static string ShortestSingles() =>
        Show(1f, 0.1f, 1e6f, 1e7f, 1e8f, 1e9f, 1234567f, 12345678f, 123456789f, 0.0001f, 0.00001f, 1f / 3);

    public static string StandardIntegerFormats() => Each(-1234567, "D D9 X x10 N N0 F1 E e2 G G3 P0 C B Q R");

    public static string SmallIntegerFormats() =>
        Show(Each((sbyte)-1, "X B D3"), Each(0, "D0 X N E1 G5"), Each(ulong.MaxValue, "X N0"), Each(125, "G2 E1"));

    public static string StandardRealFormats() =>
        Each(1234.5678, "F F0 F6 N N1 E E0 e3 G G2 G6 g3 R P1 C3 D X F20 G17");

    public static string Midpoints() => Show(
        Each(2.5, "F0 0 N0 E0 G1"), Each(0.125, "F2 0.00 G2"), Each(1.005, "F2 0.00"), Each(0.5, "F0 #"),
        Each(-0.001, "F2 0.0 N0"), Each(9.999, "F2 G3 0.#"), Each(2.5m, "F0"), Each(-0.001m, "F2"),
        Each(0.1f, "F10 G9"));

    public static string CustomFormats() =>
        Each(1234.5, "0 000000 #.## 0.00 #,##0.0 0,.0 0% 0.0e0 00.00E+00 (#)-# 'a'0\\# .00 #.# abc");

    public static string CustomFormatsOfSmallNumbers() => Show(
        Each(0.05, "#.## 0.# 0.0% 0.0e+0 #"), Each(0, "# 0 #.# 0.0;(0);zero 0e0"), Each(-5, "0;(0) 00 0;;z x0"),
        Each(1234567890L, "#,# 0,, ###-####"));

    public static string ParsingIntegers() => Show(
        int.Parse(" -42 "), int.Parse("+007"), long.Parse("-9223372036854775808"), uint.Parse("-0"),
        Try(() => int.Parse("2147483648")), Try(() => uint.Parse("-1")), Try(() => int.Parse("")),
        Try(() => int.Parse("1.0")), Try(() => int.Parse("1,000")), Try(() => int.Parse(null)),
        Try(() => int.Parse("1 2")), Try(() => int.Parse("--1")), Try(() => long.Parse(new string('9', 60))),
        int.Parse("100"));

    public static string ParsingStyles() => Show(
        int.Parse("ff", NumberStyles.HexNumber), int.Parse("FFFFFFFF", NumberStyles.HexNumber),
        int.Parse("1,000", NumberStyles.AllowThousands), int.Parse("(5)", NumberStyles.Any),
        int.Parse("1e3", NumberStyles.Float), Try(() => int.Parse("1.5", NumberStyles.Float)),
        Try(() => int.Parse(" 1", NumberStyles.None)), int.Parse("3", CultureInfo.InvariantCulture));

    public static string TryParsing() => Show(
        int.TryParse("12", out int a), a, int.TryParse("x", out a), a, int.TryParse((string)null, out a),
        byte.TryParse("256", out _), double.TryParse("1e-2", out double d), d, bool.TryParse(" TRUE ", out bool b), b,
        Try(() => bool.Parse("1")));

    public static string ParsingReals() => Show(
        double.Parse("1,234.5"), double.Parse(".5"), double.Parse("5."), double.Parse("-0"), double.Parse("1e400"),
        double.Parse("NaN"), double.Parse("-Infinity"), float.Parse("0.1"), double.Parse("4.9e-324"),
        Try(() => double.Parse(".")), Try(() => double.Parse("1e")), Try(() => double.Parse("inf")));

    public static string Converting() => Show(
        Convert.ToInt32(2.5), Convert.ToInt32(3.5f), Convert.ToInt32(-2.5m), Convert.ToInt32("12"),
        Convert.ToInt32((string)null), Convert.ToInt32(true), Convert.ToInt32('a'), Convert.ToInt64((object)"7"),
        Convert.ToDouble((object)3), Convert.ToBoolean(2), Convert.ToBoolean("False"), Convert.ToChar(65),
        Convert.ToString(1.5), Convert.ToDecimal(0.1), Convert.ToSingle("2.5"));

    public static string ConvertFaults() => Show(
        Try(() => Convert.ToByte(256)), Try(() => Convert.ToUInt32(-1)), Try(() => Convert.ToInt32(double.NaN)),
        Try(() => Convert.ToInt32(new object())), Try(() => Convert.ToInt16("x")),
        Try(() => Convert.ToInt64(ulong.MaxValue)));

    public static string Bases() => Show(
        Convert.ToString(10, 2), Convert.ToString(-1, 16), Convert.ToString(-1L, 8), Convert.ToString((short)-2, 2),
        Convert.ToString(-5, 10), Convert.ToInt32("0xFF", 16), Convert.ToInt32("ffffffff", 16),
        Convert.ToByte("101", 2), Try(() => Convert.ToInt32("1", 3)), Try(() => Convert.ToByte("100", 16)),
        Convert.ToHexString(new byte[] { 1, 171 }));

    public static string Rounding() => Show(
        Math.Round(0.5), Math.Round(1.5), Math.Round(-2.5), Math.Round(2.5, MidpointRounding.AwayFromZero),
        Math.Round(1.2345, 2), Math.Round(2.675, 2), Math.Floor(-1.5), Math.Ceiling(-0.5), Math.Truncate(-1.7),
        Math.Round(2.345m, 2), Math.Floor(-1.5m), MathF.Round(2.5f));

    public static string Extremes() => Show(
        Math.Max(1, 2L), Math.Min(1u, 2u), Math.Max(double.NaN, 1), Math.Min(0.0, -0.0), Math.Abs(-3), Math.Abs(-0.0),
        Try(() => Math.Abs(int.MinValue)), Math.Sign(-2.5), Math.Sign(0), Math.Clamp(7, 1, 5),
        Try(() => Math.Clamp(1, 5, 2)), Math.Max((byte)1, (byte)2).GetType(), Math.DivRem(-7, 2, out int r), r,
        Math.Abs(-1.5m));

    public static string Functions() => Show(
        Math.Sqrt(2), Math.Sqrt(-1), Math.Pow(2, 10), Math.Pow(2, -1), Math.Pow(0, 0), Math.Log(Math.E),
        Math.Log10(1000), Math.Log2(8), Math.Log(0), Math.Exp(0), Math.Round(Math.Sin(Math.PI / 6), 12),
        Math.Round(Math.Atan2(1, -1), 12), Math.Cos(0), Math.IEEERemainder(5, 3));

    public static string Members() => Show(
        1.CompareTo(5), 5L.CompareTo(1), ((byte)1).CompareTo(5), true.CompareTo(false), 1.5.CompareTo(1.5),
        1.CompareTo(null), Try(() => 1.CompareTo("s")), 7.GetHashCode(), (-1L).GetHashCode(), double.IsNaN(0.0 / Id(0)),
        double.IsInfinity(1e308 * Id(10)), float.IsFinite(1f));

    public static string Bytes() => Show(
        Items(BitConverter.GetBytes(258)), BitConverter.ToInt16(new byte[] { 0, 255, 255 }, 1),
        BitConverter.ToString(BitConverter.GetBytes(1f)), BitConverter.DoubleToInt64Bits(1),
        BitConverter.ToUInt64(BitConverter.GetBytes(-1L), 0), System.Numerics.BitOperations.PopCount(255u),
        System.Numerics.BitOperations.TrailingZeroCount(8));

    public static string SeededRandom()
    {
        var r = new Random(42);
        var bytes = new byte[3];
        r.NextBytes(bytes);
        for (int i = 0; i < 100; i++) r.Next();
        return Show(
            Items(bytes), r.Next(), r.Next(10), r.Next(-5, 5), r.NextDouble(), r.Next(int.MinValue, int.MaxValue),
            new Random(-1).Next(), new Random(int.MaxValue).Next());
    }

    public static string UnseededRandom()
    {
        var r = new Random();
        return Show(Enumerable.Range(0, 50).Select(i => r.Next(3, 6)).Distinct().Order().Sum(), r.NextDouble() < 1);
    }

    public static string DecimalScale() => Show(
        Id(1.10m) + 2.205m, Id(1.50m) * 2.0m, Id(1.00m) - 1, Id(10m) / 4, Id(1.00m) / 1, Id(6.0m) / 2.00m, Id(1m) / 3,
        Id(2m) / 3, Id(7.5m) % 2, Id(0.00m) + 5, Id(0.0m) * 1.5m, -Id(1.0m), Id(0.1m) + 0.2m == 0.3m, Id(100m) / 0.1m);

    public static string DecimalSmallResults() =>
        Show(Id(-0.042m) % 66.452676m, Id(1e-20m) / 1e20m, Each(1.50m, "G0 R1"), Each(-0.01, "x#;y"));

    public static string DecimalFaults() => Show(
        Try(() => Id(decimal.MaxValue) + 1), Try(() => Id(1m) / 0), Try(() => (int)Id(3e10m)),
        Try(() => (decimal)Id(1e30)), Try(() => (decimal)Id(double.NaN)), Try(() => (byte)Id(-1m)),
        Try(() => decimal.Parse("1e3")), decimal.MinValue);

    public static string DecimalConversions()
    {
        decimal d = 5;
        d++;
        d *= 'a';
        decimal? n = null;
        return Show(
            d, (int)Id(-2.9m), (double)Id(0.1m), (decimal)Id(1.0 / 3), (decimal)Id(0.1f), (decimal)Id(ulong.MaxValue),
            (decimal)Id(100.0), n + 1, (n ?? 2) > 1.5m, decimal.Parse("-1,234.50"), decimal.Parse("0.00"),
            new decimal(5, 0, 0, true, 2));
    }

    public static string DecimalEquality() => Show(
        Id(1.0m) == 1.00m, 1.0m.Equals(1m), 1.0m.GetHashCode() == 1m.GetHashCode(), 2m.CompareTo(10m),
        new[] { 1.0m, 1m, 2m }.Distinct().Count(), new[] { 1.5m, 2.25m }.Sum(), new[] { 1m, 2m }.Average(),
        decimal.Round(2.5m), decimal.Round(1.2m, 3), Each(1234.50m, "G N1 0.# E2 G3"));
}
