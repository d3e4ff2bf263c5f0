using System;

class Test
{
    static Missing field; //~ cannot find the type `Missing`

    public static int Run()
    {
        var first = Unknown(); //~ cannot find the method `Unknown`
        var second = first.Member + 1;
        Console.WriteLine(second * first);
        field.Call(); field = null;
        if (!Absent(out var result) || result > 1) //~ cannot find the method `Absent`
            Console.WriteLine(typo); //~ cannot find the name `typo`
        if (nowhere is int number && number > 0) return number; //~ cannot find the name `nowhere`
        var (left, right) = gone; //~ cannot find the name `gone`
        int typed = "text"; //~ cannot convert `string` to `int`
        foreach (var item in lost) Console.WriteLine(item); //~ cannot find the name `lost`
        return left + right + typed;
    }
}
