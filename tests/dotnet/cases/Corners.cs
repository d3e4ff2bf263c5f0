using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using static Check;

// Features in combination, as models use them.
public static class Corners
{
    struct Slot
    {
        public int Owner;
        public bool Busy;
        public int? Lease;
        public (int A, long B) Pair;
        public int Take() { Busy = true; return ++Owner; }
        public int Twice => Owner * 2;
        public int this[int i] { get => Owner + i; set => Owner = value - i; }
    }

    class Node<T> { public T Value; public Node<T> Next; public Slot Slot; }

    public static string DeepStructWrites()
    {
        var n = new Node<Slot[]> { Value = new Slot[2] };
        n.Value[1].Pair.B += 5;
        n.Value[1].Lease ??= 3;
        n.Value[1].Lease++;
        n.Slot[2] = 9;
        n.Slot[1]++;
        var grid = new Slot[2, 2];
        grid[1, 0].Take();
        grid[1, 0].Pair = (1, 2);
        return Show(n.Value[1].Pair, n.Value[1].Lease, n.Slot.Twice, grid[1, 0].Busy, grid[1, 0].Pair);
    }

    public static string StructsInCollections()
    {
        var d = new Dictionary<Slot, int>();
        for (int i = 0; i < 60; i++)
        {
            var key = new Slot { Owner = i % 20, Lease = i % 2 == 0 ? null : 1 };
            d[key] = d.GetValueOrDefault(key) + 1;
        }
        var l = new List<Slot> { default };
        var s = l[0];
        s.Take();
        return Show(d.Count, d.Values.Max(), l.Contains(default), l.IndexOf(s));
    }

    public static string ConditionalStructReceiver()
    {
        Slot a = default, b = default;
        (Id(true) ? a : b).Take();
        Slot? c = a;
        c?.Take();
        var n = new Node<int>();
        n?.Slot.Take();
        return Show(a.Owner, c.Value.Owner, n.Slot.Owner);
    }

    public static string ReceiverIsEvaluatedFirst()
    {
        var a = new Node<int>();
        var b = new Node<int>();
        var p = a;
        p.Value = (p = b).Value + 1;
        int[] x = { 0 }, y = { 0 }, q = x;
        q[0] += (q = y)[0] + 2;
        return Show(a.Value, b.Value, x[0], y[0]);
    }

    public static string ValueBeforeNullCheck()
    {
        var log = new Log();
        Node<int> n = null;
        int[] a = { };
        return Show(
            Do(() => n.Value = log.Note(1)), Do(() => a[0] = log.Note(2)), Do(() => n.Value += log.Note(3)),
            Do(() => Id<List<int>>(null).Add(log.Note(4))), log);
    }

    static int field;
    static int BumpField() => ++field;

    public static string FieldReadBeforeCall()
    {
        field = 1;
        int a = field + BumpField();
        field += BumpField();
        var t = (field, BumpField(), field);
        return Show(a, t, $"{field}{BumpField()}{field}", field + "" + BumpField(), new[] { field, BumpField() }[0]);
    }

    public static string LocalReadBeforeWrite()
    {
        int i = 1;
        var t = (i, i++, i);
        int j = 2;
        var s = new Slot();
        return Show(
            t, Math.Max(j, j = 0), s.Owner + s.Take(), i + "" + i++ + i, i == i++, i * (i = 2), j < (j = 5),
            i - Bump(ref i));
    }

    static int Bump(ref int n) => ++n;

    struct Walker : IEnumerator<int>, IDisposable
    {
        public int N;
        public Log Log;
        public int Current => N;
        object IEnumerator.Current => N;
        public bool MoveNext() => ++N < 3;
        public void Reset() { }
        public void Dispose() { Log.Add("d" + N); }
    }

    class Walk { public Log Log = new Log(); public Walker GetEnumerator() => new Walker { Log = Log }; }

    public static string StructEnumeratorIsDisposedInPlace()
    {
        var w = new Walk();
        foreach (int n in w) w.Log.Add(n);
        using (var e = w.GetEnumerator()) e.MoveNext();
        return Show(w.Log);
    }

