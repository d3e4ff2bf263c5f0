#define FEATURE
#undef ABSENT
using System;
using System.Collections;
using System.Collections.Generic;
using Ints = System.Collections.Generic.List<int>;
using static Check;

public static class Statements
{
    public static string Loops()
    {
        var log = new Log();
        for (int i = 0, j = 9; i < j; i += 2, j--) { if (i == 2) continue; log.Add(i * j); }
        int n = 0;
        do { if (++n < 3) continue; log.Add(n); } while (n < 4);
        while (true) if (n++ > 5) break;
        for (; ; ) break;
        return Show(n, log);
    }

    static string Classify(int n)
    {
        switch (n)
        {
            case 0: case (1): return "small";
            default: return "other";
            case 2: goto case 0;
            case -5: goto default;
            case int.MaxValue: break;
        }
        return "huge";
    }

    public static string SwitchOnInteger() =>
        Show(Classify(1), Classify(2), Classify(-5), Classify(9), Classify(int.MaxValue));

    static int Rank(string s)
    {
        switch (s) { case "a": return 1; case "": return 2; case null: return 3; case "a" + "b": return 4; }
        return 0;
    }

    public static string SwitchOnString() => Show(Rank("a"), Rank(""), Rank(null), Rank(Id("a") + "b"), Rank("A"));

    static int Wide(ulong u, char c, bool b, int? n)
    {
        int r = 0;
        switch (u) { case ulong.MaxValue: r += 1; break; case 1UL << 40: r += 2; break; }
        switch (c) { case 'x': r += 10; break; }
        switch (b) { case true: r += 100; break; }
        switch (n) { case null: r += 1000; break; case 1: r += 2000; break; }
        return r;
    }

    public static string SwitchOnOtherTypes() =>
        Show(Wide(ulong.MaxValue, 'x', true, null), Wide(1UL << 40, 'y', false, 1), Wide(0, ' ', false, 0));

    public static string SwitchInLoop()
    {
        var log = new Log();
        for (int i = 0; i < 4; i++)
        {
            switch (i)
            {
                case 0: continue;
                case 1: int shared = 5;
                log.Add(shared);
                break;
                case 2: shared = 6;
                log.Add(shared);
                break;
            }
            log.Add("e");
        }
        return Show(log);
    }

    public static string Goto()
    {
        int n = 0;
        again: n++;
        if (n < 3) goto again;
        foreach (int i in new[] { 1, 2 }) foreach (int j in new[] { 3, 4 }) if (i * j == 4) goto found;
        n = -1;
        found: return Show(n);
    }

    public static string DanglingElse()
    {
        int r = 0;
        if (Id(true)) if (Id(false)) r = 1;
        else r = 2;
        return Show(r);
    }

    class Countdown
    {
        public int From;
        public Walker GetEnumerator() => new Walker { Current = From + 1 };
        public struct Walker { public int Current { get; set; } public bool MoveNext() => --Current > 0; }
    }

    public static string ForeachByPattern()
    {
        var log = new Log();
        foreach (var n in new Countdown { From = 3 }) log.Add(n);
        foreach (char c in "hi") log.Add(c);
        return Show(log);
    }

    public static string ForeachCasts()
    {
        var log = new Log();
        foreach (int n in new object[] { 1, 2 }) log.Add(n);
        foreach (byte b in new[] { 257.0 - 2 }) log.Add(b);
        foreach (string s in (IEnumerable)new[] { "x" }) log.Add(s);
        return Show(log, Do(() => { foreach (int n in new object[] { "" }) { } }));
    }

    public static string ForeachSeesArrayWrites()
    {
        int[] a = { 1, 2, 3 };
        int sum = 0;
        foreach (int n in a) { if (n == 1) { a[2] = 10; a = null; } sum += n; }
        return Show(sum);
    }

    class Resource : IDisposable
    {
        readonly Log log;
        readonly string name;
        public Resource(Log log, string name) { this.log = log; this.name = name; log.Add("+" + name); }
        void IDisposable.Dispose() { log.Add("-" + name); }
    }

