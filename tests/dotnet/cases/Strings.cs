using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using static Check;

public static class Strings
{
    public static string Concatenation()
    {
        string s = null;
        s += 1;
        s += 'c';
        return Show(
            1 + 2 + "x" + 1 + 2, 'a' + 'b' + "", "" + 'a' + 'b', Id<string>(null) + null == "", s,
            "v" + 1.5 + true + Id<int?>(null) + Id<object>(null), string.Concat("a", 1, null, 'c'),
            string.Concat(new[] { 1, 2 }), "a" + Id("b") + "c" + Id("d") + "e" + Id("f"));
    }

    public static string Equality() => Show(
        Id("a") + "b" == "ab", "a".Equals((object)"a"), "a".Equals(null), string.Equals(null, null),
        "a".Equals("A", StringComparison.OrdinalIgnoreCase), "" == Id<string>(null),
        (Id("a") + "b").GetHashCode() == "ab".GetHashCode(), (object)"lit" == (object)"lit", string.IsNullOrEmpty(""),
        string.IsNullOrWhiteSpace(" \t"));

    public static string OrdinalOrder() => Show(
        string.CompareOrdinal("a", "B"), string.CompareOrdinal("ab", "abcd"), string.CompareOrdinal(null, ""),
        string.Compare("a", "B", StringComparison.OrdinalIgnoreCase),
        Items(new[] { "b", "A", "a", "B", "_" }.OrderBy(s => s, StringComparer.Ordinal)));

    public static string CultureOrder() => Show(
        "a".CompareTo("B"), "a".CompareTo("A"), string.Compare("a", "A", true), "a".CompareTo(null),
        Items(
            new[]
            {
                "b", "A", "a", "B", "_x", "10", "9", "ab", "Aa", "a b", "a-b", "é", "f", "e", "", "+", "a.b", "Z"
            }.OrderBy(s => s)));

    public static string Substrings() => Show(
        "hello".Substring(1), "hello".Substring(1, 2), "hello".Substring(5), Try(() => "a".Substring(2)),
        Try(() => "a".Substring(0, 2)), Try(() => "a".Substring(-1)), "hello".Remove(2), "hello".Remove(1, 3),
        "hello".Insert(5, "!"), Try(() => "a".Insert(2, "")));

    public static string Searching() => Show(
        "banana".IndexOf('a'), "banana".IndexOf("na", 3), "banana".IndexOf(""), "banana".IndexOf('a', 2, 1),
        "banana".LastIndexOf("an"), "banana".LastIndexOf('a', 4), "banana".LastIndexOf(""), "a".IndexOf("abc"),
        "banana".IndexOf("NA", StringComparison.OrdinalIgnoreCase), "banana".IndexOfAny(new[] { 'n', 'x' }),
        "banana".LastIndexOfAny(new[] { 'b' }), Try(() => "a".IndexOf('a', 2)), Try(() => "a".IndexOf(null)));

    public static string Affixes() => Show(
        "abc".StartsWith("ab"), "abc".StartsWith(""), "abc".EndsWith("abcd"), "abc".EndsWith('c'), "".StartsWith('a'),
        "abc".StartsWith("AB", StringComparison.OrdinalIgnoreCase), "abc".Contains("bc"), "abc".Contains('d'),
        "abc".Contains(""));

    public static string Replacing() => Show(
        "aaa".Replace("aa", "b"), "abc".Replace("b", null), "abc".Replace('a', 'x'), "".Replace("a", "b"),
        "aXa".Replace("x", "--", StringComparison.OrdinalIgnoreCase), Try(() => "a".Replace("", "b")),
        "abab".Replace("ab", "abab"));

    public static string Trimming() => Show(
        "<" + " \t a b \n".Trim() + ">", "xxaxx".TrimStart('x'), "xyaxy".TrimEnd('x', 'y'), "xx".Trim('x'),
        "7".PadLeft(3, '0'), "ab".PadRight(4) + ".", "abc".PadLeft(2), "\u00a0a".Trim());

