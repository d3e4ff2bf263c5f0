//! Answers "why is it so big?" by counting the values that each field takes.

use std::hash::BuildHasher;
use std::sync::Arc;

use ahash::HashSet;
use indexmap::IndexMap;

use super::Variety;
use crate::graph::{Contents, Graph, Node};

const MOST_SAMPLED: usize = 1000;
const MOST_NAMED: usize = 5;

/// The fields that take the most values in a graph that has its contents.
pub fn variety(graph: &Graph) -> Vec<Variety> {
    let details = sample(graph).filter_map(|state| graph.states()[state].details.as_ref());
    of_contents(&details.map(|details| &details.contents).collect::<Vec<_>>())
}

/// The positions of some states, spread evenly.
pub(super) fn sample(graph: &Graph) -> impl Iterator<Item = usize> {
    let count = graph.states().len();
    (0..count).step_by(count.div_ceil(MOST_SAMPLED).max(1))
}

pub(super) fn of_contents(states: &[&Contents]) -> Vec<Variety> {
    let fields = by_name(states.iter().copied()).into_iter();
    let mut varieties: Vec<Variety> = fields
        .map(|(name, nodes)| {
            let values = distinct(&nodes);
            Variety {
                field: narrowed(name.to_owned(), nodes, values),
                values: values as u64,
                states: states.len() as u64,
            }
        })
        .filter(|variety| variety.values > 1)
        .collect();
    varieties.sort_by_key(|variety| std::cmp::Reverse(variety.values));
    varieties.truncate(MOST_NAMED);
    varieties
}

fn by_name<'a>(
    lists: impl Iterator<Item = &'a Vec<Arc<Node>>>,
) -> IndexMap<&'a str, Vec<&'a Node>> {
    let mut groups: IndexMap<&str, Vec<&Node>> = IndexMap::new();
    for node in lists.flatten() {
        groups.entry(&node.name).or_default().push(node);
    }
    groups
}

fn distinct(nodes: &[&Node]) -> usize {
    let hasher = ahash::RandomState::new();
    let hashes = nodes
        .iter()
        .map(|node| BuildHasher::hash_one(&hasher, node));
    hashes.collect::<HashSet<u64>>().len()
}

/// Extends `path` for as long as one part accounts for all the `values`.
fn narrowed(mut path: String, mut nodes: Vec<&Node>, values: usize) -> String {
    loop {
        let mut parts = by_name(nodes.iter().map(|node| &node.children)).into_iter();
        let cause =
            parts.find(|(_, parts)| parts.len() == nodes.len() && distinct(parts) == values);
        let Some((name, parts)) = cause else {
            return path;
        };
        if !name.starts_with('[') {
            path.push('.');
        }
        path.push_str(name);
        nodes = parts;
    }
}