    public static string Using()
    {
        var log = new Log();
        using (
            Resource a = new Resource(log, "a"),
            b = new Resource(log, "b")) using (new Resource(log, "c")) using (Resource none = null) log.Add("body");
        return Show(log);
    }

    public static string UsingOnExit()
    {
        var log = new Log();
        for (int i = 0; i < 2; i++) using (new Resource(log, "l")) { if (i == 0) continue; break; }
        Do(() => { using (new Resource(log, "t")) throw new Exception(); });
        return Show(log);
    }

    public static string UsingDeclaration()
    {
        var log = new Log();
        { using var a = new Resource(log, "a"); log.Add(1); using var b = new Resource(log, "b"); log.Add(2); }
        log.Add(3);
        return Show(log);
    }

    public static string Lock()
    {
        int n = 0;
        lock (new object()) n++;
        return Show(n);
    }

    public static string Scopes()
    {
        var log = new Log();
        { int x = 1; log.Add(x); }
        { string x = "s"; log.Add(x); }
        int @int = 2, var = 3, from = 4, value = 5;
        return Show(log, @int + var + from + value, new Ints { 1 }.Count, global::System.Math.Abs(-1));
    }

    public static string Preprocessor()
    {
        string taken = "";
#if FEATURE && !ABSENT
        taken += "a";
#if ABSENT
        this is not code "
#elif (FEATURE || ABSENT) == true
        taken += "b";
#endif
#else
        taken += "c";
#endif
        #region unused
#pragma warning disable 168
        #endregion
        return taken;
    }
    static void Swap<T>(ref T a, ref T b) { T t = a; a = b; b = t; }
    static int shared;
    static int Aliased(ref int a, ref int b) { a = 1; b = 2; shared += 10; return a; }

    public static string RefParameters()
    {
        int x = 1;
        int[] a = { 2, 3 };
        Swap(ref x, ref a[1]);
        string s = "s", t = null;
        Swap(ref s, ref t);
        return Show(x, Items(a), s, t, Aliased(ref x, ref x), Aliased(ref shared, ref shared));
    }

    static bool Halve(int n, out int half) { half = n / 2; return n % 2 == 0; }
    static int Peek(in int n) => n + 1;

    public static string OutParameters()
    {
        int[] a = new int[1];
        Halve(8, out a[0]);
        Halve(1, out _);
        int k = 3;
        return Show(Halve(5, out var h), h, Halve(6, out int g) && g == 3, a[0], Peek(k), Peek(in k), Peek(7));
    }

    public static string RefLocals()
    {
        int[] a = { 1, 2 };
        ref int first = ref a[0];
        first += 5;
        a[0]++;
        return Show(Items(a), first);
    }

    static string Spread(string head, params int[] rest) => head + (rest == null ? "null" : Items(rest));
    static int Count(params object[] all) => all.Length;

    public static string Params() => Show(
        Spread("a"), Spread("b", 1, 2), Spread("c", new[] { 3 }), Spread("d", null), Count(new string[2]),
        Count(new int[2]), Count((object)new string[2]), Count(null, null), Spread(rest: 4, head: "e"));

    static string Options(
        int a, int b = 2, string c = "c", DayOfWeek d = DayOfWeek.Friday, int? e = null, long f = 1, decimal g = 1.5m,
        TimeSpan h = default(TimeSpan)) =>
        $"{a}{b}{c}{d}{e}{f}{g}{h.Ticks}";

    public static string OptionalAndNamed()
    {
        var log = new Log();
        return Show(
            Options(1), Options(1, e: 7, c: null), Options(b: log.Note(5), a: log.Note(6)), Options(a: 1, 3), log);
    }

    static int Ackermann(int m, int n) =>
        m == 0 ? n + 1 : n == 0 ? Ackermann(m - 1, 1) : Ackermann(m - 1, Ackermann(m, n - 1));

    public static string Recursion() => Show(Ackermann(2, 3));
}