    static IEnumerable<int> OverList(List<int> list)
    {
        var s = new Slot();
        foreach (int n in list) { s.Take(); yield return n * s.Owner; }
        using (var e = list.GetEnumerator()) while (e.MoveNext()) yield return e.Current;
    }

    public static string StructsInIterators() => Items(OverList(new List<int> { 5, 6 }));

    struct Span2 : IEnumerable<int>
    {
        public int From;
        public IEnumerator<int> GetEnumerator() { yield return From++; yield return From; }
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    public static string IteratorOfAStruct()
    {
        var s = new Span2 { From = 3 };
        return Show(Items(s), s.From, s.Sum());
    }

    static IEnumerable<string> Machine(int n)
    {
        top: switch (n)
        {
            case 0: yield break;
            case 1: yield return "one";
            n = 0;
            goto top;
            default: try { yield return "many"; n--; }
            finally { n--; }
            goto top;
        }
    }

    public static string JumpsInIterators() => Items(Machine(5));

    public static string GotoMakesFreshVariables()
    {
        var all = new List<Func<int>>();
        int i = 0;
        while (i < 3) { int j; j = i++; if (int.TryParse("" + j, out var k)) all.Add(() => j + k); }
        return Items(all.Select(f => f()));
    }

    class Seeded
    {
        public Func<int> Get;
        public Seeded(Func<int> get) { Get = get; }
        public Seeded(int n) : this(() => n) { n++; }
        public static readonly Func<int, int> Triple = n => n * 3;
        public List<int> Evens = Enumerable.Range(0, 4).Where(n => n % 2 == 0).ToList();
    }

    public static string LambdasInInitializers() =>
        Show(new Seeded(4).Get(), Seeded.Triple(2), Items(new Seeded(null).Evens));

    class Cache<K, V> where V : new()
    {
        readonly Dictionary<K, V> map = new();
        public V this[K key] => map.TryGetValue(key, out var v) ? v : map[key] = new V();
        public IEnumerable<R> Map<R>(Func<K, V, R> f)
        {
            foreach (var (k, v) in map) yield return Apply();
            R Apply() => f(map.Keys.First(), map.Values.First());
        }
    }

    public static string GenericClassWithEverything()
    {
        var c = new Cache<(int, string), List<int>>();
        c[(1, "a")].Add(2);
        c[(1, "a")].Add(3);
        return Items(c.Map((k, v) => k.Item2 + v.Sum()));
    }

    class Registry<T>
    {
        public static int Made;
        static Registry() { Made = 100; }
        public Registry() { Made++; }
        public class Entry<U> { public static string Name => typeof(T).Name + typeof(U).Name; }
        public enum Kind { A, B }
    }

    class Sub : Registry<long> { }

    public static string InheritedStaticsAndNestedTypes()
    {
        new Sub();
        new Registry<int>();
        new Sub();
        return Show(Sub.Made, Registry<int>.Made, Sub.Entry<bool>.Name, Sub.Kind.B);
    }

    static class Early
    {
        public static readonly List<string> Names = new List<string>();
        public static int Register(string name) { Names.Add(name); return Names.Count; }
    }

    class Color
    {
        public static readonly Color Red = new Color("red"), Blue = new Color("blue");
        public static readonly Color[] All = { Red, Blue };
        public readonly int Id;
        Color(string name) { Id = Early.Register(name); }
    }

    public static string InitializersThatCallOtherClasses() => Show(Color.All[1].Id, Color.Red.Id, Items(Early.Names));
    interface IA { int N { get; set; } int this[int i] { get; } event Action Fired; }
    interface IB : IA { new string N { get; } }

    class Impl : IB
    {
        int IA.N { get; set; } = 1;
        public string N => "n";
        int IA.this[int i] => i * 2;
        public event Action Fired;
        public void Fire() => Fired();
    }

    public static string InterfaceMembersOfEveryKind()
    {
        var i = new Impl();
        IB b = i;
        IA a = b;
        b.Fired += () => a.N += 10;
        i.Fire();
        return Show(a.N, b.N, b[4], b.ToString(), b.Equals(a), b.GetType().Name);
    }

