using System;
using static Check;

public static class Arithmetic
{
    public static string Wrapping() => Show(
        Id(int.MaxValue) + 1, Id(int.MinValue) - 1, Id(65536) * 65536, Id(uint.MaxValue) + 2, Id(long.MaxValue) + 1,
        Id(0UL) - 1, -Id(int.MinValue));

    public static string Division() => Show(
        Id(-7) / 2, Id(-7) % 2, Id(7) / -2, Id(7) % -2, Id(-7L) % 3, Id(uint.MaxValue) / 2, Id(ulong.MaxValue) / 10,
        Id(ulong.MaxValue) % 10, Id(-8) / 4, Id(-1) % 16);

    public static string DivisionFaults() => Show(
        Try(() => 1 / Id(0)), Try(() => 1L % Id(0L)), Try(() => Id(int.MinValue) / Id(-1)),
        Try(() => Id(long.MinValue) % Id(-1L)), Try(() => 1u / Id(0u)), 1.0 / Id(0), Id(0.0) / 0);

    public static string Shifts() => Show(
        1 << Id(33), 1L << Id(65), Id(-16) >> 2, Id(0x80000000) >> 31, Id(1) << -1, Id(-1L) >> 63,
        Id(ulong.MaxValue) >> 60, Id((byte)255) << 4, Id(-16) >>> 28, Id(-1L) >>> 60, Id(1u) << 31 << 1);

    public static string Bits() => Show(
        Id(12) & 10, Id(12) | 10, Id(12) ^ 10, ~Id(0), ~Id(0u), ~Id((byte)1), ~Id(5UL), Id(true) ^ true,
        Id(true) & false, Id(false) | true);

    public static string Promotion() => Show(
        (Id((byte)1) + Id((byte)2)).GetType(), (Id(1u) + Id(1)).GetType(), (Id(1u) + 1).GetType(), (-Id(1u)).GetType(),
        (Id('a') + 1).GetType(), (Id(1L) + 1f).GetType(), (Id(1UL) + 1).GetType(), (+Id((short)1)).GetType(),
        (Id(1) + 1m).GetType());

    public static string Literals() => Show(
        2147483648.GetType(), (-2147483648).GetType(), 4294967296.GetType(), 0xFFFFFFFFFFFFFFFF.GetType(),
        -9223372036854775808, 0b1010_1010, 1_000, 1e3, .5f, 10UL, '\x41', '\u0042', 0xFFu, 1.50m);

    public static string Narrowing() => Show(
        (byte)Id(300), (sbyte)Id(200), (short)Id(70000), (ushort)Id(-1), (int)Id(1L << 32 | 5), (uint)Id(-1),
        (ulong)Id(-1), (long)Id(uint.MaxValue), (int)(char)Id(65601), (ulong)Id((sbyte)-2));

    public static string RealToInteger() => Show(
        (int)Id(2.9), (int)Id(-2.9), (int)Id(1e20), (int)Id(double.NaN), (long)Id(-1e30), (uint)Id(-1.0),
        (ulong)Id(1e19), (byte)Id(200.7f));

    public static string IntegerToReal() => Show(
        (float)Id(16777217), (double)Id(ulong.MaxValue), (float)Id(long.MaxValue), (double)Id(uint.MaxValue),
        (double)Id(0.1f), (float)Id(0.1), (float)Id(1e50));

    public static string SinglePrecision() => Show(
        Id(0.1f) + 0.2f, Id(0.1) + 0.2, Id(16777216f) + 1f, Id(1f) / 3, Id(0.1f) == 0.1, Id(5.5f) % 2, Id(-5.5) % 2);

    public static string NotANumber()
    {
        double n = Id(double.NaN);
        return Show(
            n == Id(n), n != Id(n), n < 1, n >= 1, !(n > 1), n.Equals(n), n.CompareTo(0), Id(0.0) == -0.0, -Id(0.0),
            1 / -Id(0.0));
    }

