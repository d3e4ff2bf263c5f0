using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using static Check;

public static class Collections
{
    public static string ListEditing()
    {
        var l = new List<int> { 1, 2, 3 };
        l.Insert(1, 9);
        l.AddRange(l);
        l.RemoveAt(0);
        l.Remove(3);
        l.InsertRange(2, new[] { 7, 7 });
        l.RemoveRange(4, 1);
        l.Reverse();
        l[0]++;
        return Show(Items(l), l.RemoveAll(n => n == 7), Items(l), l.Remove(100), Items(l.GetRange(1, 2)), l.Count);
    }

    public static string ListSearching()
    {
        var l = new List<string> { "a", null, "b", "a" };
        return Show(
            l.IndexOf("a", 1), l.LastIndexOf("a"), l.Contains(null), l.Find(s => s == "z"), l.FindIndex(s => s == "b"),
            l.FindLastIndex(s => s == null), l.FindAll(s => s == "a").Count, l.Exists(s => s == "b"),
            l.TrueForAll(s => s != null), new List<int> { 1, 5 }.BinarySearch(3));
    }

    public static string ListFaults()
    {
        var l = new List<int>(10) { 1 };
        return Show(
            Try(() => l[1]), Try(() => l[-1]), Do(() => l.Insert(2, 0)), Do(() => l.RemoveAt(1)),
            Try(() => l.GetRange(0, 2)), Do(() => l.AddRange(null)), Try(() => new List<int>(-1)));
    }

    public static string ListChangedInALoop()
    {
        var l = new List<int> { 1, 2 };
        return Show(
            Do(() => { foreach (int n in l) l.Add(n); }), Do(() => { foreach (int n in l) l[0] = n; }),
            Do(() => { foreach (int n in l.Where(x => x > 0)) l.Remove(n); }), Do(() => l.ForEach(n => l.Clear())),
            Do(() => { l.Add(1); foreach (int n in l.ToList()) l.Remove(n); }));
    }

    class Version : IComparable<Version>
    {
        public int N;
        public int CompareTo(Version o) => o == null ? 1 : o.N - N;
        public override string ToString() => "v" + N;
    }

    class ByLength : IComparer<string> { public int Compare(string a, string b) => a.Length - b.Length; }

    public static string ListSorting()
    {
        var v = new List<Version> { new Version { N = 1 }, null, new Version { N = 2 } };
        v.Sort();
        var s = new List<string> { "ccc", "a", "bb" };
        s.Sort(new ByLength());
        var t = new List<(int, string)> { (2, "a"), (1, "z"), (1, "b") };
        t.Sort();
        var n = new List<int?> { 2, null, 1 };
        n.Sort();
        return Show(Items(v), Items(s), Items(t), Items(n));
    }

    public static string ReadOnlyViews()
    {
        var l = new List<int> { 1 };
        var view = l.AsReadOnly();
        IReadOnlyList<int> r = l;
        l.Add(2);
        return Show(view.Count, view[1], r[1], Do(() => ((IList<int>)view).Add(3)), ((ICollection<int>)l).IsReadOnly);
    }

    public static string DictionaryBasics()
    {
        var d = new Dictionary<string, int> { { "a", 1 } };
        d["b"] = 2;
        d["a"] += 10;
        return Show(
            Items(d), d.TryGetValue("z", out int v), v, d.TryAdd("a", 0), d.ContainsValue(11), d.Keys.Contains("b"),
            d.GetValueOrDefault("z", 7), d.Remove("a", out v), v, d.Remove("a"), d.Count, Items(d.Values));
    }

    public static string DictionaryFaults()
    {
        var d = new Dictionary<string, int> { ["a"] = 1 };
        return Show(
            Try(() => d["z"]), Message(() => { d.Add("a", 2); return 0; }), Try(() => d[null]),
            Try(() => d.ContainsKey(null)), Do(() => { foreach (var p in d) d[p.Key + "x"] = 1; }));
    }

    public static string DictionaryReusesSlots()
    {
        var d = Enumerable.Range(0, 5).ToDictionary(n => n);
        d.Remove(1);
        d.Remove(3);
        d[10] = 0;
        d[11] = 0;
        d[12] = 0;
        var e = new Dictionary<int, int> { [1] = 1, [2] = 2 };
        e.Remove(1);
        e.Remove(2);
        e[3] = 3;
        e[4] = 4;
        string before = Items(e.Keys);
        e.Clear();
        e[6] = 0;
        e[5] = 0;
        return Show(Items(d.Keys), before, Items(e.Keys));
    }

