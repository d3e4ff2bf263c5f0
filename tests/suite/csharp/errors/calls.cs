using System;
using System.Linq;

class Test
{
    static void Take(int number, string text = "") { }
    static void Either(int a, long b) { }
    static void Either(long a, int b) { }
    static void Set(out int target) { target = 0; }
    static T Make<T>() where T : class => null;
    static int Size { get; set; }

    public static void Run()
    {
        int n = 0; long wide = 0; int[] items = { };
        Take(); //~ `Test.Take` does not take 0 arguments; there is `Test.Take(int, string)`
        Take("one"); //~ `Test.Take` takes `int` here, not `string`
        Take(1, txt: ""); //~ `Test.Take` has no further parameter `txt`
        Either(1, 1); //~ this call could mean `Test.Either(int, long)` or `Test.Either(long, int)`
        Set(n); //~ `Test.Set` takes this argument with `out`
        Set(out wide); //~ `Test.Set` takes `int` here, not `long`
        Set(out Size); //~ a property or an indexer cannot be passed by reference
        Make(); //~ the type arguments of `Test.Make` cannot be inferred
        Make<int>(); //~ `T` must be a reference type, and `int` is not
        new System.Collections.Generic.List<int>().Add("one"); //~ `List<int>.Add` takes `int` here
        Take(in n); //~ `Test.Take` takes this argument without
        n(); //~ a value of type `int` cannot be called
        items.Select(item => iten + 1); //~ cannot find the name `iten`; did you mean `item`?
        items.Where(item => item); //~ cannot convert `int` to `bool`
        items.Selct(item => item); //~ `int[]` has no member `Selct`; did you mean `Select`?
        Func<int> f = x => x; //~ this lambda must have 0 parameter(s), not 1
        Action<string> g = Set; //~ no method `Set` takes (string)
    }
}
