using System;
using System.Collections.Generic;
using static Check;

public static class Closures
{
    static string Results(List<Func<int>> functions) => Items(functions.ConvertAll(f => f()));

    public static string ForSharesItsVariable()
    {
        var all = new List<Func<int>>();
        for (int i = 0; i < 3; i++) all.Add(() => i);
        return Results(all);
    }

    public static string BodyVariablesAreFresh()
    {
        var all = new List<Func<int>>();
        foreach (int i in new[] { 1, 2 }) all.Add(() => i);
        for (int i = 0; i < 2; i++) { int copy = i; all.Add(() => copy += 10); }
        return Results(all) + Results(all);
    }

    public static string SharedBothWays()
    {
        int n = 1;
        Action add = () => n += 10;
        Func<int> read = () => n;
        n++;
        add();
        return Show(n, read(), n + Id(new Func<int>(() => n = 0))() + n);
    }

    static Func<int> Counter(int start) => () => start++;

    public static string OutliveTheirMethod()
    {
        Func<int> a = Counter(1), b = Counter(10);
        return Show(a(), a(), b(), a());
    }

    public static string NestedLambdas()
    {
        int z = 100;
        Func<int, Func<int, Func<int>>> add = x => y => () => x + y + z++;
        return Show(add(1)(2)(), add(3)(4)(), z);
    }

    class Account
    {
        int balance = 5;
        public Func<int, int> Depositor() => n => balance += n;
        public virtual string Name() => "account";
    }

    class Savings : Account
    {
        public override string Name() => "savings";
        public Func<string> BaseName() => () => base.Name();
    }

    public static string CaptureThis()
    {
        var a = new Savings();
        a.Depositor()(1);
        Func<string> name = ((Account)a).Name;
        return Show(a.Depositor()(2), name(), a.BaseName()());
    }

    public static string MethodGroupBindsItsTarget()
    {
        string s = "first";
        Func<string> upper = s.ToUpper;
        s = "second";
        Func<string, int> parse = int.Parse;
        Func<int, int, int> max = Math.Max;
        return Show(upper(), parse("4"), max(1, 2), Try(() => new Func<string>(Id<Account>(null).Name))is string);
    }

    delegate void Mutate(ref int n, out string text);
    delegate int Total(params int[] parts);

    public static string CustomDelegates()
    {
        Mutate m = (ref int n, out string t) => t = "" + n++;
        Total total = delegate (int[] p) { return p.Length; };
        Action<int> ignore = delegate { };
        int k = 1;
        m(ref k, out var text);
        ignore.Invoke(1);
        return Show(k, text, total(1, 2, 3), Do(() => Id<Action>(null)()));
    }

    public static string Multicast()
    {
        var log = new Log();
        Func<int> a = () => log.Note(1), b = () => log.Note(2), all = null;
        all += a;
        all += b;
        all += a;
        int last = all();
        all -= a;
        all();
        (all - b)();
        return Show(last, log, all - a - b == null, all - (b + a) == all);
    }

    static void Nothing() { }

    public static string DelegateEquality()
    {
        var x = new Account();
        Action a = Nothing, b = Nothing;
        Func<string> f = x.Name, g = x.Name, h = new Account().Name;
        return Show(a == b, a.Equals(b), f == g, f == h, a + b == b + a, a != null);
    }

    class Button
    {
        public event EventHandler<int> Clicked;
        Action custom;
        public int Adds;
        public event Action Custom { add { Adds++; custom += value; } remove { custom -= value; } }
        public void Click(int n) { Clicked?.Invoke(this, n); if (custom != null) custom(); }
    }

    public static string Events()
    {
        var log = new Log();
        var b = new Button();
        EventHandler<int> h = (s, n) => log.Add(n);
        b.Click(0);
        b.Clicked += h;
        b.Clicked += h;
        b.Custom += () => log.Add("c");
        b.Click(1);
        b.Clicked -= h;
        b.Click(2);
        return Show(log, b.Adds);
    }

    public static string RecursiveLambda()
    {
        Func<int, int> fact = null;
        fact = n => n < 2 ? 1 : n * fact(n - 1);
        return Show(fact(5));
    }

