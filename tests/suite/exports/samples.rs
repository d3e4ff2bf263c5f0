//! Graphs that have one of everything, or a great many states.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mvm::Value;
use mvm::explore::{Exploration, Stop, Variety};
use mvm::export::{self, Format};
use mvm::graph::{
    Constraint, Details, Fault, Flags, Graph, GraphBuilder, Header, Location, Node, Probe, Relation, State,
};

use crate::suites::graphs::label;

/// Text that would end a string, a line or an element in one format or another.
pub const AWKWARD: &str = "\"a\\\" ]]> &amp; |`%%{x}\n</script><!--<img src=x> é";

fn node(name: &str, value: impl ToString, children: Vec<Arc<Node>>) -> Arc<Node> {
    Arc::new(Node { name: name.into(), type_name: "T".into(), value: value.to_string(), children })
}

fn state(flags: Flags, count: u32) -> State {
    let parts = vec![node("note", AWKWARD, vec![]), node("angle", count * 10, vec![])];
    let details = Details {
        fault: flags
            .has(Flags::ERROR)
            .then(|| Fault { message: "the hinge broke".to_owned(), ..Fault::default() }),
        probes: vec![Probe {
            name: "Door.IsOdd".into(),
            type_name: "bool".into(),
            value: (count % 2 == 1).to_string(),
            threw: false,
        }],
        contents: vec![node("Door.count", count, vec![]), node("Door.hinge", "Hinge#0", parts)],
        ..Details::default()
    };
    State { flags, details: Some(Arc::new(details)) }
}

pub fn explored(graph: Graph) -> Exploration {
    Exploration { counts: graph.counts(), graph: Some(graph), ..Exploration::default() }
}

/// Seven states of all kinds, of which S1 is inside a call. `Open` is the rule at the top of
/// `rule_file`.
pub fn door(rule_file: Option<&Path>) -> Exploration {
    let mut builder = GraphBuilder::new(Header {
        machine: "Door".to_owned(),
        switches: vec![("Description".to_owned(), AWKWARD.to_owned())],
        ..Header::default()
    });
    let (plain, end) = (Flags::NONE, Flags::NON_ACCEPTING_END);
    let flags = [Flags::ACCEPTING, plain, plain, Flags::ERROR | end, Flags::STATE_BOUND, end, plain];
    for (count, flags) in (0..).zip(flags) {
        builder.add_state(state(flags, count));
    }
    builder.add_initial(0);
    let mut open = label("call Open(1) @Door_R1");
    open.source = rule_file.map(|path| Location { path: path.to_owned(), line: 1, column: 1 });
    let mut closed = label("event Closed(code)");
    closed
        .constraints
        .push(Constraint { variable: "code".into(), relation: Relation::NoneOf(vec![Value::Int(0)]) });
    let steps = [
        (0, open, 1),
        (1, label("return Open/True"), 2),
        (2, closed, 0),
        (2, label("event Broke"), 3),
        (2, label(&format!("event Said({AWKWARD})")), 6),
        (6, label("event Wore"), 4),
        (6, label("call Jam()"), 5),
    ];
    for (source, label, target) in steps {
        let label = builder.intern(label);
        builder.add_step(source, label, target);
    }
    Exploration {
        stopped_by: vec![Stop::StateBound],
        variety: vec![Variety { field: "Door.count".to_owned(), values: 7, states: 7 }],
        ..explored(builder.finish())
    }
}

/// A binary tree of accepting states.
pub fn tree(states: u32) -> Graph {
    let mut builder = GraphBuilder::default();
    let labels = ["call Left", "call Right"].map(|text| builder.intern(label(text)));
    builder.add_initial(0);
    for id in 0..states {
        let details = Details { contents: vec![node("Tree.place", id, vec![])], ..Details::default() };
        builder.add_state(State { flags: Flags::ACCEPTING, details: Some(Arc::new(details)) });
        if let Some(before) = id.checked_sub(1) {
            builder.add_step(before / 2, labels[before as usize % 2], id);
        }
    }
    builder.finish()
}

pub fn export(exploration: &Exploration, folder: &Path, extension: &str) -> PathBuf {
    let path = folder.join("graph").with_extension(extension);
    export::write(exploration, Format::of(&path).unwrap(), &path).unwrap();
    path
}

/// The output of a program that only these tests need. Outside CI, it need not be installed.
pub fn output_of(command: &mut std::process::Command) -> Option<String> {
    match command.output() {
        Ok(output) => {
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Some(String::from_utf8(output.stdout).unwrap())
        }
        Err(error) => {
            let program = command.get_program().display();
            assert!(std::env::var_os("CI").is_none(), "{program}: {error}");
            eprintln!("skipped, because {program} does not start: {error}");
            None
        }
    }
}