    public static string UnsignedOrder() => Show(
        Id(uint.MaxValue) > 1, Id(ulong.MaxValue) > 1, Id(uint.MaxValue) > Id(-1), Id((byte)200) > Id((sbyte)-1),
        Id(1UL << 63) >= Id(1UL), Id('a') < 98);

    public static string Checked() => Show(
        Try(() => checked(Id(int.MaxValue) + 1)), Try(() => checked(Id(0u) - 1)),
        Try(() => checked(Id(long.MaxValue) * 2)), Try(() => checked(-Id(int.MinValue))),
        Try(() => checked(Id(ulong.MaxValue) * 2)), Try(() => checked(Id(46340) * 46340)), unchecked(int.MaxValue + 1));

    public static string CheckedCasts() => Show(
        Try(() => checked((byte)Id(256))), Try(() => checked((uint)Id(-1))), Try(() => checked((int)Id(3e9))),
        Try(() => checked((long)Id(ulong.MaxValue))), Try(() => checked((int)Id(double.NaN))),
        Try(() => checked((byte)Id(255.9))), Try(() => checked((char)Id(-1))));

    public static string CheckedIsLexical()
    {
        int Next(int x) => x + 1;
        checked
        {
            return Show(
                Try(() => unchecked(Id(int.MaxValue) + 1)), Next(int.MaxValue),
                Try(() => { byte b = 255; b++; return b; }), Try(() => { short s = 32767; s += 1; return s; }));
        }
    }

    public static string CompoundAssignment()
    {
        byte b = 250;
        b += 10;
        short s = 1;
        s <<= 15;
        char c = 'a';
        c += (char)2;
        int i = 7;
        i /= 2;
        i %= 2;
        i ^= 6;
        long l = 1;
        l <<= 40;
        sbyte t = -128;
        t--;
        double d = 1;
        d /= 4;
        return Show(b, s, c, i, l, t, d);
    }

    public static string Increments()
    {
        int i = 1;
        int a = i++ + ++i;
        int b = i-- - --i;
        i = i++;
        int j = 5;
        j += j++ + j;
        char c = 'y';
        c++;
        float f = .5f;
        f++;
        return Show(a, b, i, j, c, f);
    }

    public static string OperandOrder()
    {
        var log = new Log();
        int x = log.Note(1) + log.Note(2) * log.Note(3);
        int y = 1;
        int z = y + (y = 10) + y;
        return Show(x, z, log);
    }

    public static string TargetIsEvaluatedOnce()
    {
        var log = new Log();
        int[] a = { 1, 2, 3 };
        int i = 0;
        a[log.Note(1)] += log.Note(5);
        a[i++] = i;
        a[i] = i = 2;
        a[log.Note(2)]++;
        return Show(Items(a), log);
    }

    public static string ShortCircuit()
    {
        var log = new Log();
        bool x = log.Note(false) && log.Note(true) || log.Note(true) | log.Note(false);
        return Show(x, log);
    }

    public static string Precedence() => Show(
        1 + 2 << 3, 1 | 2 & 3 ^ 4, Id(2) - -2, !Id(true) == false, 10 - 3 - 2, 1 < 2 == 2 < 3,
        Id(false) ? 1 : Id(true) ? 2 : 3, (int)-Id(1.5), 7 / 2 * 2.0);

    public static string ConditionalType() => Show(
        (Id(true) ? 1 : 2.5).GetType(), (Id(true) ? 'a' : 0).GetType(), (Id(true) ? Id((byte)1) : 2).GetType(),
        Id(false) ? "s" : null, (Id(true) ? 1 : 2L).GetType());

    const int Size = 4 * Half;
    const int Half = 1 << 3;
    const string Name = "a" + "b";
    const double Ratio = Size / 5;
    const long Big = Size * 1000000000L;

    public static string Constants()
    {
        const byte local = Size + 1;
        return Show(
            Size, Name, Ratio, Big, local, sizeof(int), sizeof(char), default(int), default(bool), (int)'a' + 1,
            (char)('a' + 1));
    }

    public static string ChainedAssignment()
    {
        int a, b;
        long c;
        c = a = b = 3;
        byte d;
        int e = d = 7;
        return Show(a, b, c, d, e);
    }
}
