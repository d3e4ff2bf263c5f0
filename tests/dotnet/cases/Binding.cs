using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using static Check;
using Pairs = System.Collections.Generic.List<(int Key, string Text)>;

public static class Binding
{
    enum Level : byte { Low = 1, Mid = Low + 1, High = Mid << 1, Top }
    enum Wide : long { Far = 1L << 40, Near = -1 }
    class Shape { public virtual string Name => "shape"; public int Id; }
    class Square : Shape { public override string Name => "square"; public int Side = 2; }
    struct Counter { public int N; public int Next() => ++N; public int Twice() { Next(); return Next(); } public int Peek => N; public int this[int i] { get => N + i; set => N = value - i; } }

    public static string EnumArithmetic()
    {
        Level l = Level.Mid; l++; l -= 1; l |= Level.High; Level? n = l; n++;
        return Show(l, n, Level.Top - Level.Low, 5 - Level.Low, 1 + Level.Low, ~Level.Low, Level.Top > 0, (int)Wide.Near, n == Level.Low, n ^ Level.Low, (Level)Id(3.7), (decimal)Level.High, l - 0);
    }

    public static string ConstantFolding()
    {
        const long big = 1L << 33; const string s = "a" + "b"; const char c = (char)('a' + 1); const double d = 1 / 2 + 1.0 / 4; const bool t = s == "ab" && !(big < 0);
        const int pick = t ? 1 : 2; const float f = 0.1f + 0.2f; const decimal m = 1.10m * 2;
        return Show(big, s, c, d, t, pick, f, m, -2147483648 / 2, unchecked((byte)300), unchecked(int.MaxValue + 1), 'a' + 'b', -7 >>> 28, 1u - 1, sizeof(long), ~0u, -(-5u));
    }

    public static string CompoundAssignments()
    {
        byte b = 250; b += 10; b >>= 1; char c = 'a'; c++; c += (char)1; short h = -1; h >>>= 1; string s = null; s += 1; s += 'x'; s += null;
        object o = "o"; o += "p"; int? n = null; n += 1; n ??= 4; n *= 2; double d = 1; d /= 4; d++; decimal m = 1; m++; m /= 4; bool t = true; t &= false; t ^= true; long w = 1; w <<= 35;
        return Show(b, c, h, s, o, n, d, m, t, w);
    }

    public static string OrderOfAssignment()
    {
        var log = new Log(); int i = 0; int[] a = { 0, 0, 0 };
        a[i++] = a[i++] + i; a[log.Note(2)] += log.Note(7); i = i++ + ++i; int x = 1; x += x += 2;
        var list = new List<int> { 1, 2 }; log.Note(list.Count); list[log.Note(0)] = list[log.Note(1)]++;
        int p = 1, q = 2; (p, q) = (q, p + q); (a[p], p) = (9, 0);
        return Show(Items(a), i, x, Items(list), p, q, log);
    }

    class Box<T> { public T Value; public T Property { get; set; } public static int Made; public Box() { Made++; } }
    public static string StructsInsideThings()
    {
        var box = new Box<Counter>(); box.Value.Twice(); box.Property.Next(); box.Value[1] += 5; box.Value.N++;
        var grid = new Counter[2, 2]; grid[1, 1].Next(); grid[1, 1][0]++; var pair = (a: new Counter(), b: 1); pair.a.Next();
        Counter local = default; Action bump = () => local.Twice(); bump(); Counter? maybe = local; maybe.Value.Next(); maybe?.Next();
        return Show(box.Value.Peek, box.Property.N, grid[1, 1].N, pair.a.N, local.N, maybe.Value.N, new Counter { N = 3, [1] = 9 }.Twice());
    }

