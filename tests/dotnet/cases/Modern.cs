#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using static Check;

public static class Modern
{
    public static string Interpolation() { int n = 42; string? none = null; return Show($"{n,5}|{n,-5}|{n:X4}|{{{n}}}|{none}|{(n > 1 ? "a" : "b")}|{$"{n + 1}"}|{1.5,6:F2}", $@"\{n}""", $"", $"{'}'}"); }
    public static string RawStrings() => Show("""a "b" \n""", $$"""{{{1 + 1}}}""", """
        two
          lines
        """, @"x""y\z", "\t\\\0".Length, "\U0001F600".Length);
    class Link { public Link? Next; public int Value = 1; public int[]? Data; public int Touch() => Value++; }

    public static string NameOf()
    {
        int local = 0;
        return Show(nameof(local), nameof(Link.Next), nameof(List<int>), nameof(NameOf), nameof(System.Linq));
    }

    public static string NullConditional()
    {
        Link? none = null;
        var one = new Link { Data = new[] { 7 } };
        var log = new Log();
        none?.Touch();
        one?.Touch();
        return Show(
            none?.Next!.Value, one?.Next?.Value, one?.Value, one?.Data?[0], none?.Data?[log.Note(0)], none?.Value ?? -1,
            none?.Value > 0, one!.Data!.Length, log);
    }

    static (int Sum, string Text) Both(int a, int b) => (a + b, $"{a}{b}");

    public static string Tuples()
    {
        var t = Both(1, 2);
        var copy = t;
        copy.Sum++;
        int x = 5;
        var inferred = (x, t.Text);
        (long, object) wide = t;
        return Show(t, t.Item1, copy.Sum, inferred.x, inferred.Text, wide, (1, (2, "s")), (1, (string?)null));
    }

    public static string TupleEquality() => Show(
        (1, "a") == (1L, "a"), (1, 2) != (1, 3), (1, (2, 3)) == (1, (2, 3)), (1, 2).Equals((1, 2)),
        (1, 2).CompareTo((1, 3)), new HashSet<(int, string)> { (1, "a"), (1, "a") }.Count,
        Tuple.Create(1, "a").Equals(Tuple.Create(1, "a")), Tuple.Create(1) == Tuple.Create(1),
        Tuple.Create(1, 2.5, 'c'));

    class Size { public int W = 2, H = 3; public void Deconstruct(out int w, out int h) { w = W; h = H; } }

    public static string Deconstruction()
    {
        var (a, b) = (1, 2);
        (a, b) = (b, a + b);
        var (w, _) = new Size();
        (int p, (var q, string r)) = (1, (2.5, "r"));
        int[] s = { 1, 2 };
        (s[0], s[1]) = (s[1], s[0]);
        var log = new Log();
        foreach (var (k, v) in new Dictionary<int, string> { [1] = "x" }) log.Add(k + v);
        return Show(a, b, w, p, q, r, Items(s), log);
    }

    static string Kind(object? o) => o switch
    {
        null => "null",
        0 => "zero",
        int n when n < 0 => "negative",
        int and (> 9 and < 100 or 1000) => "round",
        int => "int",
        string { Length: 0 } => "empty",
        string s => s,
        Size(var w, 3) => "size" + w,
        1.5 or 'c' or true => "constant",
        DayOfWeek.Monday => "monday",
        int[] { Length: > 1 } => "array",
        not long => "other",
        _ => "long"
    };

    public static string Patterns() => Show(
        Kind(null), Kind(0), Kind(-1), Kind(10), Kind(1000), Kind(5), Kind(""), Kind("s"), Kind(new Size()), Kind('c'),
        Kind(1.5), Kind(DayOfWeek.Monday), Kind(new int[2]), Kind(0L), Kind(0f));

    public static string PropertyPatterns()
    {
        var l = new Link { Next = new Link { Value = 5 } };
        int? n = 3;
        return Show(
            l is { Next.Value: > 4, Data: null }, l is { Next: { Next: { } } }, l is { Value: var v } && v == 1,
            n is > 2 and not 4, n is int m ? m : 0, l is not null, Id('k') is >= 'a' and <= 'z');
    }

