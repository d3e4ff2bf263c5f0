//! Numbers, references and addresses are never taken for one another.

use mvm::Engine;
use mvm_tests::tiers::{assert_packed_agrees, load};
use mvm_vm::{Block, Function, Instr, Natives, Op, Program, Reg, Span, TypeDef, TypeKind};

/// The states of a model whose one action is `Put`.
fn states(members: &str, parameters: &str) -> u64 {
    let csharp = format!(
        "using Microsoft.Modeling;
        class Tag : CompoundValue {{ public string Text; public long Weight; }}
        struct Named {{ public int Number; public string Name; }}
        class Holder {{ public string Name; }}
        static class Model {{ {members} }}"
    );
    let cord = format!(
        "config Actions {{ action abstract static void S.Put{parameters};
            switch StateBound = none; switch StepBound = none; switch PathDepthBound = none; }}
        machine Main() : Actions {{ construct model program }}"
    );
    assert_packed_agrees(&csharp, &cord, &[(Engine::Interp, 1), (Engine::Jit, 1)]).counts.states
}

#[test]
fn a_constant_reference_can_be_stored_anywhere_in_the_state() {
    for (fields, store) in [
        ("static string door;", "door = \"ajar\";"),
        ("static object any;", "any = \"\";"),
        ("static Named named;", "named.Name = \"first\";"),
        ("static readonly Holder holder = new();", "holder.Name = \"held\";"),
        ("static readonly string[] names = new string[2];", "names[1] = \"last\";"),
        ("static Sequence<int> queue = new(1);", "queue = new Sequence<int>();"),
        ("static readonly Set<int> all = new(1, 2); static Set<int> left = new();", "left = all;"),
        ("static readonly Tag tag = new() { Text = \"t\" }; static string text;", "text = tag.Text;"),
        (
            "static readonly Sequence<string> words = new(\"a\", \"b\"); static string word;",
            "word = words[1];",
        ),
    ] {
        assert_eq!(states(&format!("{fields} [Rule] static void Put() {{ {store} }}"), "()"), 2, "{store}");
    }
}

#[test]
fn an_interned_argument_can_be_stored() {
    for (ty, values) in [
        ("string", "\"x\", \"yy\", null"),
        ("Sequence<string>", "new Sequence<string>(), new Sequence<string>(\"a\"), null"),
        (
            "Map<int, Set<int>>",
            "new Map<int, Set<int>>(), new Map<int, Set<int>>().Add(1, new Set<int>(2)), null",
        ),
        ("Tag", "new Tag { Weight = 8 }, new Tag { Text = \"t\" }, null"),
    ] {
        let members = format!(
            "static {ty} held; [Rule] static void Put({ty} v) {{ Condition.In(v, {values}); held = v; }}"
        );
        assert_eq!(states(&members, &format!("({ty} v)")), 3, "{ty}");
    }
}

#[test]
fn a_constant_reference_can_pass_through_an_out_parameter() {
    let members = "static string text; [Rule] static void Put(out string v) { v = \"made\"; text = v; }";
    assert_eq!(states(members, "(out string v)"), 2);
}

#[test]
fn a_number_in_a_constant_is_not_followed_behind_a_type_test() {
    let members = "class Outer { public Outer Inner, Next; }
        static readonly object tag = new Tag { Weight = 4096 }; static bool done;
        [Rule] static void Put() { done = !(tag is Outer outer && outer.Next.Inner.Next == null); }";
    assert_eq!(states(members, "()"), 2);
}

#[test]
fn bytecode_that_follows_a_number_stops_with_an_error() {
    let ops = [
        Op::Const { dst: Reg(0), value: 8 },
        Op::Load { dst: Reg(1), base: Reg(0), offset: 1 },
        Op::Return { values: vec![Reg(1)] },
    ];
    let block = Block { instrs: ops.map(|op| Instr::new(op, Span::default())).into(), handler: None };
    let program = Program {
        types: vec![TypeDef { kind: TypeKind::String, ..TypeDef::default() }],
        functions: vec![Function { results: 1, registers: 2, blocks: vec![block], ..Function::default() }],
        ..Program::default()
    };
    for engine in [Engine::Interp, Engine::Jit] {
        let mut cx = load(program.clone(), &Natives::default(), engine).context();
        assert!(cx.initialize().is_err());
        assert!(cx.failure().message.contains("mixes up numbers and references"));
    }
}
