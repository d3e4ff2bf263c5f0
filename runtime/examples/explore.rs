//! Explores a machine with progress, and hands its graph to petgraph.
//!
//!     cargo run --example explore -- examples/bank Bank

use std::sync::Arc;

use mvm::Model;
use mvm::explore::{Keep, Options, transitions};

fn main() -> mvm::Result<()> {
    let mut args = std::env::args().skip(1);
    let path = args.next().unwrap_or("examples/bank".into());
    let machine = Model::open(path)?.machine(&args.next().unwrap_or("Bank".into()))?;
    let exploration = machine.explore(&Options::default().with(|it| {
        it.keep = Keep::Graph;
        it.progress = Some(Arc::new(|progress| eprintln!("{:?}", progress.counts)));
    }))?;
    println!("{:?}", exploration.counts);
    for error in &exploration.errors {
        println!("{}\nafter {}", error.fault, transitions(&error.trace).join("; "));
    }
    if let Some(graph) = &exploration.graph {
        let components = petgraph::algo::tarjan_scc(&graph.to_petgraph());
        println!("strongly connected components: {}", components.len());
    }
    Ok(())
}
