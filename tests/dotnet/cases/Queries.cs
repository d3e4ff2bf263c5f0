using System;
using System.Collections.Generic;
using System.Linq;
using static Check;

public static class Queries
{
    static int[] Digits => new[] { 3, 1, 4, 1, 5, 9, 2, 6 };
    static string[] Words => new[] { "pear", "fig", "plum", "apple", "kiwi" };
    static int[] None => new int[0];

    public static string Deferred()
    {
        var log = new Log();
        var source = new List<int> { 1 };
        var q = source.Where(n => log.Note(n) > 1).Select(n => log.Note(n * 10));
        source.Add(2);
        source.Add(3);
        log.Add("go");
        foreach (int n in q) log.Add("got");
        return Show(q.First(), log);
    }

    public static string Reentrant()
    {
        var q = Digits.Where(n => n > 4);
        var p = q.Select(n => n * 2);
        return Show(Items(q.SelectMany(a => q, (a, b) => a * b)), Items(p.Zip(p.Skip(1))), Items(q), q.Count());
    }

    public static string Projections() => Show(
        Items(Words.Select((w, i) => w[0] + "" + i)), Items(Digits.Where((n, i) => n > i)),
        Items(Words.Take(2).SelectMany(w => w)),
        Items(Digits.Where(n => n > 1).Where(n => n < 6).Select(n => n + 1).Select(n => -n)),
        Items(new object[] { 1, "s", null, 2 }.OfType<int>()), Try(() => new object[] { "s" }.Cast<int>().ToList()));

    public static string Partitions() => Show(
        Items(Digits.Take(3)), Items(Digits.Take(-1)), Items(Digits.Skip(6)), Items(Digits.Skip(99)),
        Items(Digits.TakeWhile(n => n < 5)), Items(Digits.SkipWhile(n => n < 5)), Items(Digits.TakeLast(2)),
        Items(Digits.SkipLast(6)), Items(Digits.Chunk(3).Select(Items)));

    static IEnumerable<int> Naturals(Log log)
    {
        try { for (int n = 0; ; n++) yield return log.Note(n); }
        finally { log.Add("closed"); }
    }

    public static string EndlessSources()
    {
        var log = new Log();
        return Show(
            Items(Naturals(log).Take(2)), Naturals(log).Any(n => n == 1), Naturals(log).Select(n => n + 1).First(),
            Naturals(log).ElementAt(1), log);
    }

    public static string Elements() => Show(
        Digits.First(n => n > 3), Digits.Last(), Digits.Last(n => n < 3), Digits.Single(n => n == 9),
        None.FirstOrDefault(), Words.LastOrDefault(w => w == ""), None.SingleOrDefault(), Digits.ElementAt(2),
        Digits.ElementAtOrDefault(99), None.FirstOrDefault(-1), Items(None.DefaultIfEmpty(7)));

    public static string ElementFaults() => Show(
        Message(() => None.First()), Message(() => Digits.First(n => n > 9)), Message(() => Digits.Single()),
        Message(() => Digits.SingleOrDefault(n => n == 1)), Try(() => Digits.ElementAt(8)), Try(() => None.Max()),
        Try(() => None.Average()), Try(() => None.Aggregate((a, b) => a)), Try(() => Id<int[]>(null).Where(n => true)),
        Try(() => Id<List<int>>(null).Count()));

    public static string Quantifiers() => Show(
        None.Any(), None.All(n => false), Digits.Any(n => n > 8), Digits.Contains(7),
        Words.Contains("FIG", StringComparer.OrdinalIgnoreCase), Digits.Count(n => n == 1), Digits.LongCount(),
        Digits.SequenceEqual(Digits.ToList()), Digits.SequenceEqual(Digits.Take(7)), "hello".Count(c => c == 'l'));

    public static string Sums() => Show(
        Digits.Sum(), None.Sum(), Digits.Average(), Words.Sum(w => w.Length), Digits.Sum(n => n * .5),
        Digits.Sum(n => (long)n << 32), Words.Average(w => w.Length), new int?[] { 1, null }.Sum(),
        new int?[] { null }.Average(), Try(() => new[] { int.MaxValue, 1 }.Sum()), new[] { .1f, .2f }.Sum());

