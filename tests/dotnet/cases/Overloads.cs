using System;
using System.Collections.Generic;
using static Check;

public static class Overloads
{
    static string N(int x) => "int";
    static string N(uint x) => "uint";
    static string N(long x) => "long";
    static string N(double x) => "double";
    static string N(object x) => "object";

    public static string Numeric() => Show(
        N((byte)1), N('c'), N((ushort)1), N(1u), N(1f), N(1UL), N(1m), N((int?)1), N(DayOfWeek.Monday), N((sbyte)1));

    static string S(byte x) => "byte"; static string S(long x) => "long";
    public static string ConstantConversions() => Show(S(1), S(300), S(Id(1)));

    static string R(object x) => "object";
    static string R(string x) => "string";
    static string R(IEnumerable<int> x, int pad = 0) => "sequence";
    static string R(int[] x, int pad) => "array";

    public static string References() =>
        Show(R("s"), R((object)"s"), R(new int[0]), R(new int[0], 1), R(new List<int>(), 1), R(new long[0]));

    static string G<T>(T x) => "T";
    static string G(int x) => "int";
    static string G<T>(List<T> x) => "List<T>";
    static string G<T>(T[] x) => "T[]";
    static string G(IComparable x) => "comparable";

    static string Through<T>(T x) => G(x);

    public static string GenericAgainstPlain() =>
        Show(G(1), G<int>(1), G((short)1), G(new List<int>()), G(new int[0]), G("s"), Through(1), Through(new int[0]));

    static string P(int a) => "one";
    static string P(int a, int b = 0) => "optional";
    static string P(params int[] a) => "params";
    static string P(int a, int b, params int[] c) => "two and params";

    public static string ParamsAndOptional() => Show(P(), P(1), P(1, 2), P(1, 2, 3));
    class Base { public virtual string M(int x) => "base int"; public string K(int x) => "base"; }

    class Derived : Base
    {
        public override string M(int x) => "derived int";
        public string M(double x) => "derived double";
        public string K(string x) => "derived";
    }

    public static string DerivedMethodsWin() =>
        Show(new Derived().M(1), ((Base)new Derived()).M(1), new Derived().K(1));

    static string L(Func<int> f) => "int";
    static string L(Func<double> f) => "double";
    static string L(Action f) => "action";
    static string L(Func<string, int> f) => "of string";
    static string L(Func<int[], long> f, int pad = 0) => "of array";

    public static string Lambdas() => Show(
        L(() => 1), L(() => 1.5), L(() => { }), L(() => Id(1)), L(() => 1L), L(s => s.IndexOf('a')), L(a => a.Rank));

    static string Ref(int x) => "value"; static string Ref(ref int x) => "ref";

    public static string RefAgainstValue()
    {
        int x = 0;
        return Show(Ref(x), Ref(ref x));
    }

    struct Meters
    {
        public double Value;
        public static implicit operator Meters(double v) => new Meters { Value = v };
        public static explicit operator int(Meters m) => (int)m.Value;
        public static Meters operator +(Meters a, Meters b) => a.Value + b.Value;
        public static Meters operator -(Meters a) => -a.Value;
        public static Meters operator ++(Meters a) => a.Value + 1;
        public static bool operator <(Meters a, Meters b) => a.Value < b.Value;
        public static bool operator >(Meters a, Meters b) => b < a;
        public override string ToString() => Value + "m";
    }

    public static string UserOperators()
    {
        Meters m = 2;
        m += 1.5;
        Meters old = m++;
        return Show(m, old, -m, 1 + m, m > 4, ++m);
    }

    public static string UserConversions()
    {
        Meters m = 'a';
        Meters? n = 3.0;
        return Show(m, (int)m, (long)m, (byte)(Meters)300, n, (Meters)2f, (int?)n);
    }

    public static string LiftedUserOperators()
    {
        Meters? none = null, some = (Meters)1;
        return Show(none + some, some + some, -none, none < some, some < some + some);
    }

    class Vote
    {
        public int N;
        public static bool operator true(Vote v) => v.N > 0;
        public static bool operator false(Vote v) => v.N <= 0;
        public static Vote operator &(Vote a, Vote b) => new Vote { N = a.N * b.N };
        public static Vote operator |(Vote a, Vote b) => new Vote { N = a.N + b.N };
    }

    public static string TrueAndFalse()
    {
        Vote no = new Vote { N = -1 }, yes = new Vote { N = 3 };
        return Show((no && yes).N, (yes && yes).N, (yes || no).N, (no || yes).N, yes ? 1 : 0);
    }

    class Always
    {
        public static bool operator ==(Always a, Always b) => true;
        public static bool operator !=(Always a, Always b) => false;
    }

    static bool Same<T>(T a, T b) where T : class => a == b;

    public static string EqualityIsStatic()
    {
        Always a = new Always(), b = new Always();
        string s = Id("a") + "b";
        return Show(a == b, (object)a == b, a == null, a is null, Same(a, b), s == "ab", Same(s, "ab"));
    }

    static string Kind(this object o) => "object";
    static string Kind(this IEnumerable<int> o) => "numbers";
    static string Kind(this string s) => s == null ? "no string" : "string";

    static string Name(this Base b, int n = 1) => "extension" + n;
    static string M(this Base b, int x) => "never";
    static void Double(this ref int n) { n *= 2; }
    static T Second<T>(this IList<T> list) => list[1];

    public static string Extensions()
    {
        int n = 4;
        n.Double();
        Func<int, string> bound = new Base().Name;
        return Show(
            1.Kind(), new[] { 1 }.Kind(), Id<string>(null).Kind(), new Derived().Name(), new Base().M(1), n,
            new[] { 'a', 'b' }.Second(), bound(2));
    }
}
