//! Hash collections whose order code can see, each in a way that is easy to overlook. How many orders
//! count as states is mvm's choice, but all that real .NET can observe must be found.

use super::Part;

pub const PARTS: &[Part] = &[
    Part {
        declaration: "static Dictionary<string, int> table = new Dictionary<string, int>(); static string oldest;",
        guards: &["table.ContainsKey(\"k\" + i)", "table.Count < 2"],
        updates: &[
            "table[\"k\" + i] = 0;",
            "table[\"k\" + <n>] = i % 2;",
            "table.Remove(\"k\" + <n>);",
            "table = new Dictionary<string, int>(table);",
            "foreach (var pair in table) { oldest = pair.Key; break; }",
        ],
        view: "{table.Count} {oldest}",
        argument: None,
    },
    Part {
        declaration: "static List<HashSet<long>> groups = new() { new HashSet<long>() }; static long front;",
        guards: &["groups[0].Contains(<n>)", "groups.Select(Help.Head).First() != <n>"],
        updates: &[
            "groups[0].Add(i);",
            "if (!groups[0].Remove(i)) groups[0].Add(i);",
            "front = groups.Select(Help.Head).First();",
            "{ IEnumerable<IEnumerable<long>> all = groups; front = all.First().LastOrDefault(); }",
            "{ Func<HashSet<long>, long> first = (Func<IEnumerable<long>, long>)Help.Head; front = first(groups[0]); }",
        ],
        view: "{groups[0].Count} {front}",
        argument: None,
    },
    Part {
        declaration: "static HashSet<char> letters = new(); static char taken = '-';",
        guards: &["letters.Contains((char)('a' + <n>))", "letters.Count < 3"],
        updates: &[
            "letters.Add((char)('a' + i));",
            "if (!letters.Add((char)('a' + i))) letters.Remove((char)('a' + i));",
            "{ int left = 1; letters.RemoveWhere(letter => left-- > 0 && (taken = letter) != 0); }",
            "{ var copy = new char[3]; letters.CopyTo(copy); if (letters.Count > 0) taken = copy[0]; }",
            "{ IEnumerable<char>[] holder = new HashSet<char>[] { letters }; taken = holder[0].FirstOrDefault('-'); }",
        ],
        view: "{letters.Count} {taken}",
        argument: None,
    },
];