    static R Apply<T, R>(T value, Func<T, R> f) => f(value);
    static Func<A, C> Compose<A, B, C>(Func<A, B> f, Func<B, C> g) => x => g(f(x));
    static T First<T>(params T[] items) => items[0];
    static string Kind<T>(T a, T b) => typeof(T).Name;
    static string Keys<K, V>(IDictionary<K, V> map, Func<V, K> f) => typeof(K).Name + typeof(V).Name;
    static string Maybe<T>(T? value) where T : struct => typeof(T).Name;
    static string Sink<T>(Action<T> sink, T value) => typeof(T).Name;
    public static string InferenceCorners() => Show(
        Apply("abc", s => Apply(s.Length, n => n * 0.5)), Compose((string s) => s.Length, n => n > 2)("abc"), First(1, 2L).GetType().Name, First(new[] { "a" }),
        Kind(1, 2.0), Kind(new Square(), new Shape()), Kind("s", null), Kind((int?)1, 2), Kind((1, "a"), (2L, "b")), Keys(new Dictionary<int, string>(), v => 0), Maybe((long?)1),
        Sink((Action<Shape>)(s => { }), new Square()), Apply("12", int.Parse), Apply(3, x => { if (x > 1) return 1L; return 2; }).GetType().Name, Apply(1, x => x > 0 ? null : "n") ?? "none");

    public static string NestedLambdaInference()
    {
        int[][] rows = { new[] { 1, 2 }, new[] { 3 } };
        Func<int, Func<int, Func<int, int>>> curry = a => b => c => a * 100 + b * 10 + c;
        return Show(rows.Sum(r => r.Sum(x => rows.Max(o => o.Average(y => y * x)))), rows.SelectMany((r, i) => r.Select(x => (i, x))).Last().x, curry(1)(2)(3),
            rows.Aggregate(0L, (sum, r) => sum + r.Length, total => total + "!"), rows.ToDictionary(r => r[0], r => r.Select(x => x.ToString()).ToList())[1][1], rows.Select(Enumerable.Sum).Max());
    }

    public static string TupleNamesTravel()
    {
        var pairs = new Pairs { (1, "a"), (2, "b") }; var byKey = pairs.ToDictionary(p => p.Key, p => (p.Text, Length: p.Text.Length));
        (long big, object any) wide = pairs[0]; (int a, (int b, int c) inner)? nested = (1, (2, 3)); var (k, (text, length)) = byKey.First();
        return Show(pairs.Last().Text, byKey[2].Length, wide.big, wide.any, nested?.inner.c, k, text, length, (1, 2L) == (1L, 2), nested == (1, (2, 3)), ((byte, int))(Id(257), 2.5), Id((1, (string)null)) != (1, null));
    }

    static string Describe(object o) => o switch
    {
        null => "null", int n and (< 0 or > 99) => "far" + n, int => "int", Level.Low => "low", string { Length: 0 } or "-" => "blank", string s when s[0] == 'a' => "a-word",
        Square { Side: var side and > 1, Name.Length: 6 } => "square" + side, int[] and [_, .. var middle, _] => Items(middle), ValueTuple<int, string>(1, var t) => t, IEnumerable e and not string => "many", 1.5 or 2m => "real", _ => "other",
    };
    static string Generic<T>(T value) => value switch { null => "null", 0 => "zero", int n => "int" + n, IComparable<string> => "text", _ => "else" };
    public static string PatternCorners() => Show(Describe(-1), Describe(5), Describe(Level.Low), Describe(""), Describe("ab"), Describe(new Square()), Describe(new[] { 1, 2, 3 }), Describe((1, "one")),
        Describe(new[] { 1 }), Describe(2m), Describe(5L), Generic(0), Generic<int?>(3), Generic<int?>(null), Generic("s"), Generic<object>(0), Generic(0L));

    public static string PatternVariablesFlow()
    {
        object o = Id<object>("text"); if (o is not string s) return "no";
        if (!int.TryParse("4", out var n) || n < 0) return "no";
        var made = new List<Func<int>>(); var queue = new Queue<object>(new object[] { 1, 2 });
        while (queue.Count > 0 && queue.Dequeue() is int item) made.Add(() => item++);
        Func<int> chosen = o switch { string t => () => t.Length, _ => () => 0 };
        List<int> list = o switch { string t => new() { t.Length }, _ => [] };
        return Show(s, n, Items(made.Select(f => f() + f())), chosen(), Items(list));
    }

    public static string JumpsThroughFinally()
    {
        var log = new Log();
        int Inner() { int n = 1; try { try { return n; } finally { n++; log.Add("a" + n); } } finally { for (int i = 0; ; i++) { try { if (i == 1) break; continue; } finally { log.Add("b" + i); } } } }
        for (int i = 0; i < 3; i++) try { switch (i) { case 0: continue; case 1: goto case 2; case 2: try { goto done; } finally { log.Add("in"); } } } finally { log.Add("out" + i); }
        done: return Show(Inner(), log);
    }

