//! A search of one's own over snapshots: best first, for a way to measure four litres.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use mvm::Model;

const CSHARP: &str = "
using System;
using Microsoft.Modeling;

static class Jugs
{
    static int small, large;

    [Rule] static void FillLarge() { large = 5; }
    [Rule] static void EmptySmall() { small = 0; }
    [Rule] static void Pour()
    {
        int amount = Math.Min(large, 3 - small);
        large -= amount;
        small += amount;
    }
}";

const CORD: &str = "
config Actions
{
    action abstract static void Kitchen.FillLarge();
    action abstract static void Kitchen.EmptySmall();
    action abstract static void Kitchen.Pour();
}
machine Puzzle() : Actions { construct model program from Actions }";

#[derive(serde::Deserialize)]
struct Jugs {
    #[serde(rename = "Jugs.large")]
    large: i32,
}

fn main() -> mvm::Result<()> {
    let model = Model::from_texts([("Jugs.cs", CSHARP), ("Jugs.cord", CORD)])?;
    let mut walker = model.machine("Puzzle")?.walker()?;
    let mut seen = HashSet::from([walker.snapshot()]);
    let mut found = vec![(walker.snapshot(), Vec::new())];
    let mut closest_first = BinaryHeap::from([(Reverse(4), 0)]);
    while let Some((Reverse(distance), index)) = closest_first.pop() {
        let (state, path) = found[index].clone();
        if distance == 0 {
            println!("{}", path.join("; "));
            break;
        }
        walker.restore(&state)?;
        for step in 0..walker.steps()?.len() {
            walker.restore(&state)?;
            let text = walker.take(step)?.to_string();
            if seen.insert(walker.snapshot()) {
                let distance = walker.state::<Jugs>()?.large.abs_diff(4);
                closest_first.push((Reverse(distance), found.len()));
                found.push((walker.snapshot(), [path.clone(), vec![text]].concat()));
            }
        }
    }
    Ok(())
}