    public static string Splitting() => Show(
        Items("a,b,,c,".Split(',')), Items("a,b,,c,".Split(',', StringSplitOptions.RemoveEmptyEntries)),
        Items("a b\tc".Split()), Items("a;b c".Split(';', ' ')), Items("a::b:c".Split("::")), "".Split(',').Length,
        "".Split(',', StringSplitOptions.RemoveEmptyEntries).Length,
        Items(" a , ,b".Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries)),
        Items("a->b=c".Split(new[] { "->", "=" }, StringSplitOptions.None)));

    public static string SplittingWithACount() => Show(
        Items("a;b;c".Split(';', 2)), Items("a;b".Split(';', 1)), "a".Split(';', 0).Length,
        Items(";;a;;b;c".Split(';', 2, StringSplitOptions.RemoveEmptyEntries)),
        Items(";a".Split(';', 1, StringSplitOptions.RemoveEmptyEntries)), Items("a;".Split(new[] { ';' }, 2)));

    public static string Joining() => Show(
        string.Join("-", "a", null, "c"), string.Join(", ", 1, 2.5, 'c'), string.Join("", new List<string>()),
        string.Join('/', new[] { 1, 2 }), string.Join(null, new[] { "a", "b" }), string.Join("+", "abc".Reverse()),
        string.Join(",", "solo"), string.Join(",", new List<string> { "p", "q" }));

    public static string Construction() => Show(
        new string('x', 3), new string(new[] { 'a', 'b', 'c' }, 1, 2),
        new string("cba".ToCharArray().Reverse().ToArray()), string.Empty.Length, Try(() => new string('x', -1)),
        "MiXed é ß".ToUpper(), "MiXed É".ToLowerInvariant());

    public static string Surrogates()
    {
        string s = "a😀";
        return Show(
            s.Length, (int)s[1], char.IsHighSurrogate(s[1]), char.ConvertToUtf32(s, 1), s.Substring(0, 2).Length,
            s.Substring(0, 2) + s.Substring(2) == s, char.ConvertFromUtf32(0x1F600), s.ToUpper());
    }

    static string Classes(char c) =>
        (char.IsLetter(c) ? "L" : "") + (char.IsUpper(c) ? "U" : "") + (char.IsLower(c) ? "l" : "")
            + (char.IsDigit(c) ? "D" : "") + (char.IsNumber(c) ? "N" : "") + (char.IsWhiteSpace(c) ? "W" : "")
                + (char.IsPunctuation(c) ? "P" : "") + (char.IsSymbol(c) ? "S" : "") + (char.IsControl(c) ? "C" : "");

    public static string CharacterClasses() => Items("aZ5 \t_-+$~!@#^`{|éÉж中½٣€—\u00a0\u007f".Select(Classes));

    public static string Characters() => Show(
        char.ToUpper('a'), char.ToLower('Ä'), char.ToUpper('1'), 'a'.CompareTo('d'), char.GetNumericValue('7'),
        (int)char.MaxValue, char.Parse("x"), Try(() => char.Parse("xy")), '7' - '0', char.IsLetterOrDigit("a-", 1),
        'a'.Equals('a'));

    public static string Composite() => Show(
        string.Format("{1}{0}{1}", "a", 2), string.Format("{{{0}}}", 1), string.Format("[{0,4}][{0,-4}]", "ab"),
        string.Format("{0:D3} {0:x} {1:F1}", 255, 2.25), string.Format("{0}{1}{2}{3}", 1, null, 'c', true),
        string.Format("{0:X}", "text"), string.Format("{0 , 3 }", 1), string.Format("{1}", new object[] { 1, 2 }),
        string.Format("none", 1), string.Format("{0}{1}", new[] { "p", "q" }));

    public static string BadComposite() => Show(
        Try(() => string.Format("{1}", 0)), Try(() => string.Format("{", 0)), Try(() => string.Format("}", 0)),
        Try(() => string.Format("{a}", 0)), Try(() => string.Format("{0", 0)), Try(() => string.Format("{ 0}", 0)),
        Try(() => string.Format(null, 0)), Try(() => string.Format("{0}")));

    class Styled : IFormattable
    {
        public string ToString(string format, IFormatProvider provider) => "styled " + format;
        public override string ToString() => "plain";
    }

    class Silent { public override string ToString() => null; }

    public static string UserFormats() => Show(
        string.Format("{0:abc}", new Styled()), string.Format("{0}", new Styled()), $"{new Styled():x}",
        $"{new Styled()}", "" + new Styled(), "<" + new Silent() + ">");

    public static string Encodings() => Show(
        Items(Encoding.UTF8.GetBytes("aé😀")), Items(Encoding.ASCII.GetBytes("aé")), Encoding.Unicode.GetByteCount("ab"),
        Encoding.UTF8.GetString(new byte[] { 0, 195, 169, 255 }, 1, 3),
        Encoding.Unicode.GetString(new byte[] { 65, 0, 66 }), Encoding.ASCII.GetString(new byte[] { 65, 200 }));

    public static string Builder()
    {
        var b = new StringBuilder("a");
        b.Append(1).Append('c').Append(2.5).Append(true).Append((string)null).Append('-', 3).AppendFormat("{0}{1}", "x", 9).AppendLine().AppendLine("end").Append(new[] { 'p', 'q' }).Append("hello", 1, 2).AppendJoin(",", new[] { 1, 2 });
        return Show(b, b.Length);
    }

    public static string BuilderEditing()
    {
        var b = new StringBuilder("hello world");
        b.Insert(0, 42).Remove(2, 1).Replace("l", "LL").Replace('o', '0');
        b[0] = '#';
        b.Length -= 2;
        return Show(
            b.ToString(), b.ToString(1, 3), b[1], Try(() => b[99]), Try(() => b.Remove(5, 99)),
            b.Clear().Append(b).Length);
    }

    public static string LongBuilder()
    {
        var b = new StringBuilder();
        for (int i = 0; i < 500; i++) b.Insert(b.Length / 2, i);
        return Show(b.Length, b.ToString(690, 12));
    }
}
