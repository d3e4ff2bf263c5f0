using System;
using System.Collections.Generic;
using System.Linq;
using static Check;

public static class Enums
{
    enum Color { Red, Green = 5, Blue, Last = Blue + 10, Negative = -1 }
    [Flags] enum Access : byte { None = 0, Read = 1, Write = 1 << 1, Both = Read | Write, Run = 0x80 }
    [System.FlagsAttribute] enum Bare : uint { A = 1, B = 4, Top = 0x80000000 }
    enum Huge : ulong { Max = ulong.MaxValue, One = 1 }

    public static string Names() => Show(
        Color.Blue, (int)Color.Last, (Color)3, Color.Negative, default(Color), Huge.Max, (Huge)(1UL << 63),
        "c" + Color.Red, (Color)(-7));

    public static string FlagNames() => Show(
        Access.None, Access.Read | Access.Write, Access.Both | Access.Run, (Access)4, (Access)5, (Bare)0,
        Bare.Top | Bare.A, ~Access.Read, Color.Green | (Color)16);

    public static string Formats() => Show(
        Color.Blue.ToString("D"), Color.Negative.ToString("X"), Access.Run.ToString("x"), ((Color)21).ToString("F"),
        $"{Access.Both:G} {Color.Green,7:D}", Try(() => Color.Red.ToString("Q")));

    public static string Operators()
    {
        Color c = Color.Green;
        c++;
        Access a = Access.Run;
        a |= Access.Read;
        a &= ~Access.Run;
        a ^= Access.Both;
        return Show(
            c, c - Color.Red, c - 1, 1 + Color.Green, c > Color.Red, Color.Negative <= c, a, Id(Access.Run) + 128,
            Id(Huge.Max) > Huge.One, Id(Bare.Top) > Bare.A);
    }

    const uint Zero = 0;

    public static string Conversions()
    {
        Color c = 0;
        return Show(
            c == 0, Id(Bare.A) != Zero, (Access)Id(Color.Green), (long)Id(Bare.Top), (Access)Id(257),
            (double)Id(Color.Blue), (Color)Id(5.9), (Color)'\u0006', Convert.ToInt32(Color.Last),
            Convert.ToUInt64((object)Huge.Max));
    }

    public static string HasFlag() => Show(
        Access.Both.HasFlag(Access.Read), Access.Read.HasFlag(Access.Both), Access.Read.HasFlag(Access.None),
        Id<Enum>(Bare.Top).HasFlag(Bare.Top), Try(() => Access.Read.HasFlag(Bare.A)));

    public static string Listing()
    {
        var log = new Log();
        foreach (Color c in Enum.GetValues(typeof(Color))) log.Add(c);
        return Show(
            log, Items((Access[])Enum.GetValues(typeof(Access))), Items(Enum.GetNames(typeof(Huge))),
            Items(Enum.GetValues<Bare>()), Enum.GetValues(typeof(Color)).Length,
            Enum.GetValues(typeof(Color)).Cast<Color>().Max(), Enum.GetName(typeof(Color), 5), Enum.GetName((Color)9));
    }

    public static string Parsing() => Show(
        Enum.Parse(typeof(Color), "Blue"), Enum.Parse<Access>(" Read , Run"), Enum.Parse<Color>("blue", true),
        Enum.Parse<Color>("42"), Enum.Parse<Color>("-1"), Try(() => Enum.Parse<Color>("blue")),
        Try(() => Enum.Parse<Access>("256")), Try(() => Enum.Parse<Color>("")), Enum.TryParse("Green", out Color c), c,
        Enum.TryParse("x", out c), c);

    public static string IsDefined() => Show(
        Enum.IsDefined(typeof(Color), 5), Enum.IsDefined(typeof(Color), 4), Enum.IsDefined(typeof(Color), "Red"),
        Enum.IsDefined(typeof(Access), Access.Read | Access.Run), Enum.IsDefined(Color.Last),
        Enum.IsDefined(typeof(Access), (byte)3), Try(() => Enum.IsDefined(typeof(Access), 1)),
        Enum.ToObject(typeof(Color), 6));

    static string Describe<T>(T value) where T : struct, Enum =>
        value + ":" + value.CompareTo(default(T)) + value.Equals(default(T));

    public static string AsObjects() => Show(
        Describe(Color.Negative), Describe(Access.None), Color.Red.Equals(0), Id<object>(Color.Red).Equals(Color.Red),
        Color.Blue.GetHashCode(), Id<Enum>(Color.Blue).ToString(), Color.Red.GetType().Name,
        Items(new[] { Color.Blue, Color.Negative, Color.Red }.OrderBy(c => c)),
        new Dictionary<Color, int> { [Color.Blue] = 1 }[(Color)6]);
}
