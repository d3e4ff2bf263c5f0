//! The values and collections of `Microsoft.Modeling`, which .NET has no answer for.

use mvm_tests::eval_on_both_tiers;

const DECLARATIONS: &str = r#"
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;
using static Check;

class Point : CompoundValue { public int x; public string y; public Point(int x, string y) { this.x = x; this.y = y; } }
class Named : Point { public Named() : base(1, "a") { } public override string ToString() => "<" + base.ToString() + ">"; }
class Door { public int Width; public override bool Equals(object o) => true; public override int GetHashCode() => 0; }
"#;

#[track_caller]
fn assert_shows(statements: &str, expected: &str) {
    let check = include_str!("../../dotnet/cases/Check.cs").replace("using System", "// ");
    let source = format!(
        "{DECLARATIONS}{check} static class Case {{ public static string Run() {{ {statements} }} }}"
    );
    assert_eq!(eval_on_both_tiers(&source, "Case.Run()"), expected);
}

#[test]
fn sets_are_values_in_content_order() {
    assert_shows(
        r#"Set<int> a = new Set<int>(3, 1, 3, 2), b = new Set<int>(new List<int> { 2, 9 });
        return Show(a, a.Add(0), a.Add(1) == a, a.Remove(2), a.Remove(7), a + b, a * b, a * b < a, a <= a, a < a, b >= a,
            a == new Set<int>(1).Add(3).Add(2), a.GetHashCode() == (a + a).GetHashCode(), new Set<string>("b", null, "a"),
            new Set<Set<int>>(b, a, b).Count, a.Select(n => n / 2), a.Where(n => n > 1), Do(() => ((ICollection<int>)a).Add(1)));"#,
        r#"{1,2,3} | {0,1,2,3} | True | {1,3} | {1,2,3} | {1,2,3,9} | {2} | True | True | False | False | True | True | {null,"a","b"} | 2 | {0,1} | {2,3} | NotSupportedException"#,
    );
}

#[test]
fn long_sets_and_maps_agree_with_a_hash_set() {
    assert_shows(
        r#"var set = new Set<string>(); var map = new Map<long, int>(); var plain = new HashSet<int>(); var random = new Random(1);
        for (int i = 0; i < 600; i++)
        {
            int n = random.Next(-30, 30);
            if (set.Contains("k" + n) != plain.Contains(n) || map.ContainsKey(n) != plain.Contains(n)) return "differs at " + i;
            if (plain.Add(n)) { set = set.Add("k" + n); map = map.Add(n, n); }
            else { plain.Remove(n); set = set.Remove("k" + n); map = map.Remove(n); }
        }
        return Show(set == new Set<string>(plain.Select(n => "k" + n)), map.Values.SequenceEqual(plain.Order()), set.Count > 8);"#,
        "True | True | True",
    );
}

#[test]
fn collections_compare_objects_by_identity() {
    assert_shows(
        "Door a = new Door(), b = new Door(); var set = new Set<Door>(a, b, a); a.Width = 5;
        return Show(set.Count, set.Contains(a), set.Contains(new Door()), set == new Set<Door>(b, a), set.Remove(b) == new Set<Door>(a),
            new Sequence<Door>(a).IndexOf(b), new Map<Door, int>().Add(a, 1).Add(b, 2)[b]);",
        "2 | True | False | True | True | -1 | 2",
    );
}

#[test]
fn sequences_return_new_values() {
    assert_shows(
        "var s = new Sequence<int>(1, 2, 1);
        return Show(s.Add(4), s.Insert(0, 9), s.Update(1, 7), s.Remove(1), s.Remove(8), s.RemoveAt(2), s + s.SubSeq(2), s.SubSeq(0, 2).Revert(),
            s.InsertRange(1, new[] { 5, 6 }), s.IndexOf(1, 1), s.LastIndexOf(1), s.LastIndexOf(1, 1), Try(() => s[3]), Try(() => s.SubSeq(2, 2)),
            from n in s orderby n select n * 2, s.GroupBy(n => n)[0].Count, s);",
        "[1,2,1,4] | [9,1,2,1] | [1,7,1] | [2,1] | [1,2,1] | [1,2] | [1,2,1,1] | [2,1] | [1,5,6,2,1] | 2 | 2 | 0 | ArgumentOutOfRangeException | ArgumentOutOfRangeException | [2,2,4] | 2 | [1,2,1]",
    );
}

#[test]
fn a_group_serves_as_its_collection() {
    assert_shows(
        "var groups = new Sequence<int>(1, 2, 3, 5).GroupBy(n => n % 2); var odd = groups[0]; Sequence<int> plain = odd;
        var low = new Set<int>(1, 2, 7).GroupBy(n => n < 5).Single(g => g.Key);
        return Show(odd.Key, odd, plain, odd[1], odd.Add(7).Revert(), odd + groups[1], odd.Where(n => n > 1), odd == plain,
            odd == groups[1], odd != null, low.Union(new Set<int>(0)), low <= new Set<int>(1, 2, 3));",
        "1 | [1,3,5] | [1,3,5] | 3 | [7,5,3,1] | [1,3,5,2] | [3,5] | True | False | True | {0,1,2} | True",
    );
}

#[test]
fn maps_refuse_a_present_key() {
    assert_shows(
        r#"var m = new Map<string, int>().Add("b", 2).Add("a", 1);
        return Show(m, Message(() => m.Add("a", 5)), Try(() => m["z"]), m.Override("a", 5), m.Override(new Map<string, int>().Add("b", 0).Add("c", 3)),
            m.Remove("a"), m.Keys.Contains("a"), Items(m.Values), m.TryGetValue("b", out int v), v, m.Where(p => p.Value > 1), new Map<string, int>(m.Reverse()) == m);"#,
        r#"{"a"->1,"b"->2} | key already defined in map | KeyNotFoundException | {"a"->5,"b"->2} | {"a"->1,"b"->0,"c"->3} | {"b"->2} | True | [1,2] | True | 2 | {"b"->2} | True"#,
    );
}

#[test]
fn containers_update_in_place_and_may_change_in_a_loop() {
    assert_shows(
        "var set = new SetContainer<int> { 2, 1 }; var alias = set; Set<int> before = set.ToSet();
        foreach (int n in set) alias.Add(n + 10);
        set.RemoveRange(new[] { 1, 7 });
        var sequence = new SequenceContainer<char> { 'a', 'b' }; sequence[0] = 'z'; sequence.Transform(s => s.Revert());
        var map = new MapContainer<int, bool> { { 1, true } }; map[1] = false; map[2] = true;
        return Show(before, set.ToSet(), set.Remove(2), set.Remove(2), sequence, map, map.Remove(3), Do(() => map.Add(1, true)), set == new SetContainer<int>(set.ToSet()));",
        "{1,2} | {2,11,12} | True | False | ['b','z'] | {1->False,2->True} | False | InvalidOperationException | False",
    );
}

#[test]
fn compound_values_compare_and_print_by_content() {
    assert_shows(
        r#"Point p = new Point(1, "a"), none = null;
        return Show(p, p == new Point(1, Id("") + "a"), p.Equals(new Point(2, "a")), p == new Named(), none == null, p != none,
            new Named(), new HashSet<Point> { p, new Point(1, "a") }.Count, Microsoft.Protocols.TestTools.RequirementId.Make("MS-X", 7, "text"));"#,
        r#"Point(x=1,y="a") | True | False | False | True | True | <Named(x=1,y="a")> | 1 | MS-X_R7"#,
    );
}
