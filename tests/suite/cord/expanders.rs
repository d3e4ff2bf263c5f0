//! The expanders that follow a plan must find what the general one finds.

use mvm::explore::{Keep, Options, Packing};
use mvm_tests::{model, ok};

const STATE: &str = r#"
    public struct Pair { public int A; public bool B; }
    public static int total; static readonly int Most = 3; static readonly int[] Ids = { 4, 2, 3 };
    static SetContainer<int> users = new SetContainer<int>(); static List<string> log = new List<string>();
    static IEnumerable<int> Users() => users.Reverse().Concat(users);
    static IEnumerable<Pair> Pairs => users.Select(u => new Pair { A = u, B = u > total });
    static IEnumerable<int> Counted() { total = 1; return users; }
    [Rule] static void Join(int u) { Condition.In(u, Ids); Condition.IsFalse(users.Contains(u)); users.Add(u); }
    [Rule] static void Note(string s, bool b) { Condition.IsTrue(log.Count < 1 && (s == "x" || s == "y")); log.Add(s + b); }"#;

/// Each is the rest of a model: a rule `F`, the declaration of its action, and a behavior.
const CASES: [(&str, &str, &str); 11] = [
    (
        "void F(int k) { Condition.IsTrue(total < 4 && k > 0 && k <= Most); total += k; }",
        "void S.F(int k)",
        "Model",
    ),
    (
        "void F(int k) { Condition.IsTrue(k >= 0 && k < 40 && k + total < 4); total += k; }",
        "void S.F(int k)",
        "Model",
    ),
    (
        "void F(int k) { Condition.IsTrue(k > total && k < total + 3 && k < 6); total = k; }",
        "void S.F(int k)",
        "Model",
    ),
    (
        "void F(int k) { if (total == 0) Condition.In(k, 1); else Condition.In(k, 7, 8); total = k; }",
        "void S.F(int k)",
        "Model",
    ),
    (
        "void F(int u) { Condition.IsTrue(users.Contains(u)); users.Remove(u); total = u; }",
        "event void S.F(int u)",
        "Model",
    ),
    (
        r#"int F(bool b, [Domain("Users")] int u) => total = b ? u : 12 / (u - 4 + log.Count);"#,
        "int S.F(bool b, int u)",
        "Model",
    ),
    (
        r#"void F([Domain("Pairs")] Pair p) { total = p.B ? p.A : 0; }"#,
        "void S.F(M.Pair p)",
        "(Join | Note | F(M.Pair(A = {2, 3})))* || Model",
    ),
    (
        r#"void F([Domain("Users")] int u) { total = u; }"#,
        "void S.F(int u)",
        "(Join | Note | F({2, 3}) | F({3, 4}))* || Model",
    ),
    (
        r#"void F([Domain("Users")] int u) { total = u; }"#,
        "void S.F(int u)",
        "(let int u in F(u); F(u) | Join | Note)* || Model",
    ),
    (r#"void F([Domain("Counted")] int u) { Condition.IsTrue(u > 2); }"#, "void S.F(int u)", "Model"),
    ("void F() { total = users.Count; }", "void S.F()", "(F | Join | {. M.total = 0; .} : Note)* || Model"),
];

#[test]
fn counts_and_traces_do_not_depend_on_whether_the_graph_is_kept() {
    let invariants =
        ["[StateInvariant] static bool Holds => total < 3 || log.Count == 0 || users.Count < 3;", ""];
    for ((rule, action, behavior), invariant) in CASES.into_iter().zip(invariants.into_iter().cycle()) {
        let config = format!(
            "void S.Join(int u)\n void S.Note(string s, bool b)\n {action}\n switch ExplorationErrorBound = none"
        );
        let csharp = super::csharp(&format!("{STATE} [Rule] static {rule} {invariant}"));
        let machine = ok(model(&csharp, &super::cord(&config, behavior)).machine("Main"));
        let [fast, general] =
            [(Keep::Verdict, Packing::Audited), (Keep::Graph, Packing::Never)].map(|(keep, packing)| {
                let mut exploration = ok(machine.explore(&Options::default().with(|it| {
                    it.keep = keep;
                    it.packing = packing;
                    it.threads = Some(1);
                })));
                exploration.graph = None;
                exploration
            });
        assert!(general.counts.transitions > 200 && general.is_complete(), "{rule}: {:?}", general.counts);
        assert_eq!(fast, general, "{rule} in {behavior}");
    }
}
