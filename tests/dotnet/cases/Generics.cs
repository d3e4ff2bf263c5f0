using System;
using System.Collections.Generic;
using static Check;

public static class Generics
{
    static class PerType<T> { public static int Count; public static readonly string Name = typeof(T).Name; }

    public static string StaticsPerInstantiation()
    {
        PerType<int>.Count = 1;
        PerType<string>.Count = 2;
        return Show(PerType<int>.Count, PerType<string>.Count, PerType<object>.Count, PerType<long>.Name);
    }

    static string Of<T>(T a, T b) => typeof(T).Name;
    static string Element<T>(IEnumerable<T> items) => typeof(T).Name;
    static string Chain<A, B, C>(A a, Func<A, B> f, Func<B, C> g) => typeof(B).Name + typeof(C).Name + g(f(a));

    public static string Inference() => Show(
        Of(1, 2L), Of("s", new object()), Of("s", null), Of(1, (int?)2), Of('a', 1), Element("s"),
        Element(new Dictionary<int, int>()), Element(new byte[0][]), Chain("abc", s => s.Length, n => n / 2.0),
        Chain(1, Id, Convert.ToString));

    static T Default<T>() => default(T);
    static bool IsNull<T>(T value) => value == null;

    public static string Defaults() => Show(
        Default<int>(), Default<string>(), Default<int?>(), Default<DayOfWeek>(), Default<(int, bool)>(), IsNull(0),
        IsNull<int?>(null), IsNull<int?>(0), IsNull<string>(null));

    class Widget { public int N = 3; public override string ToString() => "w" + N; }
    static T Make<T>() where T : new() => new T();

    static T Largest<T>(params T[] items) where T : IComparable<T>
    {
        T best = items[0];
        foreach (T item in items) if (item.CompareTo(best) > 0) best = item;
        return best;
    }

    static int Field<T>(T w) where T : Widget => w.N;
    static T? Maybe<T>(bool some) where T : struct => some ? new T() : null;

    public static string Constraints() => Show(
        Make<Widget>(), Make<int>(), Largest(1, 3, 2), Largest("a", "c"), Field(new Widget()), Maybe<int>(true),
        Maybe<int>(false));

    static string Test<T>(object o) => o is T t ? "is " + t : "not";
    static T Cast<T>(object o) => (T)o;
    static T As<T>(object o) where T : class => o as T;

    public static string TypeTests() => Show(
        Test<int>(1), Test<int?>(1), Test<string>(1), Test<object>(null), Test<IComparable>(2), Cast<int?>(null),
        Try(() => Cast<int>("s")), As<string>(1), Test<List<int>>(new List<long>()),
        typeof(List<int>) == new List<int>().GetType());

    interface ISource<out T> { T Get(); }
    interface ISink<in T> { string Put(T item); }

    class Pipe<T> : ISource<T>, ISink<T>
    {
        public T Item;
        public T Get() => Item;
        public string Put(T item) => "put " + item;
    }

    public static string Variance()
    {
        ISource<object> source = new Pipe<string> { Item = "s" };
        ISink<string> sink = new Pipe<object>();
        IEnumerable<object> all = new List<string> { "a" };
        return Show(
            source.Get(), sink.Put("x"), Items(all), Id<object>(new Pipe<int>()) is ISource<object>,
            Id<object>(new string[0]) is IEnumerable<IComparable>);
    }

    public static string DelegateVariance()
    {
        Func<object, string> show = o => "<" + o + ">";
        Func<string, object> narrowed = show;
        Action<string> act = new Action<object>(o => { });
        act("");
        return Show(narrowed("s"));
    }

    abstract class Visitor { public abstract string Visit<T>(T item); }
    class Namer : Visitor { public override string Visit<U>(U item) => typeof(U).Name + item; }
    interface IMapper { R Map<R>(Func<int, R> f); }
    struct Seven : IMapper { public R Map<R>(Func<int, R> f) => f(7); }

    public static string VirtualGenericMethods()
    {
        Visitor v = new Namer();
        IMapper m = new Seven();
        return Show(v.Visit(1), v.Visit("s"), v.Visit((1, 2)), m.Map(n => n + "!"), m.Map(n => n * .5));
    }

    class Tree<K> where K : IComparable<K>
    {
        public class Node { public K Key; public Node Left, Right; }
        Node root;
        public void Add(K key) { Add(ref root, key); }
        static void Add(ref Node n, K key)
        {
            if (n == null) n = new Node { Key = key };
            else if (key.CompareTo(n.Key) < 0) Add(ref n.Left, key);
            else Add(ref n.Right, key);
        }
        static string Walk(Node n) => n == null ? "" : Walk(n.Left) + n.Key + Walk(n.Right);
        public override string ToString() => Walk(root);
    }

    public static string NestedInGeneric()
    {
        var t = new Tree<char>();
        foreach (char c in "model") t.Add(c);
        return Show(t);
    }

    abstract class Self<T> where T : Self<T> { public int N; public T Plus() { N++; return (T)this; } }
    class Fluent : Self<Fluent> { public string Done() => "n" + N; }
    public static string SelfReferentialBase() => Show(new Fluent().Plus().Plus().Done());

    struct Pair<A, B>
    {
        public A First;
        public B Second;
        public Pair<B, A> Flip() => new Pair<B, A> { First = Second, Second = First };
    }

    class Pair<A> { public string Arity => "one"; }

    public static string GenericStructs()
    {
        var p = new Pair<Pair<int, string>, long> { Second = 5 };
        p.First.Second = "s";
        return Show(p.Flip().Second.Flip().First, p.Flip().First, new Pair<int>().Arity);
    }

    class Both : ISource<int>, ISource<string> { int ISource<int>.Get() => 1; string ISource<string>.Get() => "one"; }

    public static string OneInterfaceTwice() =>
        Show(((ISource<int>)new Both()).Get(), ((ISource<string>)new Both()).Get());

    static bool Both2(bool a, bool b) => a & b;

    public static string AngleBrackets()
    {
        int a = 1, b = 2, c = 3;
        var nested = new List<List<int>> { new List<int> { 8 >> 1 } };
        return Show(Both2(a < b, c > a), nested[0][0], Id<int>(a) < b);
    }
}
