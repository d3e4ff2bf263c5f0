//! What a transition says, stored once and named by a small key.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ahash::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::graph::Label;
use crate::semantics::RuleId;

/// Stands for an [`Edge`]. Its number depends on thread timing, so it never reaches an output.
pub type EdgeKey = u32;

/// An event, or a call with one of its returns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    /// The event or the call.
    pub label: Arc<Label>,
    /// The return. A call that throws has none.
    pub answer: Option<Arc<Label>>,
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.answer {
            Some(answer) => f.write_str(&self.label.joined(answer)),
            None => self.label.fmt(f),
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Edge {
    /// Those that take part, each once.
    pub rules: SmallVec<[RuleId; 2]>,
    /// Those among them that only its return has.
    pub return_rules: SmallVec<[RuleId; 2]>,
    /// If labels are wanted.
    pub transition: Option<Transition>,
    /// With a labelled return: the state inside the call, which [`Edges::inside`] describes.
    pub inside: u32,
    /// False if the transition before it has the same call, with another return.
    pub starts_call: bool,
}

/// A state between a call and its return.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Inside {
    pub header: Vec<u8>,
    /// None if it is that of the first return's target, as it is unless a rule runs for the return.
    pub data: Option<Vec<u8>>,
}

/// All threads of an exploration share one.
#[derive(Default)]
pub struct Edges(Mutex<Table>);

#[derive(Default)]
struct Table {
    by_key: Vec<Option<Arc<Edge>>>,
    keys: HashMap<Arc<Edge>, EdgeKey>,
    insides: IndexSet<Inside, ahash::RandomState>,
}

impl Edges {
    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A key whose edge is [set](Self::set) before any transition has it.
    pub(super) fn reserve(&self) -> EdgeKey {
        let by_key = &mut self.table().by_key;
        by_key.push(None);
        by_key.len() as EdgeKey - 1
    }

    pub(super) fn set(&self, key: EdgeKey, edge: Arc<Edge>) {
        self.table().by_key[key as usize] = Some(edge);
    }

    pub(super) fn intern(&self, edge: &Arc<Edge>) -> EdgeKey {
        let Table { by_key, keys, .. } = &mut *self.table();
        *keys.entry(edge.clone()).or_insert_with(|| {
            by_key.push(Some(edge.clone()));
            by_key.len() as EdgeKey - 1
        })
    }

    pub fn get(&self, key: EdgeKey) -> Arc<Edge> {
        self.table().by_key[key as usize].clone().expect("a transition's key has an edge")
    }

    pub(super) fn intern_inside(&self, inside: Inside) -> u32 {
        self.table().insides.insert_full(inside).0 as u32
    }

    pub fn inside(&self, number: u32) -> Inside {
        self.table().insides[number as usize].clone()
    }

    pub fn len(&self) -> usize {
        self.table().by_key.len()
    }
}

/// One thread's copy of the edges that it has asked for, which spares the lock.
#[derive(Default)]
pub struct EdgeCache(Vec<Option<Arc<Edge>>>);

impl EdgeCache {
    #[inline]
    pub fn get(&mut self, edges: &Edges, key: EdgeKey) -> &Edge {
        if self.0.len() <= key as usize {
            self.0.resize(key as usize + 1, None);
        }
        self.0[key as usize].get_or_insert_with(|| edges.get(key))
    }
}
