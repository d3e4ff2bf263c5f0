//! The goals of parameter expansion: what a run asks to have covered.

use super::{Cut, Term};

/// What expansion covers where the model declares no interaction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    Product,
    Pairwise,
    /// Each path through the code.
    Coverage,
    /// Parameters stay open.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub strategy: Strategy,
    /// The most rows that one expansion may give.
    pub limit: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { strategy: Strategy::Product, limit: 10240 }
    }
}

/// What a run has declared with `Combination`.
#[derive(Clone, Debug, Default)]
pub struct Goals {
    pub settings: Settings,
    /// Each with its strength: every so many of the terms interact.
    pub(super) interactions: Vec<(usize, Vec<Term>)>,
    /// Conjunctions.
    pub(super) isolations: Vec<Vec<Term>>,
    pub(super) seeds: Vec<Vec<Term>>,
    /// Each path through the code is to get a row.
    pub covers_paths: bool,
    /// The arguments of the running rule, until they are expanded.
    pub(super) inputs: Vec<Term>,
    /// How many rows the run has been split into by code that needs their values.
    pub(super) listed: u64,
    /// The rules, by [`Candidate::structure`](super::Candidate::structure), whose code needs the values of so many arguments
    /// that their rows are chosen before it gets any. If a run adds one, the search must start over.
    pub expanded_early: Vec<Vec<u32>>,
    /// The run only looks for bounds on the arguments.
    pub is_survey: bool,
}

impl Goals {
    pub fn is_empty(&self) -> bool {
        self.interactions.is_empty() && self.isolations.is_empty() && self.seeds.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.interactions.clear();
        self.isolations.clear();
        self.seeds.clear();
        self.inputs.clear();
        self.covers_paths = true;
        self.listed = 1;
        self.is_survey = false;
    }
}

pub fn too_many_rows(limit: u64) -> Cut {
    Cut::Error(format!(
        "the parameters have more than {limit} combinations. Narrow their domains, declare \
         `Combination.Pairwise`, or raise DefaultParameterExpansionLimit"
    ))
}