    abstract record Message(int Id)
    {
        public sealed record Ping(int Id) : Message(Id);
        public sealed record Data(int Id, string Body, Message Inner = null) : Message(Id)
        {
            public int Size => Body.Length;
        }
    }

    static int Weight(Message m) => m switch
    {
        Message.Ping { Id: 0 } => 0,
        Message.Ping(var id) => id,
        Message.Data { Inner: Message.Data { Size: > 1 } d } => d.Size * 100,
        Message.Data(_, "x" or "y", null) => -1,
        _ => -2
    };

    public static string RecordsAsMessages()
    {
        Message m = new Message.Data(1, "x", new Message.Data(2, "abc"));
        return Show(
            Weight(m), Weight(new Message.Ping(7)), Weight(new Message.Data(1, "y")), m,
            new HashSet<Message> { m, m with { }, new Message.Ping(1) }.Count);
    }

    record Checked(int N)
    {
        public int N { get; init; } = N < 0 ? 0 : N;
        public int Field = 2;
        int hidden = N;
        public override string ToString() => "checked" + N;
    }

    record Tagged<T>(T Tag)
    {
        public virtual bool Equals(Tagged<T> other) => other is not null;
        public override int GetHashCode() => 0;
    }

    record Plain
    {
        public int A { get; set; }
        public string B;
        public Plain() { }
        protected Plain(Plain from) { A = from.A + 1; }
    }

    public static string RecordsWithOwnMembers() => Show(
        new Checked(-1), new Checked(-1) == new Checked(-2), new Tagged<int>(1) == new Tagged<int>(2),
        new Plain { A = 1, B = "b" } with { }, new Plain { B = "b" });

    public static string NumericPatterns()
    {
        byte b = 200;
        long l = 5;
        double d = double.NaN;
        decimal m = 1.0m;
        object o = 5L;
        return Show(
            b is > 100 and < 255, l is 5, d is double.NaN, d is < 0 or >= 0, m is 1, o is 5, o is > 1L,
            Id(DayOfWeek.Friday) is > DayOfWeek.Monday and not DayOfWeek.Saturday);
    }

    public static string MixedArithmetic()
    {
        ushort u = 65535;
        uint w = 1;
        sbyte s = -1;
        ulong big = 3;
        int? n = 2;
        return Show(
            u * u, w - 2, w + s, s >> 1, (uint)s, big - 4, u + 1 == 65536, w << 33, n * big.GetHashCode(), 1 / 2 * 2.0,
            5 % -3, 'a' * 2, (byte)(u >> 8), -w, 1e0f + big, (int)3.99m + 1m);
    }

    public static string NullableKeysAndComparisons()
    {
        var l = new List<int?> { 3, null, 1 };
        return Show(
            l.IndexOf(null), l.Contains(1), Items(l.OrderByDescending(n => n)), l.Distinct().Count(),
            l.Count(n => n > 0), l.Max(), Nullable.Compare(l[1], l[0]), string.Join("|", l),
            l.Select(n => n?.ToString("D2") ?? "-").Last());
    }

    static string Describe<T>(T value) => value switch
    {
        int n => "int" + n,
        string s => s,
        IEnumerable e => "many",
        null => "null",
        _ => value.ToString()
    };

    static bool Same<T>(T a, T b) => a?.Equals(b) ?? b is null;

    public static string PatternsOnTypeParameters() => Show(
        Describe(1), Describe<int?>(2), Describe<int?>(null), Describe("s"), Describe(new[] { 1 }), Describe(1.5),
        Describe<object>(3), Same(1, 1), Same<string>(null, null), Same<int?>(1, null));

    struct Id32 : IEquatable<Id32>, IComparable<Id32>
    {
        public int N;
        public bool Equals(Id32 o) => N / 10 == o.N / 10;
        public override int GetHashCode() => N / 10;
        public int CompareTo(Id32 o) => o.N - N;
        public static implicit operator Id32(int n) => new Id32 { N = n };
        public static implicit operator string(Id32 i) => "id" + i.N;
        public override string ToString() => "#" + N;
    }

