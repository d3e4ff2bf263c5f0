//! The edges that a store keeps: eight bytes for each transition.

use super::Number;
use crate::graph::Flags;
use crate::space::EdgeKey;

/// A transition out of some state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub key: EdgeKey,
    pub target: u32,
}

/// Below this many links, a segment takes on those of the next states too.
const SMALL_SEGMENT: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Links {
    /// Each has those of one chunk, as the thread that made them left them.
    segments: Vec<Vec<Link>>,
    /// By state.
    places: Vec<Place>,
    pub count: usize,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// One more than its segment, or zero if the state is not expanded.
    segment: u32,
    start: u32,
    count: u32,
    flags: Flags,
}

impl Links {
    /// Takes the links of some states, each given with its count and flags.
    pub fn add(&mut self, links: &mut Vec<Link>, states: impl Iterator<Item = (Number, u32, Flags)>) {
        self.count += links.len();
        let mut start = 0;
        match self.segments.last_mut().filter(|last| last.len() + links.len() < SMALL_SEGMENT) {
            Some(last) => {
                start = last.len() as u32;
                last.append(links);
            }
            None => self.segments.push(std::mem::take(links)),
        }
        for (state, count, flags) in states {
            if self.places.len() <= state {
                self.places.resize(state + 1, Place::default());
            }
            self.places[state] = Place { segment: self.segments.len() as u32, start, count, flags };
            start += count;
        }
    }

    /// None if the state is not expanded.
    #[inline]
    pub fn of(&self, state: Number) -> Option<(&[Link], Flags)> {
        let Place { segment, start, count, flags } = *self.places.get(state)?;
        Some((&self.segments[segment.checked_sub(1)? as usize][start as usize..][..count as usize], flags))
    }

    pub fn clear(&mut self) {
        self.segments.clear();
        self.places.clear();
        self.count = 0;
    }

    pub fn bytes(&self) -> usize {
        self.count * size_of::<Link>() + size_of_val(&*self.places)
    }
}