    public static string BackwardGoto()
    {
        int n = 0; var log = new Log();
        goto middle;
        top: log.Add("t" + n);
        middle: n++;
        if (n < 3) goto top;
        return Show(log);
    }

    static IEnumerable<T> Twice<T>(IEnumerable<T> items, Log log)
    {
        int count = 0; Func<int> next = () => ++count;
        foreach (var item in items) using (var scope = new Scope(log, next())) { switch (item) { case null: yield break; default: yield return item; yield return item; break; } }
        log.Add("end");
    }
    struct Scope : IDisposable { readonly Log log; readonly int n; public Scope(Log log, int n) { this.log = log; this.n = n; } public void Dispose() => log.Add("d" + n); }
    struct Span { public int From, To; public IEnumerator<int> GetEnumerator() { while (From < To) yield return From++; } }
    public static string IteratorCorners()
    {
        var log = new Log(); var span = new Span { From = 1, To = 3 }; foreach (long i in span) log.Add(i);
        int step = 2; IEnumerable<int> Local(int n) { for (; n > 0; n -= step) yield return n; } var lazy = Local(6); step = 3;
        static IEnumerable Plain() { yield return 1; yield return "two"; }
        return Show(Items(Twice(new[] { "a", null, "b" }, log)), Twice(new[] { 1, 2 }, log).Skip(2).First(), span.From, Items(lazy), Items(lazy), Items(Plain().Cast<object>()), log);
    }

    public static string LocalFunctionCorners()
    {
        int calls = 0; bool Even(int n) { calls++; return n == 0 || Odd(n - 1); } bool Odd(int n) => n != 0 && Even(n - 1);
        string prefix = "p"; string Wrap<T>(T value) { string Inner<U>(U other) => prefix + value + other + Even(2); return Inner(1) + Apply("x", Inner); }
        void Swap(ref int a, ref int b, bool really = true) { if (really) (a, b) = (b, a); } int x = 1, y = 2; Swap(b: ref x, a: ref y);
        int Sum(params int[] all) => all.Sum() + x; Func<int, bool> odd = Odd;
        return Show(Even(4), Wrap(2.5), x, y, Sum(), Sum(1, 2), odd(3), calls);
    }

    abstract class Base<T> { public virtual string Of(T value) => "T"; public virtual string Of(int value) => "int"; public abstract string Map<U>(U value) where U : Shape; protected virtual int Size { get; set; } = 1; public int Grow() => Size += 2; }
    class Derived : Base<string> { public override string Of(string value) => "string" + base.Of(value); public override string Map<V>(V value) => value.Name; protected override int Size { set => base.Size = value * 10; } }
    interface IReader { int Read(); int this[int i] { get; } event Action Changed; }
    interface IWriter { int Read(); }
    class Both : IReader, IWriter { int IReader.Read() => 1; public virtual int Read() => 2; int IReader.this[int i] => i * 2; public event Action Changed; public void Fire() => Changed?.Invoke(); }
    class Later : Both { public override int Read() => 3; }
    public static string OverrideCorners()
    {
        Base<string> b = new Derived(); var both = new Later(); IReader reader = both; int fired = 0; Action handler = () => fired++;
        reader.Changed += handler; reader.Changed += handler; both.Fire(); both.Changed -= handler; both.Fire();
        return Show(b.Of("s"), b.Of(1), b.Map(new Square()), b.Grow(), b.Grow(), reader.Read(), ((IWriter)both).Read(), reader[4], fired);
    }

    struct Meters { public double V; public static implicit operator Meters(double v) => new Meters { V = v }; public static explicit operator int(Meters m) => (int)m.V; public static Meters operator -(Meters m) => -m.V; public static Meters operator ++(Meters m) => m.V + 1; public override string ToString() => V + "m"; }
    class Token { public static implicit operator string(Token t) => "token"; public static implicit operator int(Token t) => 7; }
    class Flag { public bool On; public static implicit operator bool(Flag f) => f.On; }
    public static string ConversionCorners()
    {
        Meters a = 3, b = 'a'; Meters? c = 2.5, d = (double?)null; a++; c++; string s = new Token(); long wide = new Token(); var on = new Flag { On = true };
        return Show(a, b, c, d, -c, (long)a, (byte)b, (int?)c, (int?)d, s, wide, new Token() * 2, on && !on, on ? 1 : 0, (Meters)1m.Scale, new[] { 0, 0, 0, 0, 0, 0, 0, 9 }[new Token()]);
    }

