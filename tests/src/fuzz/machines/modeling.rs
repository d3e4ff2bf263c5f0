//! Kinds of state that need `Microsoft.Modeling`'s collections, which real .NET does not have.

use super::{Argument, Part};

pub const PARTS: &[Part] = &[
    Part {
        declaration: "static Set<int> set = new Set<int>(); static Sequence<int> sequence;",
        guards: &["!set.Contains(<n>)", "set.Count < 2", "sequence != null"],
        updates: &[
            "set = set.Add(<n>);",
            "set = set.Remove(<n>);",
            "set = new Set<int>();",
            "sequence = new Sequence<int>(set);",
            "sequence = null;",
        ],
        view: "{set} {sequence}",
        argument: Some(Argument {
            ty: "Set<int>",
            values: "new Set<int>(), new Set<int>(2, 1)",
            uses: &["set = v;", "set = set + v;", "Condition.IsTrue(v != set);"],
        }),
    },
    Part {
        declaration: "static MapContainer<int, Node> map = new MapContainer<int, Node>();",
        guards: &["map.ContainsKey(<n>)", "map.Count < 2"],
        updates: &[
            "map[i % 2] = new Node();",
            "map.Remove(<n>);",
            "map[i % 2] = null;",
            "{ if (map.TryGetValue(<n>, out var found) && found != null) found.Value = i % 2; }",
        ],
        view: "{map.Count}",
        argument: None,
    },
    Part {
        declaration: "static SetContainer<Node> crowd = new SetContainer<Node>();",
        guards: &["crowd.Count > 0", "crowd.All(node => node.Value != i)"],
        updates: &[
            "if (crowd.Count < 3) crowd.Add(new Node { Value = <n> });",
            "if (crowd.Count > 0) crowd.Remove(crowd.First());",
            "if (crowd.Count > 0) crowd.Last().Value = <n>;",
        ],
        view: "{crowd.Count}",
        argument: None,
    },
    Part {
        declaration: "static Map<string, Set<int>> roles = new(); static Set<Sequence<string>> paths = new();",
        guards: &[
            "roles.ContainsKey(\"admin\")",
            "paths.Contains(new Sequence<string>(\"a\"))",
            "paths.Count < 2",
        ],
        updates: &[
            "roles = roles.Override(\"admin\", new Set<int>(i % 2));",
            "roles = roles.Override(\"admin\", roles[\"admin\"].Add(i % 2));",
            "roles = roles.Override(\"guest\", new Set<int>());",
            "roles = roles.Remove(\"admin\");",
            "paths = paths.Add(new Sequence<string>(\"a\"));",
            "paths = paths.Add(new Sequence<string>().Add(i > 0 ? \"a\" : \"b\").Add(\"c\"));",
            "if (paths.Count > 0) paths = paths.Remove(paths.First());",
        ],
        view: "{roles} {paths}",
        argument: Some(Argument {
            ty: "Map<string, Set<int>>",
            values: "new Map<string, Set<int>>(), new Map<string, Set<int>>().Add(\"admin\", new Set<int>(1))",
            uses: &["roles = v;", "roles = roles.Override(v);"],
        }),
    },
    Part {
        declaration: "static Set<Message> network = new(); static Sequence<Envelope> inbox = new();",
        guards: &[
            "network.Contains(new Message(<n>, \"a\"))",
            "inbox.Count == 0",
            "network.Any(m => m is Urgent)",
        ],
        updates: &[
            "network = network.Add(new Message(i % 2, \"a\"));",
            "network = network.Add(new Urgent(0));",
            "network = network.Remove(new Message(<n>, \"a\"));",
            "if (inbox.Count < 2) inbox = inbox.Add(new Envelope(network.FirstOrDefault(), 0));",
            "inbox = inbox.RemoveAt(0);",
        ],
        view: "{network} {inbox}",
        argument: Some(Argument {
            ty: "Message",
            values: "new Message(0, \"a\"), new Message(1, \"a\")",
            uses: &[
                "network = network.Add(v);",
                "Condition.IsTrue(network.Contains(v)); network = network.Remove(v);",
            ],
        }),
    },
    Part {
        declaration: "static Map<decimal, Point> prices = new(); static Set<object> mixed = new();",
        guards: &["prices.ContainsKey(1m)", "mixed.Contains(<n>)", "mixed.Count < 2"],
        updates: &[
            "prices = prices.Override(0.5m * (i + 1), new Point(0, 0));",
            "prices = prices.Override(1, new Point(i % 2, 0));",
            "prices = prices.Remove(1.00m);",
            "mixed = mixed.Add(i % 2);",
            "mixed = mixed.Add(\"one\").Remove(1);",
            "mixed = mixed.Add(i > 0 ? 0.0 : -0.0);",
        ],
        view: "{prices} {mixed}",
        argument: Some(Argument {
            ty: "Sequence<decimal>",
            values: "new Sequence<decimal>(1m), new Sequence<decimal>(0.5m, 2m)",
            uses: &["prices = prices.Override(v[0], new Point(0, 0));"],
        }),
    },
];