    public static string LocalFunctions()
    {
        int calls = 0;
        bool Even(int n) { calls++; return n == 0 || Odd(n - 1); }
        bool Odd(int n) => n != 0 && Even(n - 1);
        static T Pick<T>(T a, T b, bool first = true) => first ? a : b;
        Predicate<int> p = Even;
        return Show(Even(4), p(3), calls, Pick("a", "b", first: false), Later());
        int Later() => calls * 2;
    }

    public static string LocalFunctionAssigns()
    {
        int n;
        void Set() { n = 3; }
        Set();
        IEnumerable<int> Upto() { for (int i = 0; i < n; i++) yield return i; }
        return Items(Upto());
    }

    static Func<T> Constant<T>(T value) => () => value;
    public static string GenericCapture() => Show(Constant(1)(), Constant("s")(), Constant((1, 2.5))());

    public static string NaturalTypes()
    {
        var square = (int n) => n * n;
        Func<int, int, int> first = static (a, _) => a;
        return Show(square(3), first(1, 2));
    }

    public static string CapturedPatternAndCatchVariables()
    {
        Func<object> f = null, g = null;
        if (Id<object>(5) is int n) f = () => n++;
        try { throw new Exception("m"); }
        catch (Exception e) { g = () => e.Message; }
        return Show(f(), f(), g());
    }

    static IEnumerable<int> Noisy(Log log, int count)
    {
        log.Add("start");
        try { for (int i = 0; i < count; i++) { log.Add("y" + i); yield return i; } }
        finally { log.Add("finally"); }
        log.Add("end");
    }

    public static string IteratorsAreLazy()
    {
        var log = new Log();
        var items = Noisy(log, 2);
        log.Add("made");
        foreach (int i in items) log.Add(i);
        return Show(log);
    }

    public static string BreakDisposes()
    {
        var log = new Log();
        foreach (int i in Noisy(log, 5)) break;
        Noisy(log, 5).GetEnumerator().Dispose();
        Do(() => { foreach (int i in Noisy(log, 5)) throw new Exception(); });
        return Show(log);
    }

    static IEnumerable<int> Down(int n) { while (true) { if (n == 0) yield break; yield return n--; } }

    public static string EnumeratedTwice()
    {
        var items = Down(2);
        var log = new Log();
        foreach (int a in items) foreach (int b in items) log.Add(a * 10 + b);
        return Show(log, Items(items));
    }

    public static string ManualEnumeration()
    {
        var e = Down(1).GetEnumerator();
        return Show(e.Current, e.MoveNext(), e.Current, e.MoveNext(), e.MoveNext(), Do(e.Reset));
    }

    static IEnumerable<string> Nest(Log log)
    {
        try { try { yield return "a"; yield return "b"; } finally { log.Add("inner"); } yield return "c"; }
        finally { log.Add("outer"); }
    }

    public static string NestedFinally()
    {
        var log = new Log();
        var e = Nest(log).GetEnumerator();
        e.MoveNext();
        e.Dispose();
        e.Dispose();
        return Show(e.MoveNext(), Items(Nest(log)), log);
    }

    static IEnumerable<int> Failing(Log log)
    {
        try { yield return 1; throw new InvalidOperationException(); }
        finally { log.Add("f"); }
    }

    public static string IteratorThrows()
    {
        var log = new Log();
        var e = Failing(log).GetEnumerator();
        return Show(e.MoveNext(), Try(() => e.MoveNext()), e.MoveNext(), log);
    }

    class Node : IEnumerable<int>
    {
        public int Value;
        public Node[] Children = { };
        public IEnumerator<int> GetEnumerator()
        {
            yield return Value;
            foreach (var child in Children) foreach (int v in child) yield return v;
        }
        System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => GetEnumerator();
    }

    public static string RecursiveIterator() => Items(
        new Node
        {
            Value = 1,
            Children = new[]
            {
                new Node { Value = 2, Children = new[] { new Node { Value = 3 } } }, new Node { Value = 4 }
            }
        });

    static IEnumerable<Func<int>> Makers
    {
        get { for (int i = 0; i < 2; i++) { int j = i; yield return () => i * 10 + j; } }
    }

    static System.Collections.IEnumerable Mixed() { yield return 1; yield return "s"; }

    public static string IteratorsWithClosures()
    {
        var log = new Log();
        foreach (object o in Mixed()) log.Add(o);
        return Results(new List<Func<int>>(Makers)) + log;
    }
}
