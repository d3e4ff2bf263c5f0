//! The moves of the states that have one control number.

use std::sync::Arc;

use super::domains::Domain;
use super::machine::{Program, Row};
use super::moves::Task;

/// One way out of a state. It gives at most one successor.
#[derive(Clone, Debug)]
pub struct Move {
    /// What its successors are marked with. Neighbours may share one if they differ only in their choices.
    pub key: u32,
    pub task: Task,
    /// For each choice that the task makes, the alternative to take and how many are known of.
    pub choices: Vec<(u32, u32)>,
}

/// Made by [`Worker::control`](super::Worker::control). Threads share it.
pub struct Control {
    /// No other control of the machine has the same.
    pub(super) serial: u32,
    /// Whether the invariants and the accepting conditions apply.
    pub(super) is_checked: bool,
    /// Each with the number of its members that the moves know of.
    pub(super) domains: Vec<(Arc<Domain>, usize)>,
    pub(super) keys: Vec<u32>,
    pub(super) choices: Vec<Vec<(u32, u32)>>,
    /// Whether two moves may give the same successor under one key.
    pub(super) may_repeat: bool,
    pub(super) program: Arc<Program>,
}

impl Control {
    /// A move's position must fit 16 bits.
    pub const MOST_MOVES: usize = 1 << 15;

    #[inline(always)]
    pub(super) fn rows(&self) -> &[Arc<Row>] {
        &self.program.rows
    }

    /// The choices that the move at a position makes.
    pub fn choices(&self, position: usize) -> impl Iterator<Item = u32> {
        self.choices[position].iter().map(|choice| choice.0)
    }
}