    public static string UserEqualityInTheLibrary()
    {
        var l = new List<Id32> { 11, 25, 12 };
        string s = l[0];
        return Show(
            l.IndexOf(29), l.Distinct().Count(), l.Max(), s, (l[0], 1).Equals((l[2], 1)),
            new List<Id32?> { l[0] }.Contains(l[2]), "" + l[1]);
    }

    static int Sum(params IEnumerable<int> all) => all.Sum();

    static string Opt(string s = null, object o = null, char c = 'x', double d = -1, bool b = !false, StringComparison e = 0, uint u = uint.MaxValue, float f = 1) =>
        Show(s, o, c, d, b, e, u, f);

    public static string MoreParameters() => Show(Opt(), Opt(d: 'a'), Sum(1, 2), Sum(new List<int> { 4 }));
    static string Where([System.Runtime.CompilerServices.CallerMemberName] string caller = "") => caller;
    public static string CallerName() => Where();

    public static string MethodGroupsInQueries() => Show(
        "1,2".Split(',').Select(int.Parse).Sum(), "aB".Count(char.IsUpper), Items(new[] { -1, 2 }.Select(Math.Abs)),
        new[] { "", "a" }.Count(string.IsNullOrEmpty), new[] { 1, 2 }.All(new HashSet<int> { 1, 2 }.Contains),
        new[] { 3, 9 }.Aggregate(Math.Max));

    public static string TupleConversions()
    {
        (int, string)? n = null;
        n ??= (1, null);
        (byte, long)[] a = { (1, 2) };
        object o = (1, "s");
        var swapped = a.Select(p => (p.Item2, Name: p.Item1)).Single();
        return Show(
            n, n == (1, null), o is ValueTuple<int, string> (var k, _) ? k : 0, swapped.Name, ((double, double))a[0]);
    }

    class Lazily
    {
        public int Hits;
        public int Value { get { Hits++; return held; } set => held = value + 1; }
        int held;
    }

    public static string NullConditionalAssignment()
    {
        var l = new Lazily { Value = 1 };
        Lazily none = null;
        none?.Value = 5;
        l?.Value += 1;
        return Show(l.Value, l.Hits);
    }

    interface IJudge { int Order<T>(T a, T b) where T : IComparable<T>; }
    abstract class Maker<B> { public abstract T Make<T>(B part) where T : ICollection<B>, new(); }

    class Once : Maker<int>, IJudge
    {
        public override U Make<U>(int part) { var made = new U(); made.Add(part); return made; }
        int IJudge.Order<V>(V a, V b) => a.CompareTo(b);
    }

    public static string OverridesInheritConstraints() =>
        Show(Items(new Once().Make<List<int>>(3)), ((IJudge)new Once()).Order(1, 2));

    public static string InvocationLists()
    {
        var log = new Log();
        Action all = () => log.Add(1);
        all += () => log.Add(2);
        foreach (Action one in all.GetInvocationList().Reverse()) one();
        return Show(log);
    }

    public static string EnumsInArithmetic()
    {
        var counts = new int[7];
        for (var d = DayOfWeek.Sunday; d <= DayOfWeek.Saturday; d += 2) counts[(int)d]++;
        var map = Enum.GetValues(typeof(DayOfWeek)).OfType<DayOfWeek>().ToDictionary(d => d, d => d.ToString().Length);
        return Show(
            Items(counts), map[DayOfWeek.Friday], (DayOfWeek)(((int)DayOfWeek.Saturday + 1) % 7),
            Enum.GetNames(Id<object>(StringComparison.Ordinal).GetType()).Length,
            Enum.GetValues(Id(DateTimeKind.Utc).GetType()).Length);
    }

    public static string HotLoop()
    {
        var text = new StringBuilder();
        long hash = 17;
        var seen = new HashSet<long>();
        for (int i = 0; i < 20000; i++)
        {
            hash = hash * 31 + (i ^ (hash >> 7));
            if (seen.Add(hash % 97) && i % 2 == 0) text.Append((char)('a' + Math.Abs(hash % 26)));
        }
        return Show(hash, seen.Count, text);
    }
}
