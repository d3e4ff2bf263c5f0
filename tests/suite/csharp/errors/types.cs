enum Color { Red }
struct Point { }
abstract class Shape { }

class Test
{
    static void Nothing() { }

    public static void Run()
    {
        long wide = 1; ulong unsigned = 1; Point point = default; int count = 0;
        int narrow = wide; //~ cannot convert `long` to `int`; a cast would do it: `(int)`
        string text = 1; //~ cannot convert `int` to `string`
        byte small = 256; //~ cannot convert `int` to `byte`
        small = (byte)256; //~ this constant does not fit in `byte`
        count = int.MaxValue + 1; //~ this constant does not fit in `int`
        count = 1 / 0; //~ division by zero
        Color color = 1; //~ cannot convert `int` to `Color`
        count = null; //~ cannot convert `null` to `int`
        count = (int)"1"; //~ cannot convert `string` to `int`
        if (count) { } //~ cannot convert `int` to `bool`
        var sum = unsigned + wide; //~ `+` cannot be applied to `ulong` and `long`
        var same = point == point; //~ `==` cannot be applied to `Point` and `Point`
        var none = null; //~ the type of `null` cannot be inferred here
        var result = Nothing(); //~ this expression has no value
        var either = count > 0 ? 1 : "one"; //~ the type of alternatives of different types cannot be inferred here
        var mixed = new[] { 1, "one" }; //~ the items of this array have no type in common
        int[,] ragged = { { 1 }, { 2, 3 } }; //~ expected a row in braces
        var shape = new Shape(); //~ `Shape` is abstract
        foreach (var item in count) { } //~ `int` cannot be enumerated
        count = count[0]; //~ `int` has no indexer
        count + 1; //~ only an assignment, a call
        const int constant = count; //~ this value must be a constant
        var (a, b) = (1, 2, 3); //~ this tuple has 3 elements, not 2
        using (point) { } //~ `Point` is not `IDisposable`
        throw "text"; //~ cannot convert `string` to `Exception`
    }
}
