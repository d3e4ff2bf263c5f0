//! What code can tell apart stays apart in a state, and what it cannot is one state.

use super::state::{assert_fails, assert_holds, assert_states, diagnostics};

const SUBSETS: u64 = 8;
const ARRANGEMENTS: u64 = 1 + 3 + 6 + 6;

#[test]
fn records_are_values_in_modeling_collections() {
    let toggle = |item: &str| format!("var m = {item}; all = all.Contains(m) ? all.Remove(m) : all.Add(m);");
    for (types, item) in [
        ("record M(int A);", "new M(x)"),
        ("record M(int A, string B);", r#"new M(0, "b" + x) with { A = x }"#),
        ("record struct M(int A);", "new M(x)"),
        ("record M { public int A { get; set; } }", "new M { A = x }"),
        (
            "abstract record M; record Ping(int A) : M; record Pong(int A) : M;",
            "x < 2 ? (M)new Ping(x) : new Pong(0)",
        ),
        ("record M(Set<int> A, M Next);", "new M(new Set<int>(x), new M(null, null))"),
        ("record M(int A, List<int> B); static List<int> shared = new();", "new M(x, shared)"),
    ] {
        assert_states(&format!("{types} static Set<M> all = new();"), &toggle(item), SUBSETS);
    }
    assert_states(
        "record Key(int A); static MapContainer<Key, int> map = new();",
        "if (map.ContainsKey(new Key(x))) map.Remove(new Key(x)); else map[new Key(x)] = 1;",
        SUBSETS,
    );
}

#[test]
fn equal_records_are_one_state_whether_or_not_they_are_one_object() {
    assert_states("record R(int A); static R a = new(0), b = new(0);", "b = x == 0 ? a : a with { };", 1);
}

#[test]
fn a_mutable_record_keeps_its_aliases() {
    let members = "record R { public int A { get; set; } public R Next; } static R a = new(), b = new();";
    assert_fails(members, "if (x == 0) b = a; if (x == 1) a.A = 1; Check(b.A == 0);", 2);
    assert_holds(members, "if (x == 0) b = a with { }; if (x == 1) a.A = 1; Check(x != 1 || b != null);");
    assert_holds(members, "a.Next = a; b.Next = b; Check(new Set<R>(a, b).Count == 1);");
    assert_fails(members, "Choice.Some(a, b).A = 1; Check(a.A + b.A < 2);", 2);
}

#[test]
fn a_record_may_refer_to_itself_from_its_constructor() {
    let knot = "record Knot { public Knot Self { get; } public int A { get; init; } public Knot() { Self = this; } }";
    assert_states(&format!("{knot} static Knot knot = new();"), "knot = new Knot { A = x };", 3);
    let plain =
        "record B(int N); record R : B { public int A { get; init; } public R() : base(1) { A = 2; } }";
    assert_states(&format!("{plain} static R a = new(), b = new();"), "b = x == 0 ? a : new R();", 1);
}

#[test]
fn references_that_code_compares_stay_apart() {
    for (ty, make) in [
        ("object", "7"),
        ("IComparable", "'c'"),
        ("R", "new R(1)"),
        ("Action", "new Action(Console.WriteLine)"),
        ("object", r#""k" + one"#),
    ] {
        let members = format!("record R(int A); static int one = 1; static {ty} a, b;");
        for same in [
            "ReferenceEquals(a, b)",
            "(object)a == (object)b",
            "new Func<object, object, bool>(ReferenceEquals)(a, b)",
        ] {
            assert_holds(
                &members,
                &format!("if (x == 0) {{ a = {make}; b = {make}; }} else Check(a is null || !({same}));"),
            );
            assert_fails(
                &members,
                &format!("if (x == 0) a = b = {make}; else Check(a is null || !({same}));"),
                2,
            );
        }
    }
    assert_holds(
        "static object a;",
        r#"if (x == 0) a = "text"; else Check(a == null || a == (object)"text");"#,
    );
}

#[test]
fn a_modeling_value_has_no_identity_but_its_content() {
    assert_holds(
        "static object a = new Set<int>(1);",
        "Check(a == (object)new Set<int>(1) && ReferenceEquals(new Set<int>(x), new Set<int>(x)));",
    );
}

#[test]
fn numbers_compare_as_equals_does() {
    for (ty, a, b, other) in [
        ("decimal", "1.50m", "1.5m", "15m"),
        ("double", "0.0", "-0.0", "double.NaN"),
        ("double", "double.NaN", "BitConverter.Int64BitsToDouble(-1)", "0.0"),
        ("float", "-0f", "0f", "1f"),
        ("DateTime", "new DateTime(9, DateTimeKind.Utc)", "new DateTime(9)", "new DateTime(8)"),
    ] {
        let members = format!(
            "class C : CompoundValue {{ public {ty} V; }} record R({ty} V); struct S {{ public int N; public {ty} V; }}
            static {ty} a = {a}, b = {b}, other = {other};
            static class Kept<T> {{ public static Sequence<T> Left, Right; }}
            static void Same<T>(Func<{ty}, T> wrap) {{
                Check(new Set<T>(wrap(a), wrap(other), wrap(b)).Count == 2);
                Check(new Map<T, int>().Add(wrap(a), 1).ContainsKey(wrap(b)));
                Check(new Map<int, T>().Add(1, wrap(a)) == new Map<int, T>().Add(1, wrap(b)));
                Check(Kept<T>.Left == Kept<T>.Right && Kept<T>.Left?.GetHashCode() == Kept<T>.Right?.GetHashCode());
                Kept<T>.Left = new Sequence<T>(wrap(a));
                Kept<T>.Right = new Sequence<T>(wrap(b));
            }}"
        );
        let step = format!(
            "Same(v => v); Same(v => ({ty}?)v); Same(v => (object)v); Same(v => (1, v)); Same(v => new S {{ V = v }});
            Same(v => new C {{ V = v }}); Same(v => new R(v)); Same(v => new Set<{ty}>(v));"
        );
        assert_states(&members, &step, 2);
    }
    assert_holds(
        "static Set<decimal> many = new Set<decimal>(Enumerable.Range(-9, 30).Select(n => n * 0.5m));",
        "Check(many.Contains(x) && many.Contains(-2.000m) && many.First() == -4.5m && many.Last() == 10);",
    );
}

#[test]
fn equal_numbers_that_print_differently_are_two_states() {
    let members = "static Set<decimal> set = new Set<decimal>(1m);";
    assert_states(members, "set = new Set<decimal>(x == 0 ? 1m : 1.0m);", 2);
    assert_fails(members, r#"Check(set.First().ToString() == "1"); set = new Set<decimal>(1.0m);"#, 2);
}

#[test]
fn order_is_kept_on_every_way_to_it() {
    let members = "static HashSet<int> set = new(); static int Head(IEnumerable<int> items) => items.First();
        interface ISource<out T> { T Get(); }
        sealed class Source : ISource<HashSet<int>> { public HashSet<int> Get() => set; }
        static HashSet<int> Own() => set;";
    for first in [
        "new[] { set }.Select(Head).First()",
        "((IEnumerable<IEnumerable<int>>)new List<HashSet<int>> { set }).First().First()",
        "((IEnumerable<IEnumerable<int>>)(object)new List<HashSet<int>> { set }).First().First()",
        "new List<HashSet<int>> { set }.SelectMany(items => items).First()",
        "((IEnumerable<int>[])new[] { set })[0].First()",
        "((ISource<IEnumerable<int>>)new Source()).Get().First()",
        "new Func<IEnumerable<int>>(Own)().First()",
        "((Func<HashSet<int>, int>)new Func<IEnumerable<int>, int>(Head))(set)",
    ] {
        assert_fails(members, &format!("set.Add(x); Check(!set.Contains(0) || {first} == 0);"), 2);
    }
}

#[test]
fn remove_where_sees_order_only_through_a_predicate_that_can_tell() {
    let members =
        "static HashSet<int> set = new(); static List<int> log = new(); static Set<int> banned = new(5);";
    for sweep in [
        "int calls = 0; copy.RemoveWhere(item => calls++ == 0);",
        "copy.RemoveWhere(item => copy.Count == 2);",
        "copy.RemoveWhere(item => copy.Contains(1 - item));",
        "copy.RemoveWhere(item => { log.Add(item); return log.Count == 1; }); log.Clear();",
        "try { copy.RemoveWhere(item => 1 / (1 - item) > 0); } catch (DivideByZeroException) { }",
    ] {
        let step = format!(
            "set.Add(x % 2); var copy = new HashSet<int>(set);
            if (set.Count == 2) {{ {sweep} Check(!copy.Contains(0)); }}"
        );
        assert_fails(members, &step, 2);
    }
    assert_states(
        members,
        "set.Add(x); set.RemoveWhere(item => item > x + 2 || banned.Contains(item));",
        SUBSETS,
    );
}

#[test]
fn order_is_dropped_where_no_loop_can_get_at_the_set() {
    assert_states(
        "static List<HashSet<int>> groups = new() { new() }; static int[] other = { 1 };",
        "groups[0].Add(x); Check(groups.Any(group => group.Contains(x)) && other.Sum() == 1);",
        SUBSETS,
    );
    assert_states(
        "static ICollection<int> set = new HashSet<int>();",
        "if (!set.Remove(x)) set.Add(x);",
        SUBSETS,
    );
}

#[test]
fn a_note_names_the_field_and_the_loop_that_multiply_states() {
    let (members, step) =
        ("static HashSet<int> seen = new();", "seen.Add(x);\nforeach (int item in seen) { }");
    assert_states(members, step, ARRANGEMENTS);
    let text = diagnostics(members, step);
    assert!(text.starts_with("note: each order of insertion into `Model.seen`"), "{text}");
    assert!(text.contains("Model.cs:3:"), "{text}");
    assert_eq!(diagnostics("static HashSet<int> seen = new() { 1, 2 };", "Check(seen.Sum() == 3);"), "");
}

#[test]
fn unordered_tables_do_not_split_by_insertion() {
    let boxes = "class Box { public int N; } static Box[] boxes = { new(), new(), new() };";
    for (types, ty, key) in [
        ("record struct K(int A, string B);", "K", "new K(x, null)"),
        ("record K(string A); record L(int B) : K(\"\");", "K", "new L(x)"),
        ("record K { public int A; }", "K", "new K { A = x }"),
        ("", "Tuple<int, int>", "Tuple.Create(0, x)"),
        ("", "object", "x"),
        (boxes, "Box", "boxes[x]"),
        (boxes, "(Box, int)", "(boxes[x], 1)"),
    ] {
        let set = format!("{types} static HashSet<{ty}> set = new();");
        assert_states(&set, &format!("if (!set.Remove({key})) set.Add({key});"), SUBSETS);
        let map = format!("{types} static Dictionary<{ty}, int> map = new();");
        assert_states(&map, &format!("if (!map.Remove({key})) map[{key}] = x;"), SUBSETS);
    }
}

#[test]
fn a_key_that_has_changed_is_lost_as_on_dotnet() {
    let class = "class K { public int A; public override bool Equals(object o) => o is K k && k.A == A;
        public override int GetHashCode() => A; }";
    for key in [class, "record K { public int A; }"] {
        for others in [0, 20] {
            assert_states(
                &format!(
                    "{key} static K key = new();
                    static HashSet<K> set = new(Enumerable.Range(9, {others}).Select(n => new K {{ A = n }})) {{ key }};"
                ),
                "for (int i = 0; i < 12; i++) Check(set.Contains(key) == (key.A == 0)); key.A = x;",
                3,
            );
        }
    }
    assert_holds(
        "class K { public override bool Equals(object o) => true; } static HashSet<K> set = new() { new K() };",
        "Check(!set.Contains(new K()));",
    );
}

#[test]
fn a_kept_enumerator_notices_a_change_in_an_earlier_step() {
    for (ty, add) in [
        ("List", "Add"),
        ("Queue", "Enqueue"),
        ("Stack", "Push"),
        ("LinkedList", "AddLast"),
        ("HashSet", "Add"),
    ] {
        for source in ["items", "items.Where(item => item > 0)"] {
            let members =
                format!("static {ty}<int> items = new(new[] {{ 1, 2 }}); static IEnumerator<int> cursor;");
            let start = format!("if (x == 0) {{ cursor = {source}.GetEnumerator(); cursor.MoveNext(); }}");
            let change = format!("if (x == 1 && items.Count == 2) items.{add}(3);");
            assert_fails(&members, &format!("{start} {change} if (x == 2) cursor?.MoveNext();"), 3);
            let renewed = format!(
                "{change} if (x < 2) {{ x = 0; {start} }} else if (cursor?.MoveNext() == false) cursor = null;"
            );
            assert_holds(&members, &renewed);
        }
    }
}

#[test]
fn an_equals_that_a_modeling_collection_ignores_is_a_warning() {
    let class = "class K { public override bool Equals(object o) => true; }";
    for (members, step, how) in [
        (class, "new Set<K>().Contains(new K());", "`Model.K` by identity"),
        (class, "new MapContainer<(K, int), int>().ContainsKey((new K(), 1));", "`Model.K` by identity"),
        ("", "new Sequence<Tuple<int>>().Contains(Tuple.Create(1));", "by identity"),
        (
            "record K(int A) { public virtual bool Equals(K o) => true; }",
            "new Set<K>(new K(1));",
            "by all its fields",
        ),
    ] {
        let text = diagnostics(members, step);
        assert!(text.starts_with("warning:") && text.contains(how) && text.contains("Model.cs:2:"), "{text}");
    }
    assert_eq!(diagnostics(class, "new Sequence<K>().Add(new K()); new List<K>().Contains(null);"), "");
}
