// Invalid programs that would let one type pass for another.
using System;
using System.Collections.Generic;

class Shape { public int Id; }
class Registry<T> where T : Shape { public static T Last; public static int LastId() => Last.Id; }

interface INamed { string Name(); }
class Numbered : INamed { public int Name() => 1; } //~ this must give a `string`, as `INamed.Name` does
class Animal { public virtual string Sound() => ""; }
class Fish : Animal { public override int Sound() => 1; } //~ this must give a `string`, as `Animal.Sound` does

interface ISource<out T> { void Put(T item); } //~ the variance of `T` does not allow this use of it
class Fake : Array { } //~ `Fake` cannot derive from `Array`

class Test
{
    static IEnumerable<int> Items(ref int n) { yield return n; } //~ an iterator cannot have `ref`, `out` or `in` variables

    static void Inner(ref int n)
    {
        Action capture = () => n++; //~ a lambda or local function cannot use the reference `n`
        Func<IEnumerable<int>> lazy = () => { yield return 1; }; //~ `yield` cannot stand in a lambda
    }

    public static void Run()
    {
        int n = Registry<long>.LastId(); //~ `T` must be a `Shape`, and `long` is not
        ((INamed)new Numbered()).Name();
        ((Animal)new Fish()).Sound();
        default(ISource<object>).Put(1);
        Items(ref n);
        Inner(ref n);
        new Fake();
    }
}
