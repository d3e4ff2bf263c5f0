//! Random model programs over many kinds of state, each finite.

use super::Dice;

/// A kind of state: its declarations, guards over it, and updates that keep it finite.
struct Part {
    declaration: &'static str,
    guards: &'static [&'static str],
    updates: &'static [&'static str],
}

const PARTS: [Part; 12] = [
    Part {
        declaration: "static int x; static bool flag;",
        guards: &["x != <n>", "flag", "!flag", "x < 2"],
        updates: &["x = (x + <n>) % 3;", "flag = !flag;", "x = -<n>;", "x = 4 / (x + <n>) % 3;"],
    },
    Part {
        declaration: "static long big = 5; static double real;",
        guards: &["big > 0", "real <= 0"],
        updates: &["big = (long)<n> << 40;", "big = long.MinValue + <n>;", "real = <n> - 0.5;"],
    },
    Part {
        declaration: "static readonly int[] cells = { 1, 0, 2 };",
        guards: &["cells[<n>] != 1", "cells.Sum() < 4"],
        updates: &[
            "cells[<n>] = <n>;",
            "cells[cells[<n>]] = 1;",
            "Array.Reverse(cells);",
            "Bump(ref cells[<n>]);",
        ],
    },
    Part {
        declaration: "static Pair[] pairs = new Pair[2];",
        guards: &["pairs[i % 2].A == 0"],
        updates: &[
            "pairs[i % 2].A = <n>;",
            "pairs[0] = pairs[1];",
            "pairs[1].Name = \"n\" + i % 2;",
            "pairs = pairs.Reverse().ToArray();",
        ],
    },
    Part {
        declaration: "static Set<int> set = new Set<int>(); static Sequence<int> sequence;",
        guards: &["!set.Contains(<n>)", "set.Count < 2", "sequence != null"],
        updates: &[
            "set = set.Add(<n>);",
            "set = set.Remove(<n>);",
            "sequence = new Sequence<int>(set);",
            "sequence = null;",
        ],
    },
    Part {
        declaration: "static readonly List<int> list = new List<int>();",
        guards: &["list.Count > 0", "!list.Contains(<n>)"],
        updates: &[
            "if (list.Count < 3) list.Add(<n>);",
            "if (list.Count > 0) list.RemoveAt(0);",
            "list.Clear();",
            "list.Sort();",
            "list.Add(7); list.Remove(7);",
        ],
    },
    Part {
        declaration: "static Dictionary<string, int> table = new Dictionary<string, int>();",
        guards: &["table.ContainsKey(\"k\" + i)", "table.Count < 2"],
        updates: &[
            "table[\"k\" + <n>] = i % 2;",
            "table.Remove(\"k\" + <n>);",
            "table = new Dictionary<string, int>(table);",
        ],
    },
    Part {
        declaration: "static Node head, other;",
        guards: &["head != null", "head != other"],
        updates: &[
            "if (head?.Next == null) head = new Node { Value = i % 2, Next = head };",
            "head = head?.Next;",
            "other = head;",
            "if (other != null) other.Value = <n>;",
            "head.Value = 0;",
        ],
    },
    Part {
        declaration: "static readonly Node[] ring = { new Node(), new Node() }; static object any;",
        guards: &["ring[i % 2].Next == null", "!(any is Node)"],
        updates: &[
            "ring[i % 2].Next = ring[<n> % 2];",
            "ring[i % 2].Next = new Node();",
            "any = ring[0];",
            "any = <n>;",
            "any = \"text\";",
            "any = null;",
        ],
    },
    Part {
        declaration: "static MapContainer<int, Node> map = new MapContainer<int, Node>();",
        guards: &["map.ContainsKey(<n>)", "map.Count < 2"],
        updates: &[
            "map[i % 2] = new Node();",
            "map.Remove(<n>);",
            "map[i % 2] = null;",
            "if (map.TryGetValue(<n>, out var node<id>) && node<id> != null) node<id>.Value = i % 2;",
        ],
    },
    Part {
        declaration: "static SetContainer<Node> crowd = new SetContainer<Node>();",
        guards: &["crowd.Count > 0", "crowd.All(node => node.Value != i)"],
        updates: &[
            "if (crowd.Count < 3) crowd.Add(new Node { Value = <n> });",
            "if (crowd.Count > 0) crowd.Remove(crowd.First());",
            "if (crowd.Count > 0) crowd.Last().Value = <n>;",
        ],
    },
    Part {
        declaration: "static List<Node> line = new List<Node>();",
        guards: &["line.Count < 2", "line.Any(node => node.Value == i)"],
        updates: &[
            "if (line.Count < 3) line.Add(new Node { Value = i % 2 });",
            "if (line.Count > 0) line.RemoveAt(line.Count - 1);",
            "line.Reverse();",
            "if (line.Count > 1) line[0] = line[1];",
        ],
    },
];

