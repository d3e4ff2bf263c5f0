using System;
using System.Collections.Generic;
using static Check;

public static class Structs
{
    interface IBump { int Bump(); }

    struct Point : IBump
    {
        public int X, Y;
        public Point(int x, int y) { X = x; Y = y; }
        public int Bump() => ++X;
        public void Reset() { this = new Point(9, 9); }
        public override string ToString() => $"({X},{Y})";
    }

    struct Line { public Point From, To; public string Label; }

    class Holder
    {
        public Point Field;
        public readonly Point Frozen;
        public Point Property { get; set; }
        public static Point Shared;
    }

    static int Change(Point p) { p.X = 100; return p.X; }

    public static string CopiedOnAssignment()
    {
        var a = new Point(1, 2);
        var b = a;
        b.X = 5;
        Change(a);
        var l = new Line { From = a };
        var m = l;
        m.From.Y = 7;
        return Show(a, b, l.From, m.From, l.To, l.Label);
    }

    public static string MutatedInPlace()
    {
        var h = new Holder();
        var a = new Point[1];
        h.Field.Bump();
        a[0].Bump();
        a[0].Y += 3;
        Holder.Shared = default;
        Holder.Shared.Bump();
        var l = new Line();
        l.To.Bump();
        l.From.Reset();
        return Show(h.Field, a[0], Holder.Shared, l.To, l.From);
    }

    public static string MutatedCopies()
    {
        var h = new Holder();
        var list = new List<Point> { new Point() };
        h.Frozen.Bump();
        h.Property.Bump();
        list[0].Bump();
        var seen = new Log();
        foreach (var p in new Point[1]) { p.Bump(); seen.Add(p); }
        return Show(h.Frozen, h.Property, list[0], seen);
    }

    static int BumpIn(in Point p) { p.Bump(); return p.X; }
    static void BumpRef(ref Point p) { p.Bump(); p.Y--; }

    public static string ByReference()
    {
        var p = new Point();
        var l = new Line();
        BumpRef(ref p);
        BumpRef(ref l.To);
        return Show(BumpIn(p), p, l.To);
    }

    public static string Boxing()
    {
        var p = new Point(1, 1);
        object o = p;
        IBump i = p;
        p.X = 50;
        i.Bump();
        i.Bump();
        ((Point)o).Bump();
        object same = o;
        ((IBump)o).Bump();
        return Show(p, o, i, same, ReferenceEquals(p, p));
    }

    public static string Unboxing() => Show(
        Try(() => (long)Id<object>(1)), Try(() => (int)Id<object>(null)), Try(() => (int)Id<object>(DayOfWeek.Monday)),
        Try(() => (DayOfWeek)Id<object>(2)), Try(() => (int?)Id<object>(null)), Try(() => (int?)Id<object>(3)),
        Try(() => (uint)Id<object>(1)), Id<object>(1) is long, Id<object>(1) is IComparable, Id<object>(1) is ValueType,
        Id<object>(DayOfWeek.Monday) is int);

    static int Twice<T>(T t) where T : IBump { t.Bump(); return t.Bump(); }
    static int TwiceRef<T>(ref T t) where T : IBump { t.Bump(); return t.Bump(); }

    public static string ConstrainedCalls()
    {
        var p = new Point();
        return Show(Twice(p), p.X, TwiceRef(ref p), p.X, Twice<IBump>(p));
    }

    class Tag { public override bool Equals(object o) => o is Tag; public override int GetHashCode() => 1; }
    struct Tagged { public Tag Tag; public double Weight; }

    public static string DefaultEquality() => Show(
        new Point(1, 2).Equals(new Point(1, 2)), new Point(1, 2).Equals(new Point(1, 3)), new Point().Equals(0),
        new Line { Label = "ab" }.Equals(new Line { Label = Id("a") + "b" }),
        new Tagged { Tag = new Tag() }.Equals(new Tagged { Tag = new Tag() }),
        new Point(1, 2).GetHashCode() == new Point(1, 2).GetHashCode(), new Line());

    public static string BoxedEquality() => Show(
        Id<object>(1) == Id<object>(1), Id<object>(1).Equals(1), Id<object>(1).Equals(1L), Id(1L).Equals(1),
        Equals('a', 97), Id((byte)1).Equals(1));

    public static string SwapThroughConstructor()
    {
        var p = new Point(1, 2);
        p = new Point(p.Y, p.X);
        var q = new Point(3, 4);
        q = new Point { X = q.Y, Y = q.X };
        return Show(p, q);
    }

    static string Pair(Point a, int ignored) => a.ToString();

    public static string ArgumentIsCopiedFirst()
    {
        var p = new Point();
        return Show(Pair(p, p.Bump()), p);
    }

    public static string FieldwiseAssignment()
    {
        Point p;
        p.X = 1;
        p.Y = 2;
        return Show(p);
    }

    struct Started { public int N = 5; public Started() { N++; } }
    public static string ParameterlessConstructor() => Show(new Started().N, default(Started).N, (new Started[1])[0].N);

    public static string CapturedStruct()
    {
        var p = new Point();
        Action bump = () => p.Bump();
        Func<int> bound = p.Bump;
        bump();
        bound();
        return Show(p, bound());
    }

    public static string NullableMembers()
    {
        int? none = null, some = 3;
        return Show(
            none.HasValue, some.Value, none.GetValueOrDefault(), none.GetValueOrDefault(8), Try(() => none.Value),
            Try(() => (int)none), none.ToString() == "", some.Equals(3), none.Equals(null), some.GetType(),
            (object)none == null);
    }

    public static string LiftedArithmetic()
    {
        int? none = null, some = 3;
        long? wide = some;
        some++;
        none++;
        return Show(
            none + 1, some * 2, -some, ~none, wide + some, some / 2.0, none, some << 1, (byte?)Id<int?>(257),
            (double?)none);
    }

    public static string LiftedComparison()
    {
        int? none = null, some = 3;
        return Show(
            none == null, none == Id<int?>(null), none != some, none < some, none >= none, some > 2, some == 3L,
            none == 0);
    }

    public static string ThreeValuedLogic()
    {
        bool? u = null, t = true, f = false;
        return Show(u & f, u & t, u | t, u | f, u ^ t, !u, t & t, u == true);
    }

    public static string Coalescing()
    {
        int? none = null;
        string s = null;
        var log = new Log();
        s ??= log.Note("a");
        s ??= log.Note("b");
        int? n = null;
        n ??= 4;
        return Show(none ?? none ?? 7, none ?? 1.5, Id<int?>(2) ?? log.Note(3), s, n, log);
    }

    public static string NullableStructsAndEnums()
    {
        Point? p = new Point(1, 1);
        p.Value.Bump();
        DayOfWeek? d = DayOfWeek.Monday;
        object o = d;
        return Show(
            p, p?.X, d == DayOfWeek.Monday, d + 1, (int?)d, o is DayOfWeek, o as DayOfWeek?, Id<object>("s") as int?,
            d > DayOfWeek.Sunday);
    }
}