    public static string TargetTypes()
    {
        bool t = Id(true); int? n = t ? 1 : null; byte small = t switch { true => 1, _ => 2 }; Shape s = t ? new Square() : null; object o = t ? 1 : "one"; long? w = t ? default : 2;
        double d = Id(2) switch { 1 => 1, _ => 2.5 }; Func<int, int> f = t ? x => x + 1 : Math.Abs; IReadOnlyList<long> all = [1, .. new[] { 2, 3 }, 'a']; int[][] jagged = [[1], [], [2, 3]];
        var fallback = (string)null ?? (t ? "left" : throw new Exception()); object boxed = Id(1) switch { 1 => 1, _ => 2.5 };
        return Show(n, small, s.Name, o, w, d, f(1), Items(all), jagged[2][1], fallback, boxed.GetType().Name, n == default, new[] { 1, n, null }.Length);
    }

    class Config { public List<int> Ports { get; } = new() { 1 }; public Dictionary<string, Config> Children = new(); public Counter Counter; public string Name { get; init; } = "n"; }
    public static string InitializerCorners()
    {
        var c = new Config { Ports = { 2, 3 }, Children = { ["a"] = new() { Name = "x" }, ["a"] = { Ports = { 9 } } }, Counter = { N = 4 } };
        var d = new Dictionary<int, List<string>> { { 1, new() { "a" } }, { 2, ["b", "c"] } };
        return Show(Items(c.Ports), c.Children["a"].Name, Items(c.Children["a"].Ports), c.Counter.N, d[2][^1], new[,] { { 1, 2L }, { 3, 4 } }[1, 0].GetType().Name);
    }

    static T Make<T>() where T : Shape, new() => new T { Id = 5 };
    static string Chain<T, U>(T value) where T : U where U : Shape { U up = value; Shape top = up; return top.Name + (value == null) + (up as T)?.Id; }
    static int Advance<E>(ref E items) where E : IEnumerator<int> { items.MoveNext(); return items.Current; }
    static string Print<T>(T value) => Print2(value) + value?.ToString() + $"{value}" + default(T);
    static string Print2(object value) => "object"; static string Print2(int value) => "int";
    public static string GenericCorners()
    {
        var items = new List<int> { 1, 2 }.GetEnumerator(); Advance(ref items); new Box<int>(); new Box<int>(); new Box<long>();
        return Show(Make<Square>().Side, Chain<Square, Shape>(Make<Square>()), Advance(ref items), Print(1), Print<string>(null), Print<Level?>(Level.Low), Box<int>.Made, Box<long>.Made);
    }

    static class Early { public static int A = Late.B + 1, C = A + D, D = 10; }
    static class Late { public static int B = Source.Next(), Unused = Source.Next(), E = Source.Next(); }
    static class Source { static int next = 1; public static int Next() => next++; }
    public static string StaticOrder() => Show(Early.A, Early.C, Late.E);

    public static string QueryCorners()
    {
        var words = new[] { "a", "bb", "cc", "ddd" }; ArrayList loose = new ArrayList { 1, 2 };
        var q = from w in words let n = w.Length from int i in loose where i <= n join v in words on n equals v.Length into same orderby n descending, w
                group new { w, i, same = same.Count() } by n into g let total = g.Sum(x => x.i * x.same) select (g.Key, total, from x in g select x.w);
        return Show(Items(q.Select(r => r.Key + ":" + r.total + Items(r.Item3))));
    }

    public static string CheckedContexts()
    {
        int max = Id(int.MaxValue); byte b = 255; uint u = 0; Level l = (Level)255;
        return Show(Try(() => checked(max + 1)), Try(() => checked(unchecked(max + 1) - 0)), Do(() => { checked { b++; } }), Do(() => { checked { u--; } }), Do(() => { checked { l++; } }),
            Try(() => checked(-Id(int.MinValue))), Try(() => checked((int)Id(3e10))), Try(() => new int[Id(-1)]), Try(() => checked((Func<int>)(() => max + 1))()), Try(() => checked((int?)max + 1)));
    }