    public static string DictionaryChangedInALoop()
    {
        var d = Enumerable.Range(0, 4).ToDictionary(n => n);
        foreach (var p in d) if (p.Key % 2 == 1) d.Remove(p.Key);
        else d[p.Key] = 9;
        return Items(d);
    }

    public static string DictionaryChurn()
    {
        var d = new Dictionary<int, int>();
        int seed = 1;
        for (int i = 0; i < 3000; i++)
        {
            seed = (seed * 75 + 74) % 65537;
            if (!d.Remove(seed % 60 * 64)) d[seed % 60 * 64] = i;
        }
        return Items(d.Keys);
    }

    static string Churn<K>(Func<int, K> key)
    {
        var d = new Dictionary<K, int>();
        var r = new Random(7);
        long sum = 0;
        for (int i = 0; i < 1500; i++)
        {
            K k = key(r.Next(4 + i / 20));
            if (d.Remove(k, out int v)) sum += v;
            else d.Add(k, i);
            if (i == 700) d.Clear();
        }
        return sum + Items(d.Values.Take(6));
    }

    public static string DenseAndSparseKeys() => Show(
        Churn(n => n), Churn(n => n - 3), Churn(n => n * n * n), Churn(n => (long)n << 32), Churn(n => (char)n),
        Churn(n => (DayOfWeek)n), Churn(n => n % 2 == 0), Churn(n => (ulong)-n), Churn(n => (n, n % 3)));

    class Loose
    {
        public int N;
        public override bool Equals(object o) => o is Loose l && l.N % 50 == N % 50;
        public override int GetHashCode() => N % 5;
    }

    class Wrapper
    {
        public object Inner;
        public override bool Equals(object o) => ((Wrapper)o).Inner == Inner;
        public override int GetHashCode() => Inner.GetHashCode();
    }

    class LastDigit : IEqualityComparer<int>
    {
        public bool Equals(int a, int b) => a % 10 == b % 10;
        public int GetHashCode(int n) => n % 10;
    }

    public static string KeysOfEveryKind()
    {
        var objects = Enumerable.Range(0, 40).Select(n => new object()).ToList();
        var twice = objects.Concat(objects).ToList();
        return Show(
            twice.ToHashSet().Count, twice.Select(o => new Wrapper { Inner = o }).ToHashSet().Count,
            Enumerable.Range(0, 200).Select(n => new Loose { N = n }).ToHashSet().Count,
            new HashSet<int>(Enumerable.Range(0, 99), new LastDigit()).Count,
            new HashSet<string>(StringComparer.OrdinalIgnoreCase) { "a", "A" }.Count,
            new HashSet<double> { 0.0, -0.0, double.NaN, double.NaN }.Count,
            new HashSet<object> { 1, 1, 1L, "s", null, null }.Count,
            Enumerable.Range(0, 99).Select(n => "k" + n % 30).ToHashSet().Count);
    }

    public static string DictionaryInterfaces()
    {
        IDictionary<int, string> d = new Dictionary<int, string>();
        d.Add(new KeyValuePair<int, string>(1, "a"));
        var keys = d.Keys;
        d[2] = "b";
        var copy = new Dictionary<int, string>(d);
        return Show(
            keys.Count, d.Contains(KeyValuePair.Create(1, "x")), d.Remove(KeyValuePair.Create(1, "a")), Items(copy),
            ((IReadOnlyDictionary<int, string>)copy).GetValueOrDefault(2), Do(() => keys.Clear()));
    }

    static string After(Action<HashSet<int>> change)
    {
        var s = new HashSet<int> { 4, 1, 3, 2 };
        change(s);
        s.Add(8);
        s.Add(9);
        return Items(s);
    }

    public static string SetOperations() => Show(
        After(s => s.UnionWith(new[] { 5, 1 })), After(s => s.IntersectWith(new[] { 2, 4, 7 })),
        After(s => s.ExceptWith(new[] { 3, 4 })), After(s => s.SymmetricExceptWith(new[] { 1, 7, 7 })),
        After(s => s.SymmetricExceptWith(new HashSet<int> { 1, 7 })), After(s => s.RemoveWhere(n => n > 2)),
        After(s => s.ExceptWith(s)), After(s => s.IntersectWith(new int[0])));

