//! Holds the rows that `Combination` chooses against its goals.

use std::collections::BTreeSet;

use mvm_tests::{model, ok};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{csharp, graph_of, runs};

type Row = Vec<i64>;

fn rows_of(runs: &BTreeSet<String>, action: &str) -> Vec<Row> {
    let arguments =
        runs.iter().filter_map(|run| run.strip_prefix(action)?.strip_prefix('(')?.strip_suffix(')'));
    arguments.map(|arguments| arguments.split(',').map(|value| value.parse().unwrap()).collect()).collect()
}

fn parameters(count: usize, ty: &str) -> String {
    (0..count).map(|at| format!("{ty}p{at}")).collect::<Vec<_>>().join(", ")
}

/// Each choice of `strength` places with their values.
fn tuples(rows: &[Row], strength: usize) -> BTreeSet<Vec<(usize, i64)>> {
    let mut tuples = BTreeSet::new();
    for row in rows {
        let mut partial = vec![Vec::new()];
        for (at, &value) in row.iter().enumerate() {
            let longer = partial
                .iter()
                .filter(|tuple| tuple.len() < strength)
                .map(|tuple| [&tuple[..], &[(at, value)]].concat());
            partial.extend(longer.collect::<Vec<_>>());
        }
        tuples.extend(partial.into_iter().filter(|tuple| tuple.len() == strength));
    }
    tuples
}

/// A parameter with a value.
type Fact = (usize, i64);

#[derive(Debug)]
struct Problem {
    sizes: Vec<i64>,
    strength: usize,
    forbidden: Vec<(Fact, Fact)>,
    isolated: Vec<Fact>,
    seed: (Fact, Fact),
    /// The first parameter is covered only as odd or even.
    by_parity: bool,
}

fn problem() -> impl Strategy<Value = Problem> {
    let fact = || (0..4usize, 0..3i64);
    (
        vec(2..5i64, 4..6),
        1..4usize,
        vec((fact(), fact()), 0..3),
        vec(fact(), 0..3),
        (fact(), fact()),
        any::<bool>(),
    )
        .prop_map(|(sizes, strength, forbidden, isolated, seed, by_parity)| Problem {
            sizes,
            strength,
            forbidden,
            isolated,
            seed,
            by_parity,
        })
}

impl Problem {
    fn rule(&self, name: &str) -> String {
        let is = |&(at, value): &Fact| format!("p{at} == {value}");
        let bounds = self
            .sizes
            .iter()
            .enumerate()
            .map(|(at, size)| format!("Condition.IsTrue(p{at} >= 0 & p{at} < {size});"));
        let forbidden =
            self.forbidden.iter().map(|(a, b)| format!("Condition.IsFalse({} & {});", is(a), is(b)));
        let isolated = self.isolated.iter().map(|fact| format!("Combination.Isolated({});", is(fact)));
        format!(
            "[Rule] static void {name}({}) {{ {} Combination.Seeded({}, {}); Combination.NWise({}, {}); }}",
            parameters(self.sizes.len(), "int "),
            bounds.chain(forbidden).chain(isolated).collect::<String>(),
            is(&self.seed.0),
            is(&self.seed.1),
            self.strength,
            parameters(self.sizes.len(), "").replacen("p0", if self.by_parity { "p0 % 2" } else { "p0" }, 1),
        )
    }

    fn check(&self, rows: &[Row]) {
        let has = |row: &Row, &(at, value): &Fact| row[at] == value;
        let mut feasible = vec![Vec::new()];
        for &size in &self.sizes {
            feasible = feasible
                .iter()
                .flat_map(|row| (0..size).map(move |value| [&row[..], &[value]].concat()))
                .collect();
        }
        feasible.retain(|row| !self.forbidden.iter().any(|(a, b)| has(row, a) && has(row, b)));
        assert!(rows.iter().all(|row| feasible.contains(row)), "{self:?}");

        let isolations = |row: &Row| self.isolated.iter().filter(|fact| has(row, fact)).count();
        for fact in &self.isolated {
            let is_possible = feasible.iter().any(|row| has(row, fact) && isolations(row) == 1);
            assert_eq!(
                rows.iter().filter(|row| has(row, fact)).count(),
                usize::from(is_possible),
                "{self:?}"
            );
        }
        let ordinary =
            |rows: &[Row]| rows.iter().filter(|row| isolations(row) == 0).cloned().collect::<Vec<_>>();
        let is_seeded =
            |rows: &[Row]| ordinary(rows).iter().any(|row| has(row, &self.seed.0) && has(row, &self.seed.1));
        assert_eq!(is_seeded(rows), is_seeded(&feasible), "{self:?}");
        let covered = |rows: &[Row]| {
            let mut rows = ordinary(rows);
            rows.iter_mut().filter(|_| self.by_parity).for_each(|row| row[0] %= 2);
            tuples(&rows, self.strength)
        };
        assert_eq!(covered(rows), covered(&feasible), "{self:?}");
        assert!(
            rows.len() <= 2 * self.sizes.iter().max().unwrap().pow(self.strength as u32) as usize + 4,
            "{self:?}"
        );
    }
}

#[test]
fn random_goals_are_met_under_constraints() {
    let problems = super::samples(problem(), 60);
    let named = || problems.iter().enumerate().map(|(n, problem)| (format!("F{n}"), problem));
    let members: String = named().map(|(name, problem)| problem.rule(&name)).collect();
    let config: String = named()
        .map(|(name, problem)| format!("void S.{name}({})\n", parameters(problem.sizes.len(), "int ")))
        .collect();
    let model = model(&csharp(&members), &super::cord(&config, "(_; _) || Model"));
    let runs = super::runs(&ok(ok(model.machine("Main")).graph()));
    named().for_each(|(name, problem)| problem.check(&rows_of(&runs, &name)));
}

