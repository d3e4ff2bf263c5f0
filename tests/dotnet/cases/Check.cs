// What all cases use to turn their observations into one line.
using System;
using System.Collections.Generic;

public static class Check
{
    public static string Show(params object[] values)
    {
        string line = "";
        for (int i = 0; i < values.Length; i++)
            line += (i == 0 ? "" : " | ") + (values[i] == null ? "null" : values[i].ToString());
        return line.Replace("\n", "\\n");
    }

    public static string Items<T>(IEnumerable<T> items) => "[" + string.Join(",", items) + "]";

    /// <summary>The value, or the name of the exception.</summary>
    public static object Try(Func<object> compute)
    {
        try { return compute(); }
        catch (Exception e) { return e.GetType().Name; }
    }

    public static object Do(Action act) => Try(() => { act(); return "done"; });

    public static string Message(Func<object> compute)
    {
        try { return "returned " + compute(); }
        catch (Exception e) { return e.Message; }
    }

    /// <summary>Hides a constant from the compiler.</summary>
    public static T Id<T>(T value) => value;
}

/// <summary>Records the order in which things happen.</summary>
public class Log
{
    string text = "";

    public void Add(object entry) { text += entry + ";"; }

    public T Note<T>(T value)
    {
        Add(value);
        return value;
    }

    public override string ToString() => text;
}
