//! Answers "why is it so big?" by counting the values that each field takes.

use std::hash::BuildHasher;
use std::sync::Arc;

use ahash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::Variety;
use crate::graph::{Contents, Graph, Node};

const MOST_SAMPLED: usize = 1000;
const MOST_NAMED: usize = 5;
const MOST_NESTING: usize = 32;

/// The fields that take the most values in a graph that has its contents.
pub fn variety(graph: &Graph) -> Vec<Variety> {
    let details = sample(graph.states().len()).filter_map(|state| graph.states()[state].details.as_ref());
    of_contents(&details.map(|details| &details.contents).collect::<Vec<_>>())
}

/// The positions of some states, spread evenly.
pub fn sample(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(MOST_SAMPLED).max(1))
}

pub fn of_contents(states: &[&Contents]) -> Vec<Variety> {
    let states: Vec<Contents> = states.iter().map(|fields| with_objects_in_place(fields)).collect();
    let fields = by_name(states.iter()).into_iter();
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

/// Puts each object where it is first referred to, so that it counts for the field that holds it.
fn with_objects_in_place(contents: &Contents) -> Contents {
    let (objects, fields): (Vec<_>, Vec<_>) = contents.iter().partition(|node| node.name.contains('#'));
    let mut unplaced: Objects = objects.iter().map(|&node| (&*node.name, node)).collect();
    let mut placed: Contents = fields.iter().map(|field| place(field, &mut unplaced, 0)).collect();
    for object in objects {
        if unplaced.remove(&*object.name).is_some() {
            placed.push(place(object, &mut unplaced, 0));
        }
    }
    placed
}

type Objects<'a> = HashMap<&'a str, &'a Arc<Node>>;

fn place(node: &Node, unplaced: &mut Objects<'_>, depth: usize) -> Arc<Node> {
    let object = (depth < MOST_NESTING).then(|| unplaced.remove(node.value.as_str())).flatten();
    let content = object.map_or(node, Arc::as_ref);
    let children = content.children.iter().map(|child| place(child, unplaced, depth + 1));
    Arc::new(Node {
        name: node.name.clone(),
        type_name: content.type_name.clone(),
        // The text of a whole shows object numbers, which change with unrelated fields.
        value: if content.children.is_empty() { content.value.clone() } else { String::new() },
        children: children.collect(),
    })
}

fn by_name<'a>(lists: impl Iterator<Item = &'a Vec<Arc<Node>>>) -> IndexMap<&'a str, Vec<&'a Node>> {
    let mut groups: IndexMap<&str, Vec<&Node>> = IndexMap::new();
    for node in lists.flatten() {
        groups.entry(&node.name).or_default().push(node);
    }
    groups
}

fn distinct(nodes: &[&Node]) -> usize {
    let hasher = ahash::RandomState::new();
    let hashes = nodes.iter().map(|node| BuildHasher::hash_one(&hasher, node));
    hashes.collect::<HashSet<u64>>().len()
}

/// Extends `path` for as long as one part accounts for all the `values`.
fn narrowed(mut path: String, mut nodes: Vec<&Node>, values: usize) -> String {
    // The fields of a library class mean nothing to the user.
    let is_library =
        |node: &Node| ["System.", "Microsoft."].iter().any(|start| node.type_name.starts_with(start));
    while !is_library(nodes[0]) {
        let mut parts = by_name(nodes.iter().map(|node| &node.children)).into_iter();
        let cause = parts.find(|(_, parts)| parts.len() == nodes.len() && distinct(parts) == values);
        let Some((name, parts)) = cause else {
            break;
        };
        if !name.starts_with('[') {
            path.push('.');
        }
        path.push_str(name);
        nodes = parts;
    }
    path
}
