using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using static Check;

public static class Times
{
    static DateTime Leap => new DateTime(2024, 2, 29, 13, 5, 9, 42);

    static string Each(IFormattable value, params string[] formats) =>
        Show(formats.Select(f => Try(() => value.ToString(f, null))).ToArray());

    public static string DateParts() => Show(
        Leap.Year, Leap.Month, Leap.Day, Leap.Hour, Leap.Minute, Leap.Second, Leap.Millisecond, Leap.DayOfWeek,
        Leap.DayOfYear, Leap.Ticks, Leap.Date, Leap.TimeOfDay, Leap.Kind, default(DateTime), DateTime.MaxValue.Ticks,
        DateTime.UnixEpoch.Kind);

    public static string DateArithmetic() => Show(
        Leap.AddDays(1), Leap.AddYears(1), Leap.AddMonths(-14), Leap.AddHours(-13.5), Leap.AddSeconds(0.25).Millisecond,
        Leap - new DateTime(2023, 12, 31), Leap + TimeSpan.FromDays(366), Leap.Subtract(TimeSpan.FromMinutes(6)),
        new DateTime(2023, 1, 31).AddMonths(1));

    public static string DateFaults() => Show(
        Try(() => new DateTime(2023, 2, 29)), Try(() => new DateTime(0, 1, 1)),
        Try(() => new DateTime(2000, 1, 1, 24, 0, 0)), Try(() => DateTime.MaxValue.AddDays(1)),
        Try(() => DateTime.MinValue.AddTicks(-1)), Try(() => Leap.AddYears(-2024)), Try(() => Leap.AddDays(1e300)),
        DateTime.IsLeapYear(1900), DateTime.DaysInMonth(2000, 2));

    public static string FarDates() =>
        Show(DateTime.MaxValue, new DateTime(9295, 4, 17).AddMonths(1), DateTime.MinValue.AddDays(59));

    public static string DateOrder()
    {
        DateTime? none = null;
        return Show(
            Leap < Leap.AddTicks(1), Leap == DateTime.SpecifyKind(Leap, DateTimeKind.Utc), Leap.CompareTo(default),
            Leap.Equals((object)Leap), none < Leap, new[] { Leap, DateTime.MinValue }.Min(),
            new HashSet<DateTime> { Leap, Leap }.Count, DateTime.Now > Leap);
    }

    public static string StandardDateFormats() =>
        Each(Leap, "d", "D", "f", "F", "g", "G", "M", "o", "r", "s", "t", "T", "u", "Y", "Q");

    public static string CustomDateFormats() => Each(
        Leap, "yyyy-MM-dd HH:mm:ss.fff", "yy/M/d h:m:s tt", "ddd dddd MMM MMMM", "ss.FFFF", "ss.F", "'at' H\\h", "%d",
        "yyyyMMdd") + $" {Leap:HH:mm} {DateTime.UnixEpoch:o}";

    public static string DateParsing() => Show(
        DateTime.Parse("2024-02-29"), DateTime.Parse("2024-02-29T13:05:09.042") == Leap,
        DateTime.Parse("2/29/2024 1:05 PM"), DateTime.Parse("29 Feb 2024 13:05"),
        DateTime.Parse("2024-01-01T00:30:00+01:00"),
        DateTime.ParseExact("20240229", "yyyyMMdd", CultureInfo.InvariantCulture),
        DateTime.TryParse("2023-02-29", out _), Try(() => DateTime.Parse("soon")));

    public static string SpanParts()
    {
        var t = new TimeSpan(1, 2, 3, 4, 5);
        return Show(
            t, t.Days, t.Hours, t.Minutes, t.Seconds, t.Milliseconds, t.TotalHours, t.TotalMilliseconds, (-t).Hours, -t,
            new TimeSpan(25, 61, 0), TimeSpan.Zero, TimeSpan.MinValue, TimeSpan.TicksPerSecond);
    }

    public static string SpanArithmetic()
    {
        var t = TimeSpan.FromMinutes(90);
        t += TimeSpan.FromSeconds(1.5);
        return Show(
            t, t * 2, t / 4, t / TimeSpan.FromHours(1), (TimeSpan.Zero - t).Duration(), t > TimeSpan.FromHours(1),
            TimeSpan.FromMilliseconds(1500), TimeSpan.FromDays(0.5), Try(() => TimeSpan.MaxValue + t),
            Try(() => TimeSpan.FromDays(1e20)));
    }

    public static string SpanText() => Show(
        Each(new TimeSpan(1, 2, 3, 4, 50), "c", "g", "G", @"hh\:mm", @"d'd 'h'h'", "hh:mm", @"s\.ff"),
        TimeSpan.Parse("1:02"), TimeSpan.Parse("-1.02:03:04.5"), TimeSpan.Parse("3"), TimeSpan.TryParse("0:61", out _),
        Try(() => TimeSpan.Parse("x")));

    const string Text = "00112233-4455-6677-8899-aabbccddeeff";

    public static string GuidText() => Show(
        new Guid(Text), Each(Guid.Parse(Text.ToUpper()), "N", "B", "P", "Q"), Guid.Empty,
        Guid.TryParse("{" + Text + "}", out var g), g == new Guid(Text), Try(() => Guid.Parse("123")));

    public static string GuidValues()
    {
        var g = new Guid(Text);
        return Show(
            Items(g.ToByteArray()), new Guid(g.ToByteArray()) == g, new Guid(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11),
            g.CompareTo(Guid.Empty), default(Guid) == Guid.Empty, Guid.NewGuid() != Guid.NewGuid(),
            Guid.NewGuid().ToString()[14], Try(() => new Guid(new byte[3])));
    }
}