    public static string NullsAndCasts()
    {
        object one = 1, level = Level.Low; Shape none = null; int? n = null; IEnumerable<object> covariant = new List<string> { "s" }; object[] names = new string[1];
        return Show(none?.Name?.Length ?? -1, none?.Id > 0, one as int?, one as long?, (byte)level, Try(() => (int)level), Try(() => (long)one), Try(() => (int)(object)none), (int?)(object)none, Try(() => (int)n),
            Message(() => (Square)new Shape()), covariant is IList<string>, Do(() => names[0] = 1), n is null, one is IComparable<int>, n.GetHashCode(), Try(() => n.GetType()), null == null, n + null, "" + n + none);
    }

    record Point(int X, int Y) { public int Sum => X + Y; public int Y { get; init; } = Y * 2; }
    record Named<T>(T Value, string Name = "unnamed") : Point(1, 2);
    record Empty;
    class Service(string name, int size) : Shape { int doubled = size * 2; public override string Name => name + doubled + size++; }
    public static string RecordCorners()
    {
        Point p = new Named<int>(5); var q = p with { X = 4 }; var service = new Service("s", 1); var (value, name) = (Named<int>)q;
        return Show(p, q, p == q, p == (q with { X = 1 }), p.Equals(new Point(1, 2)), new Empty(), new Empty() == new Empty(), value, name, service.Name, service.Name, new HashSet<Point> { p, q, p with { } }.Count);
    }

    static string Optional(int a = -1, string b = nameof(Optional), Level c = default, double? d = 2, decimal e = 1.5m, Counter f = new Counter(), object g = null, params string[] rest) => Show(a, b, c, d, e, f.N, g, rest.Length);
    public static string ArgumentCorners() { var log = new Log(); return Show(Optional(), Optional(d: log.Note(1), a: log.Note(2)), Optional(rest: new[] { "x" }), Optional(1, b: "in", Level.Low), Optional(rest: "one"), log); }

    public static string IndicesAndRanges()
    {
        int[] a = { 1, 2, 3, 4 }; var list = a.ToList(); Index last = ^1; Range inner = 1..^1; a[^1]++; list[^2] = 0; a[last] *= 2;
        return Show(Items(a[inner]), Items(a[..2]), "hello"[^3..], "hello"[last], list[last], Items(list), a[3], Try(() => a[^5]), a[1L], a[Id(2u)]);
    }

    public static string CovariantArrays()
    {
        object[] objects = new string[1]; IList<object> list = new string[1]; Shape[] shapes = new Square[1], plain = new Shape[1];
        static void Set(ref Shape slot) => slot = new Shape();
        return Show(Do(() => objects[0] = "s"), Do(() => list[0] = 1), Do(() => Set(ref shapes[0])), Do(() => Set(ref plain[0])), Do(() => Array.Fill(objects, 1)), Do(() => new List<object> { 1 }.CopyTo(objects)) != "done");
    }

    public static string DelegateOfADelegate()
    {
        Predicate<int> positive = n => n > 0; var other = new Func<int, bool>(positive); var same = new Predicate<int>(positive);
        return Show(other(1), other(0), same == positive, same == new Predicate<int>(positive), Try(() => new Func<int, bool>(Id<Predicate<int>>(null))) is string);
    }

    public static string ScopesAndShadows()
    {
        var log = new Log(); int Level = 3; Shape Shape = new Square();
        for (int i = 0; i < 1; i++) { int inner = i; log.Add(inner); } for (int i = 5; i < 6; i++) { string inner = "s"; log.Add(inner + i); }
        switch (Level) { case 1: int late; break; default: late = 4; log.Add(late); break; }
        Func<int, int, int> ignore = (_, _) => Level; _ = ignore(1, 2); if (Id(true) is var flag) log.Add(flag);
        return Show(log, Shape is Shape, Shape.Name, Binding.Level.Low, nameof(Shape.Name), global::System.Math.Max(1, 2));
    }
}