    public static string Extremes() => Show(
        Digits.Min(), Digits.Max(n => -n), Words.Max(), Words.Min(w => w.Length), Words.MaxBy(w => w.Length),
        Words.MinBy(w => w.Length % 2), new int?[] { null, 2 }.Min(), new int?[0].Max(), new string[0].Min(),
        new[] { 1, double.NaN }.Min(), new[] { double.NaN, 1 }.Max(), new[] { (1, 2), (1, 3) }.Max());

    public static string Folds() => Show(
        Digits.Aggregate((a, b) => a * b), Words.Aggregate("", (s, w) => s + w[0]),
        Digits.Aggregate(0L, (s, n) => s + n, s => s + "!"));

    public static string Ordering() => Show(
        Items(Words.OrderBy(w => w.Length)), Items(Words.OrderByDescending(w => w.Length)),
        Items(Words.OrderBy(w => w.Length).ThenByDescending(w => w)), Items(Digits.Order()),
        Items(Digits.AsEnumerable().Reverse()),
        Items(Digits.OrderBy(n => n % 2 == 0).ThenBy(n => n > 3).ThenBy(n => -n)));

    public static string OrderingIsStable() => Items(Enumerable.Range(0, 70).OrderBy(n => n * 11 % 4));

    public static string SetOperators() => Show(
        Items(Digits.Distinct()), Items(Digits.Union(new[] { 7, 3 })), Items(Digits.Intersect(new[] { 9, 1, 1 })),
        Items(Digits.Except(new[] { 4, 5 })), Items(Words.DistinctBy(w => w.Length)),
        Items(None.Concat(Digits.Take(1)).Append(8).Prepend(0)));

    public static string Grouping() => Show(
        Items(Words.GroupBy(w => w.Length).Select(g => g.Key + Items(g))),
        Items(Words.GroupBy(w => w[0], w => w.Length).Select(g => g.Sum())),
        Items(Digits.GroupBy(n => n % 3, (k, g) => k + ":" + g.Count())),
        Items(Words.GroupBy(w => w.Length > 3 ? null : "short").Select(g => g.Key ?? "-")),
        Items(Digits.GroupBy(n => new { Even = n % 2 == 0 }).Select(g => g.Key)));

    public static string Conversions()
    {
        var lookup = Words.ToLookup(w => w.Length);
        return Show(
            Items(lookup[4]), Items(lookup[9]), lookup.Count, Items(Words.ToDictionary(w => w, w => w.Length).Take(2)),
            Try(() => Words.ToDictionary(w => w.Length)), Items(Digits.ToHashSet()));
    }

    public static string Generators() => Show(
        Items(Enumerable.Range(-1, 3)), Items(Enumerable.Repeat("x", 2)), Enumerable.Empty<int>().Any(),
        Try(() => Enumerable.Range(0, -1)), Items(Digits.Zip(Words, (n, w) => w + n)));

    public static string WhereLetOrderBy() =>
        Items(from w in Words let n = w.Length where n > 3 orderby n descending, w select w + n);

    public static string SeveralSources() => Items(
        from a in Enumerable.Range(1, 3) from b in Enumerable.Range(a, 2) where a
            + b != 4 from c in "xy" select $"{a}{b}{c}");

    public static string Joins() => Show(
        Items(from n in Digits join w in Words on n equals w.Length select n + w),
        Items(
            from n in Digits.Take(3) join w in Words on n equals w.Length into found from f in found.DefaultIfEmpty("-") select n + f));

    public static string GroupsAndContinuations() => Show(
        Items(from w in Words group w.ToUpper() by w.Length into g where g.Count() < 3 orderby g.Key select g.First()),
        Items(from int n in new object[] { 1, 2 } select n * 2 into m select m + 1));

    class Maybe<T>
    {
        public T Value;
        public Maybe<R> Select<R>(Func<T, R> f) => new Maybe<R> { Value = f(Value) };
        public Maybe<T> Where(Func<T, bool> p) => p(Value) ? this : new Maybe<T>();
    }

    public static string QueryPattern() =>
        Show((from n in new Maybe<int> { Value = 4 } where n > 1 select n + "!").Value);
}
