using System;

class Test
{
    static bool flag;

    static int Ends() { if (flag) return 1; } //~ not every path returns a value
    static int Loops() { while (true) { if (flag) return 1; } }
    static int Throws() { try { return 1; } catch (Exception) { throw; } }
    static void Leaves(out int n) { if (flag) return; n = 1; } //~ the `out` parameter `n` is not assigned on every path

    static void Reads()
    {
        int a, b, c, d, e;
        if (flag) a = 1;
        Console.WriteLine(a); //~ `a` may be read before it is assigned
        if (flag) b = 1; else b = 2;
        if (flag && (c = b) > 0) Console.WriteLine(c);
        if (flag || (d = b) > 0) Console.WriteLine(d); //~ `d` may be read before it is assigned
        try { e = 1; } finally { Console.WriteLine(e); } //~ `e` may be read before it is assigned
        if (!((object)b is int f)) Console.WriteLine(f); //~ `f` may be read before it is assigned
    }

    static void Falls(int n)
    {
        switch (n)
        {
            case 1: n++; //~ control must not leave this case at its end
            case 2: break;
        }
    }

    static int Jumps(int n)
    {
        break; //~ `break` needs a loop or a `switch` around it
        goto nowhere; //~ there is no such label here
        switch (n) { case 1: goto case 3; } //~ the `switch` has no such case
        switch (n) { case 1: case 2 - 1: break; } //~ this case occurs twice
        try { } finally { return 1; } //~ control cannot leave a `finally` block
        throw; //~ `throw;` needs a `catch` around it
        yield return 1; //~ `yield` needs a method that returns `IEnumerable`
        return; //~ a `int` must be returned here
    }

    public static void Run() { Ends(); Loops(); Throws(); Leaves(out _); Reads(); Falls(0); Jumps(0); }
}