    public static string SetRelations()
    {
        var s = new HashSet<int> { 1, 2 };
        return Show(
            s.Add(1), s.IsSubsetOf(new[] { 1, 2, 2 }), s.IsProperSubsetOf(new[] { 1, 2, 2 }),
            s.IsSupersetOf(new int[0]), s.IsProperSupersetOf(new HashSet<int> { 1 }),
            s.SetEquals(new List<int> { 2, 1 }), s.Overlaps(new[] { 3 }), ((ISet<int>)s).Add(3));
    }

    public static string Queues()
    {
        var q = new Queue<int>(new[] { 1, 2 });
        for (int i = 3; i < 40; i++) { q.Enqueue(i); if (i % 5 != 0) q.Dequeue(); }
        return Show(
            Items(q), q.Peek(), q.Contains(39), q.Contains(1), q.ToArray().Length, q.TryDequeue(out int n), n,
            Message(() => new Queue<int>().Dequeue()), new Queue<int>().TryPeek(out n),
            Do(() => { foreach (int k in q) q.Dequeue(); }));
    }

    public static string Stacks()
    {
        var s = new Stack<int>(new[] { 1, 2 });
        s.Push(3);
        return Show(
            Items(s), Items(s.ToArray()), Items(new Stack<int>(s)), s.Pop(), s.Peek(), s.TryPop(out int n), n, s.Count,
            Message(() => new Stack<int>().Peek()));
    }

    public static string SortedDictionaries()
    {
        var d = new SortedDictionary<string, int> { ["b"] = 1, ["a"] = 2, ["C"] = 3 };
        d.Remove("b");
        d["a"]++;
        var l = new SortedList<int, char> { { 5, 'x' }, { 2, 'y' } };
        return Show(
            Items(d), d.Keys.First(), d.TryGetValue("z", out _), Try(() => d["z"]), Do(() => d.Add("a", 0)), l.Keys[0],
            l.Values[1], l.IndexOfKey(5), Do(() => { foreach (var p in d) d.Remove(p.Key); }));
    }

    public static string SortedSets()
    {
        var s = new SortedSet<int> { 5, 1, 9, 5 };
        s.UnionWith(new[] { 3 });
        s.Remove(9);
        return Show(
            Items(s), s.Min, s.Max, Items(s.Reverse()), s.Contains(3), s.IsSubsetOf(new[] { 1, 3, 5 }),
            Items(new SortedSet<int>(s, Comparer<int>.Create((a, b) => b - a))), new SortedSet<int>().Min);
    }

    public static string LinkedLists()
    {
        var l = new LinkedList<int>(new[] { 1, 2 });
        var node = l.AddFirst(0);
        l.AddAfter(node, 7);
        l.AddBefore(l.Last, 8);
        l.Remove(1);
        l.RemoveFirst();
        l.AddLast(node);
        return Show(
            Items(l), l.First.Value, l.Last.Previous.Value, l.Last.Next, l.Find(8).Next.Value, l.Count,
            Do(() => new LinkedList<int>().RemoveLast()), Do(() => l.AddLast(node)));
    }

    public static string PriorityQueues()
    {
        var q = new PriorityQueue<int, int>();
        for (int i = 0; i < 20; i++) q.Enqueue(i, i * 7 % 4);
        var log = new Log();
        log.Add(q.Peek());
        while (q.TryDequeue(out int item, out int priority)) log.Add(item);
        return Show(log, Try(() => q.Dequeue()));
    }

    public static string Untyped()
    {
        var a = new ArrayList { 1, "s" };
        a.AddRange(new[] { 2, 3 });
        a.Remove(2);
        var bits = new BitArray(3) { [1] = true };
        bits.Length = 4;
        bits.Not().And(new BitArray(4, true));
        return Show(
            a.Add(null), a.Contains(3), (int)a[0], Items(a.OfType<int>()), Items(bits.Cast<bool>()),
            Try(() => bits[4]));
    }

    public static string Comparers() => Show(
        Comparer<int>.Default.Compare(1, 2), Comparer<string>.Default.Compare(null, "a"),
        EqualityComparer<int?>.Default.Equals(null, null),
        EqualityComparer<Loose>.Default.Equals(new Loose(), new Loose { N = 50 }),
        new KeyValuePair<int, string>(1, null), new Lazy<int>(() => 4).Value,
        HashCode.Combine(1, "a") == HashCode.Combine(1, "a"));
}