const RULES: usize = 5;

const BODIES: [&str; 6] = [
    "<update>",
    "Condition.IsTrue(<guard>); <update>",
    "Condition.IsTrue(<guard> || <guard>); <update> <update>",
    "<update> Condition.IsTrue(<guard>); <update>",
    "if (<guard>) { <update> } else { <update> }",
    "<update> <update>",
];

const PREDICATES: [&str; 6] = ["", "", "", "[StateInvariant]", "[StateFilter]", "[AcceptingStateCondition]"];

const BEHAVIORS: [&str; 4] = [
    "Program",
    "Program",
    "(R0; (R1 | R2 | R3(1) | R4)*; R0; (R1 | R2)*) || Program",
    "((R0 | R1; R2 | R1; R3 | R4)*) || Program",
];

/// The C# and the Cord of a machine called `Main`.
pub fn generate(dice: &mut Dice) -> (String, String) {
    let first = dice.below(PARTS.len());
    let parts = [first, first + 1 + dice.below(PARTS.len() - 1)].map(|part| &PARTS[part % PARTS.len()]);
    let fill = |dice: &mut Dice, template: &str| {
        dice.fill(template, |dice, hole| {
            let part = dice.pick(&parts);
            let code = dice.pick(if hole == "guard" { part.guards } else { part.updates });
            let id = dice.below(1 << 30).to_string();
            let inner = |dice: &mut Dice, hole: &str| match hole {
                "n" => Some(dice.pick(&["i", "i", "i", "0", "1", "2"]).to_owned()),
                _ => (hole == "id").then(|| id.clone()),
            };
            matches!(hole, "guard" | "update").then(|| dice.fill(code, inner))
        })
    };
    let mut members: String = parts.iter().map(|part| part.declaration).collect();
    members += &fill(dice, "static IEnumerable<int> Some => Enumerable.Range(0, 3).Where(i => <guard>);");
    let domains = dice.pick(&[["", ""], ["", "[Domain(\"Some\")]"]]);
    for rule in 0..=RULES {
        let (body, domain) = (dice.pick(&BODIES), dice.pick(&domains));
        // The last rule is an alternative to the first.
        members += &format!(
            "\n[Rule(Action = \"R{}(i)\")] static void Rule{rule}({domain} int i) {{ {} }}",
            rule % RULES,
            fill(dice, body)
        );
    }
    let attribute = dice.pick(&PREDICATES);
    members += &format!(
        "\n{attribute} static bool Holds() {{ int i = 1; return {}; }}",
        fill(dice, "<guard> || <guard> || !(<guard>)")
    );
    let csharp = format!(
        "using System; using System.Collections.Generic; using System.Linq; using Microsoft.Modeling;
        struct Pair {{ public int A; public string Name; }}
        class Node {{ public int Value; public Node Next; }}
        static class Model {{ static void Bump(ref int cell) {{ cell = (cell + 1) % 3; }} {members} }}"
    );
    let actions: String = (0..RULES)
        .map(|rule| format!("action abstract static void Sut.R{rule}(int i) where i in {{0..2}};\n"))
        .collect();
    let cord = format!(
        "config Actions {{ {actions}
            switch StateBound = none; switch StepBound = none; switch PathDepthBound = none; switch ExplorationErrorBound = none; }}
        machine Program() : Actions {{ construct model program from Actions }}
        machine Main() : Actions {{ {} }}",
        dice.pick(&BEHAVIORS)
    );
    (csharp, cord)
}
