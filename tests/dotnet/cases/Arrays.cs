using System;
using System.Collections.Generic;
using System.Linq;
using static Check;

public static class Arrays
{
    public static string Creation()
    {
        int[] a = { 1, 2, };
        return Show(
            Items(a), Items(new bool[2]), Items(new string[2]), new[] { 1, 2.5 }.GetType(),
            new[] { "s", null }.GetType(), (new int[Id(2L)])[1u], Try(() => new int[Id(-1)]), new int[0].Length,
            new byte[] { 255 }[0]);
    }

    public static string Bounds()
    {
        var a = new int[2];
        return Show(
            Try(() => a[2]), Try(() => a[Id(-1)]), Try(() => a[Id(1L << 32)]), Do(() => a[2] = 1), Try(() => "ab"[2]));
    }

    public static string Jagged()
    {
        var a = new int[3][];
        a[0] = new[] { 1 };
        a[1] = a[0];
        a[1][0]++;
        int[][] b = { new[] { 1, 2 }, new int[0] };
        return Show(a[0][0], a[2], b[0][1], b[1].Length);
    }

    public static string Rectangular()
    {
        int[,] a = { { 1, 2, 3 }, { 4, 5, 6 } };
        a[1, 0] *= 10;
        var log = new Log();
        foreach (int n in a) log.Add(n);
        return Show(
            log, a.Length, a.Rank, a.GetLength(1), a.GetUpperBound(0), Try(() => a[0, 3]), Try(() => a[2, 0]),
            Try(() => a.GetLength(2)), a.Cast<int>().Sum());
    }

    struct Cell { public int N; }

    public static string ThreeDimensions()
    {
        var a = new Cell[2, 3, 4];
        a[1, 2, 3].N = 7;
        var b = (Cell[,,])a.Clone();
        b[1, 2, 3].N++;
        var mixed = new int[1][,] { new[,] { { 9 } } };
        return Show(a[1, 2, 3].N, b[1, 2, 3].N, a.Length, mixed[0][0, 0]);
    }

    public static string Covariance()
    {
        object[] a = new string[1];
        return Show(
            Do(() => a[0] = "s"), Do(() => a[0] = 1), Do(() => a[0] = null), a is string[],
            Id<object>(new int[0]) is object[], a.GetType().Name, Try(() => (string[])new object[0]));
    }

    public static string CovariantInterfaces()
    {
        IList<object> a = new[] { "s" };
        return Show(a.Contains(1), a.IndexOf("s"), Do(() => a[0] = 1), a[0]);
    }

    public static string AsInterfaces()
    {
        IList<int> a = new[] { 1, 2 };
        a[0] = 5;
        IReadOnlyList<int> r = (int[])a;
        return Show(
            a.Count, a.Contains(5), a.IndexOf(2), r[0], Do(() => a.Add(1)), Try(() => a[2]), ((Array)a).Length,
            ((Array)a).GetValue(1));
    }

    public static string Identity()
    {
        int[] a = { 1 }, b = (int[])a.Clone();
        return Show(a == b, a.Equals(b), a.SequenceEqual(b), a);
    }

    public static string Copying()
    {
        int[] a = { 1, 2, 3, 4, 5 }, b = new int[6];
        Array.Copy(a, 0, a, 1, 3);
        a.CopyTo(b, 1);
        var big = Enumerable.Range(0, 40).ToArray();
        Array.Copy(big, 0, big, 2, 30);
        return Show(Items(a), Items(b), big.Sum(), Do(() => Array.Copy(a, b, 6)));
    }

    public static string Editing()
    {
        int[] a = { 1, 2, 3, 4 }, old = a;
        Array.Reverse(a);
        Array.Resize(ref a, 6);
        Array.Clear(a, 0, 1);
        Array.Fill(a, 9, 4, 1);
        Array.Reverse(a, 1, 2);
        return Show(Items(a), Items(old), Array.Empty<int>().Length);
    }

    public static string Searching()
    {
        int[] a = { 1, 3, 3, 7 };
        return Show(
            Array.IndexOf(a, 3), Array.LastIndexOf(a, 3), Array.IndexOf(a, 9), Array.BinarySearch(a, 7),
            Array.BinarySearch(a, 4), Array.Find(a, n => n > 1), Array.FindIndex(a, n => n > 9),
            Items(Array.FindAll(a, n => n < 7)), Array.Exists(a, n => n == 1), Array.TrueForAll(a, n => n > 1),
            Items(Array.ConvertAll(a, n => n + "x")));
    }

    public static string Sorting()
    {
        int[] a = { 3, 1, 2 };
        string[] s = { "c", "a", "b" };
        Array.Sort(a, s);
        double[] d = { 1, double.NaN, -1 };
        Array.Sort(d);
        int[] r = { 1, 3, 2 };
        Array.Sort(r, (x, y) => y - x);
        return Show(Items(a), Items(s), Items(d), Items(r));
    }

    static string Ties(int count)
    {
        var a = Enumerable.Range(0, count).ToArray();
        Array.Sort(a, (x, y) => x * 7 % 3 - y * 7 % 3);
        return Items(a);
    }

    public static string OrderOfTies() => Show(Ties(3), Ties(4), Ties(16), Ties(17), Ties(60));

    public static string IndicesAndRanges()
    {
        int[] a = { 1, 2, 3, 4 };
        Index last = ^1;
        Range middle = 1..^1;
        a[^2] *= 10;
        return Show(
            a[last], Items(a[middle]), Items(a[..2]), Items(a[2..]), "hello"[^1], "hello"[1..3],
            new List<int> { 5, 6 }[^2], Try(() => a[^0]), Try(() => a[3..1]), middle);
    }
}