    static string Move(bool open, int n) => (open, n) switch
    {
        (true, 0) => "a",
        (true, _) => "b",
        (_, > 5) => "c",
        (false, 1) => "d"
    };

    public static string TuplePatterns() =>
        Show(Move(true, 0), Move(true, 9), Move(false, 9), Move(false, 1), Try(() => Move(false, 2)));

    static string Shape(int[] a) => a switch
    {
        [] => "empty",
        [var one] => "one" + one,
        [1, .., 9] => "ends",
        [_, .. var rest] => Items(rest)
    };

    public static string ListPatterns() =>
        Show(Shape([]), Shape([4]), Shape([1, 5, 9]), Shape([2, 3, 4]), new List<int> { 1, 2 } is [_, 2]);

    static string Sort(object o)
    {
        switch (o)
        {
            case int n when n > 5: return "big";
            case int: case long: return "whole";
            default: return "other";
            case string s when s.Length > 0: return s;
        }
    }

    public static string PatternSwitchStatement()
    {
        if (!(Id<object>(3) is int k)) return "";
        return Show(Sort(6), Sort(1), Sort(1L), Sort("s"), Sort(""), k);
    }

    record Person(string Name, int Age) { public string? Note { get; init; } }
    record Student(string Name, int Age, int[] Marks) : Person(Name, Age);
    record Empty;

    public static string Records()
    {
        var a = new Person("A", 1);
        var b = a with { Age = 2, Note = "n" };
        var (name, age) = b;
        return Show(
            a, b, a == new Person("A", 1), a != b, a.Equals((object)(b with { Age = 1, Note = null })), name + age,
            ReferenceEquals(a, a with { }), a.GetHashCode() == new Person("A", 1).GetHashCode(), new Empty(),
            a == null);
    }

    public static string RecordInheritance()
    {
        int[] marks = { 1 };
        Person s = new Student("A", 1, marks);
        return Show(
            s, s == new Person("A", 1), new Person("A", 1).Equals(s), s == new Student("A", 1, marks),
            s == new Student("A", 1, new[] { 1 }), (s with { Age = 5 }).GetType().Name, s is Student(_, 1, _));
    }

    record struct Spot(int X, int Y);
    readonly record struct Boxed<T>(T Value);

    public static string RecordStructs()
    {
        var a = new Spot(1, 2);
        var b = a;
        b.X++;
        return Show(
            a, b, a with { Y = 0 }, a == new Spot(1, 2), new Boxed<string>("s"), default(Spot),
            new Dictionary<Spot, int> { [a] = 4 }[new(1, 2)]);
    }

    public static string AnonymousTypes()
    {
        int n = 1;
        var a = new { n, Text = "t", new Size().W };
        var b = new { n = 1, Text = "t", W = 2 };
        return Show(
            a, a.Equals(b), a == b, a.GetHashCode() == b.GetHashCode(), new { Inner = new { X = (string?)null } },
            new[] { a, b }.Distinct().Count(), (a with { n = 2 }).n);
    }

    static int Area(Size s) => s.W * s.H;

    public static string TargetTyping()
    {
        List<Size> all = new() { new() { W = 5 } };
        int? n = Id(true) ? 1 : null;
        int zero = default;
        double d = Id(1) switch { 1 => 1, _ => 2.5 };
        return Show(Area(new()), Area(all[0]), n, zero, d);
    }

    public static string CollectionExpressions()
    {
        int[] a = [1, 2];
        List<long> b = [0, .. a, 3];
        HashSet<int> c = [1, 1, .. a];
        IEnumerable<string> d = ["x"];
        IReadOnlyList<int> e = [];
        int[][] f = [[1], []];
        return Show(Items(a), Items(b), Items(c), Items(d), e.Count, f[0][0]);
    }

    class Options
    {
        public required string Name { get; init; }
        int level;
        public int Level { get => level; set => level = value * 2; }
        public Options() => level = 1;
    }

    public static string RequiredAndExpressionBodies() =>
        Show(new Options { Name = "n" }.Level, new Options { Name = "n", Level = 2 }.Level);
}
