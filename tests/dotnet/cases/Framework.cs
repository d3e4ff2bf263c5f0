// What code from the days of .NET 4 uses: untyped collections, encodings, and overloads with a culture.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using static Check;

public static class Framework
{
    public static string Hashtables()
    {
        var table = new Hashtable { { 1, "one" }, { "two", 2 } };
        table[3] = null;
        var copy = (Hashtable)table.Clone();
        table.Remove(1);
        var pairs = new List<string>();
        foreach (DictionaryEntry entry in copy) pairs.Add(entry.Key + "=" + entry.Value);
        pairs.Sort();
        return Show(
            Items(pairs), table.Count, table[1], copy[1], table.ContainsKey(3), table.Contains(1L), table.ContainsValue(2),
            table.Keys.Count, copy.Values.OfType<int>().Sum(), Do(() => table.Add("two", 0)), Try(() => table[null]));
    }

    public static string QueuesAndStacks()
    {
        var queue = new Queue(new[] { 1, 2 });
        queue.Enqueue("three");
        var stack = new Stack(queue);
        var copy = (Stack)stack.Clone();
        return Show(queue.Dequeue(), queue.Count, stack.Pop(), stack.Peek(), Items(copy.ToArray()), Try(() => new Queue().Peek()));
    }

    public static string Base64()
    {
        var texts = Enumerable.Range(0, 6).Select(n => Convert.ToBase64String(new byte[] { 0, 255, 16, 131, 254 }, 0, n));
        return Show(
            Items(texts), Items(texts.Select(text => BitConverter.ToString(Convert.FromBase64String(text)))),
            Items(Convert.FromBase64String(" AP\n8= ")), Try(() => Convert.FromBase64String("AP8")),
            Try(() => Convert.FromBase64String("A===")), Try(() => Convert.FromBase64String("A=8=")));
    }

    public static string Encodings()
    {
        byte[] bytes = Encoding.BigEndianUnicode.GetBytes("aé");
        return Show(
            Items(bytes), new UnicodeEncoding(true, false).GetString(bytes), Items(new UTF8Encoding().GetBytes("é")),
            Items(new ASCIIEncoding().GetChars(bytes).Select(c => (int)c)), ASCIIEncoding.ASCII.GetByteCount("abc"),
            BitConverter.ToString(bytes, 1), BitConverter.ToString(bytes, 1, 2), (int)BitConverter.ToChar(bytes, 1));
    }

    public static string PartsOfStrings()
    {
        CultureInfo culture = CultureInfo.InvariantCulture;
        return Show(
            string.Compare("xabc", 1, "ABD", 0, 2, true), Math.Sign(string.Compare("xab", 1, "abd", 0, 9)),
            Math.Sign(string.CompareOrdinal("ab", 1, "B", 0, 1)), string.Compare(null, 0, "a", 0, 0, StringComparison.Ordinal),
            "Abc".StartsWith("aB", true, culture), "Abc".EndsWith("C", false, culture), char.ToUpper('a', culture),
            "aXaxa".IndexOf("x", 2, 1, StringComparison.OrdinalIgnoreCase), string.Intern("a"), char.IsNumber("a1", 1),
            "aXaxa".LastIndexOf("x", 2, StringComparison.OrdinalIgnoreCase));
    }

    public static string Searches()
    {
        int[] items = { 1, 2, 1, 2 };
        return Show(
            Array.LastIndexOf(items, 2, 2), Array.FindIndex(items, 2, 1, n => n == 2), items.ToList().FindLastIndex(1, n => n == 1));
    }

    public static string EveryTypeOfNumber()
    {
        return Show(
            ((sbyte)-3).GetHashCode(), uint.MaxValue.GetHashCode(), (5L << 32).GetHashCode(), ((byte)1).CompareTo(9),
            7UL.CompareTo(9), short.Abs(-3), Try(() => int.Abs(int.MinValue)), Try(() => Math.Abs(Id(sbyte.MinValue))),
            ulong.Sign(4), byte.Clamp(9, 1, 5), float.Max(1, 2), float.NegativeInfinity < float.MinValue, 1.5f.GetHashCode());
    }
}