/// The rows of an action with `count` parameters of five values each.
fn wide_rows(count: usize, body: &str, switches: &str) -> Vec<Row> {
    let domains: String = (0..count).map(|at| format!("Condition.In(p{at}, 0, 1, 2, 3, 4);")).collect();
    let declared = parameters(count, "int ");
    let members = format!(
        "static string log; [Rule] static void F({declared}) {{ {domains} {} }}",
        body.replace("ALL", &parameters(count, ""))
    );
    rows_of(
        &super::runs(&graph_of(&members, &format!("void S.F({declared})\n{switches}"), "F || Model")),
        "F",
    )
}

#[test]
fn twenty_parameters_do_not_enumerate_their_product() {
    let logging = r#"log = string.Join(",", new[] { ALL });"#;
    for (body, switches) in [
        ("Combination.Pairwise(ALL);".to_owned(), ""),
        (format!("Combination.Pairwise(ALL); Combination.Expand(ALL); {logging}"), ""),
        (format!("Combination.Pairwise(ALL); {logging}"), ""),
        (String::new(), "switch DefaultParameterExpansion = \"Pairwise\""),
    ] {
        let rows = wide_rows(20, &body, switches);
        assert_eq!(tuples(&rows, 2).len(), 190 * 25, "{body}");
        assert!(rows.len() < 80, "{} rows for {body}", rows.len());
    }
}

#[test]
fn an_isolation_on_each_of_twenty_parameters_adds_one_row_each() {
    let isolations: String = (0..20).map(|at| format!("Combination.Isolated(p{at} == 4);")).collect();
    assert_eq!(wide_rows(20, &(isolations + "Combination.NWise(1, ALL);"), "").len(), 20 + 4);
}

#[test]
fn each_path_gets_a_row_unless_it_comes_after_the_expansion() {
    let branch = r#"if (p0 == 1 && p1 == 3) log = "rare";"#;
    assert!(wide_rows(2, &format!("Combination.NWise(1, ALL); {branch}"), "").contains(&vec![1, 3]));
    assert_eq!(
        wide_rows(2, &format!("Combination.NWise(1, ALL); Combination.Expand(ALL); {branch}"), "").len(),
        5
    );
    assert_eq!(wide_rows(2, branch, "switch DefaultParameterExpansion = \"Coverage\"").len(), 3);
}

#[test]
fn goals_see_only_the_values_that_a_scenario_allows() {
    let members = "[Rule] static void F(int a, int b) { Condition.In(b, 5, 6); Combination.Isolated(a == 9); Combination.Pairwise(a, b); }";
    super::assert_runs(members, "void S.F(int a, int b)", "F(1, _) || Model", &["F(1,5)", "F(1,6)"]);
}

#[test]
fn a_let_expands_its_variables_together() {
    let behavior = "let int x, int y, int z where {. Condition.In(x, 0, 1); Condition.In(y, 0, 1); Condition.In(z, 0, 1);
        Combination.Pairwise(x, y, z); Combination.Expand(x, y, z); .} in F(x, y, z)";
    let rows = rows_of(&super::runs(&graph_of("", "void S.F(int a, int b, int c)", behavior)), "F");
    assert_eq!((rows.len(), tuples(&rows, 2).len()), (4, 12));
}

#[test]
fn rows_chosen_at_the_first_branch_need_not_take_every_path() {
    let rows = |point: &str| {
        let members = format!(
            "static int n; [Rule(DefaultParameterExpansionPoint = ParameterExpansionPoint.{point})]
             static void F(bool a, bool b, bool c) {{ Combination.NWise(1, a, b, c); if (a) n++; if (b) n++; if (c) n++; }}"
        );
        runs(&graph_of(&members, "void S.F(bool a, bool b, bool c)", "F || Model")).len()
    };
    assert_eq!(rows("OnExit"), 8);
    assert!((2..=4).contains(&rows("OnBranch")));
}

#[test]
fn among_many_paths_a_row_goes_down_each_that_allows_it() {
    let members = "public struct Bits { public bool A, B, C, D, E, F; }
        [Rule] static bool F(Bits it, int spare) {
            Condition.In(spare, 1, 2, 3);
            Combination.Pairwise(it.A, it.B, spare);
            int n = (it.A ? 1 : 0) + (it.B ? 1 : 0) + (it.C ? 1 : 0) + (it.D ? 1 : 0) + (it.E ? 1 : 0) + (it.F ? 1 : 0);
            return Choice.Some<bool>() ? n >= 0 : false;
        }";
    let graph = graph_of(members, "bool S.F(M.Bits it, int spare)", "F || Model");
    let returns = |state| graph.steps_from(state).len();
    let mut returns_by_call = std::collections::BTreeMap::<_, usize>::new();
    for call in graph.steps_from(graph.initial()[0]) {
        *returns_by_call.entry(&graph.label(call.label).text).or_default() += returns(call.target);
    }
    assert_eq!(Vec::from_iter(returns_by_call.into_values()), [2; 64]);
}

#[test]
fn the_goals_of_a_let_or_a_precondition_leave_its_other_variables_open() {
    let members = "[Rule] static int F(bool a, bool b) => 7; [Rule] static void G(int n) { }";
    for goals in
        ["where {. Combination.Interaction(a & b); .} in", "in {. Combination.Interaction(a & b); .} :"]
    {
        let behavior = format!("Model || let bool a, bool b, int n {goals} F(a, b)/n; G(n)");
        let found = runs(&graph_of(members, "int S.F(bool a, bool b)\n void S.G(int n)", &behavior));
        assert!(found.len() == 2 && found.contains("F(True,True)/7; G(7)"), "{found:?}");
    }
}
