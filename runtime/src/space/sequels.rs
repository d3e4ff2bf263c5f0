//! Turns the moves that a packed machine has made into transitions.
//!
//! A move changes only the data. What else follows from it, which is its labels, its returns and the
//! control that they lead to, is learnt from the general space when an outcome first turns up.

use std::sync::Arc;

use ahash::HashMap;
use mvm_vm::packed::{Expanded, Outcome, Report, Verdict};
use smallvec::SmallVec;

use super::edges::{Edge, EdgeKey};
use super::packed::{Flow, Packed};
use super::{Space, Successors};
use crate::graph::Flags;
use crate::plan::{PlannedMove, Sequel};
use crate::semantics::Focus;

/// What one thread has learnt, for one encoding.
#[derive(Default)]
pub(super) struct Sequels {
    /// By key: whether its move is a transition as it stands.
    is_plain: Vec<bool>,
    /// Places in `known`: by key for plain outcomes, with zero for none, and then for the others.
    of_plain: Vec<u32>,
    of_others: HashMap<(EdgeKey, Outcome), u32>,
    known: Vec<Known>,
    /// By the keys of a call and of its return.
    joined: HashMap<(EdgeKey, EdgeKey), EdgeKey>,
    /// For the moves of a state inside a call.
    returns: Expanded,
}

/// A [`Sequel`], with the bits to flip in place of each control.
enum Known {
    Transitions(SmallVec<[(EdgeKey, u64); 1]>),
    Returns {
        call: EdgeKey,
        flips: u64,
    },
    /// The general space makes the transitions of this move.
    General(Arc<PlannedMove>),
    /// It makes all those of the state.
    Unknown,
}

/// A move that has been made.
#[derive(Clone, Copy)]
struct Made<'a> {
    parent: &'a [u64],
    successor: &'a [u64],
    key: EdgeKey,
    report: Option<&'a Report>,
}

impl Sequels {
    #[inline]
    pub fn are_plain(&self, found: &Expanded) -> bool {
        found.reports.is_empty()
            && !found.verdicts.contains(&Verdict::DOUBT)
            && found
                .keys
                .iter()
                .fold(true, |all, &key| all & self.is_plain.get(key as usize).is_some_and(|&is| is))
    }

    pub fn forget(&mut self) {
        *self = Sequels { joined: std::mem::take(&mut self.joined), ..Sequels::default() };
    }

    #[inline(always)]
    fn find(&self, made: Made<'_>) -> Option<usize> {
        let place = match made.report {
            None => self.of_plain.get(made.key as usize),
            Some(report) => self.of_others.get(&(made.key, report.outcome)),
        };
        (*place? as usize).checked_sub(1)
    }

    fn add(&mut self, made: Made<'_>, known: Known) -> usize {
        let (key, is_plain) =
            (made.key as usize, matches!(&known, Known::Transitions(all) if all[..] == [(made.key, 0)]));
        self.known.push(known);
        if let Some(report) = made.report {
            self.of_others.insert((made.key, report.outcome), self.known.len() as u32);
        } else {
            self.of_plain.resize(self.of_plain.len().max(key + 1), 0);
            self.is_plain.resize(self.of_plain.len(), false);
            (self.of_plain[key], self.is_plain[key]) = (self.known.len() as u32, is_plain);
        }
        self.known.len() - 1
    }
}

#[inline(always)]
fn push(out: &mut Successors, key: EdgeKey, state: &[u64], flips: u64) {
    out.keys.push(key);
    out.states.words.push(state[0] ^ flips);
    state[1..].iter().for_each(|&word| out.states.words.push(word));
}

impl Packed {
    /// Appends the transitions that come of the moves `found` for `parents`, and their counts.
    pub(super) fn follow(&mut self, parents: &[u64], found: &Expanded, out: &mut Successors) -> Flow<()> {
        let (width, mut reports, mut next) = (self.worker.width(), found.reports.iter().peekable(), 0);
        for ((parent, &count), &verdict) in
            parents.chunks_exact(width).zip(&found.counts).zip(&found.verdicts)
        {
            let (before, mut is_known) = (out.keys.len(), verdict != Verdict::DOUBT);
            for at in next..next + count as usize {
                let (successor, report) =
                    (&found.states[at * width..][..width], reports.next_if(|it| it.successor == at));
                is_known &= self.follow_move(Made { parent, successor, key: found.keys[at], report }, out)?;
            }
            if !is_known {
                out.keys.truncate(before);
                out.states.words.truncate(before * width);
                self.ask_general(parent, Focus::ALL, out)?;
            }
            next += count as usize;
            out.counts.push((out.keys.len() - before) as u32);
        }
        Ok(())
    }

    /// False if the general space must expand the whole state.
    #[inline(always)]
    fn follow_move(&mut self, made: Made<'_>, out: &mut Successors) -> Flow<bool> {
        let place = match self.sequels.find(made) {
            Some(place) => place,
            None if made.report.is_some_and(|report| report.outcome == Outcome::DOUBT) => {
                return self.doubt(made);
            }
            None => self.learn(made)?,
        };
        match self.sequels.known[place] {
            Known::Transitions(ref all) => {
                all.iter().for_each(|&(key, flips)| push(out, key, made.successor, flips))
            }
            Known::Returns { call, flips } => self.follow_returns(call, made.successor, flips, out)?,
            Known::General(ref step) => self.ask_general(made.parent, &step.clone().focus, out)?,
            Known::Unknown => return Ok(false),
        }
        Ok(true)
    }

    #[cold]
    fn doubt(&mut self, made: Made<'_>) -> Flow<bool> {
        // A move that only asks a domain has no key.
        if made.key != EdgeKey::MAX {
            let step = self.plan.move_with(made.key);
            if let Some(planned) = self.planner(made.parent).doubt(&step)? {
                self.adopt(made.parent, planned);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn ask_general(&mut self, parent: &[u64], focus: &Focus, out: &mut Successors) -> Flow<()> {
        let (general, mut targets) = (self.unpack(parent)?, Vec::new());
        if *focus != *Focus::ALL || !self.general.stepper.flags(&general)?.has(Flags::ERROR) {
            self.general
                .transitions(&general, focus, |found| targets.push((found.key, found.target.to_vec())))?;
        }
        for (key, target) in targets {
            push(out, key, &self.pack(&target)?, 0);
        }
        Ok(())
    }

    /// Makes the moves of the state inside a call.
    #[inline(never)]
    fn follow_returns(
        &mut self,
        call: EdgeKey,
        successor: &[u64],
        flips: u64,
        out: &mut Successors,
    ) -> Flow<()> {
        let mut inside = SmallVec::<[u64; 8]>::from_slice(successor);
        inside[0] ^= flips;
        let (mut found, before) = (std::mem::take(&mut self.sequels.returns), out.keys.len());
        self.make_moves(&inside, &mut found)?;
        self.follow(&inside, &found, out)?;
        self.sequels.returns = found;
        if out.counts.pop() == Some(0) {
            push(out, call, &inside, 0);
            return Ok(());
        }
        let edges = &self.general.course.edges;
        for key in &mut out.keys[before..] {
            *key = *self.sequels.joined.entry((call, *key)).or_insert_with(|| {
                let mut edge = Edge::clone(&edges.get(call));
                let more = edges
                    .get(*key)
                    .rules
                    .iter()
                    .copied()
                    .filter(|rule| !edge.rules.contains(rule))
                    .collect::<Vec<_>>();
                edge.rules.extend(more);
                edges.intern(&Arc::new(edge))
            });
        }
        Ok(())
    }

    #[cold]
    fn learn(&mut self, made: Made<'_>) -> Flow<usize> {
        let step = self.plan.move_with(made.key);
        if step.is_general {
            return Ok(self.sequels.add(made, Known::General(step)));
        }
        let sequel = match (made.report, step.sequel.get()) {
            (None, Some(sequel)) => sequel.clone(),
            (None, None) => {
                let sequel = self.sequel(made, &step)?;
                step.sequel.get_or_init(|| self.under_own_key(step.key, sequel)).clone()
            }
            (Some(_), _) => self.sequel(made, &step)?,
        };
        let source = self.worker.control_of(made.parent);
        let mut flips = |control| self.worker.control_flips(source, control);
        let known = match sequel {
            Sequel::Transitions(all) => {
                Known::Transitions(all.iter().map(|&(key, to)| (key, flips(to))).collect())
            }
            Sequel::Returns { call, control } => Known::Returns { call, flips: flips(control) },
            Sequel::Unknown => Known::Unknown,
        };
        self.fits()?;
        Ok(self.sequels.add(made, known))
    }

    /// Lets the key of a move stand for its first transition.
    fn under_own_key(&self, key: EdgeKey, mut sequel: Sequel) -> Sequel {
        if let Sequel::Transitions(all) = &mut sequel
            && let Some((first, _)) = all.first_mut()
        {
            let edges = &self.general.course.edges;
            edges.set(key, edges.get(std::mem::replace(first, key)));
        }
        sequel
    }

    /// Has the general space make the same step, and holds its targets against the move's.
    fn sequel(&mut self, made: Made<'_>, step: &PlannedMove) -> Flow<Sequel> {
        let (general, mut focus) = (self.unpack(made.parent)?, step.focus.clone());
        let candidates = self.choices_behind(made)?;
        let is_certain = candidates.len() == 1;
        for choices in candidates {
            focus.choices = choices;
            let (mut found, mut inside) = (Vec::new(), None);
            self.general.transitions(&general, &focus, |it| {
                inside = it.undecided.map(<[u64]>::to_vec);
                found.push((it.key, it.start, it.target.to_vec()));
            })?;
            let sequel = match inside {
                _ if found.iter().any(|&(_, start, _)| start > 0) => None,
                None if found.is_empty() && !is_certain => None,
                Some(_) if self.plan.wants_labels() => None,
                Some(inside) => {
                    let steps = self.general.stepper.steps(&general, &focus, false)?;
                    let call = self.general.key(&steps.steps[0], None, 0, true);
                    self.control_after(made, &inside)?.map(|control| Sequel::Returns { call, control })
                }
                None => {
                    let controls = found
                        .iter()
                        .map(|(key, _, target)| Ok(self.control_after(made, target)?.map(|to| (*key, to))));
                    controls.collect::<Flow<Option<_>>>()?.map(Sequel::Transitions)
                }
            };
            if let Some(sequel) = sequel {
                return Ok(sequel);
            }
        }
        Ok(Sequel::Unknown)
    }

    /// The sequences of choices that may have made a move. All that are enabled have the same sequel.
    fn choices_behind(&mut self, made: Made<'_>) -> Flow<Vec<Vec<u32>>> {
        // The control may have been replaced since, and its moves would then have other positions.
        let mut again = Expanded::default();
        self.make_moves(made.parent, &mut again)?;
        let planned = &self.controls[&self.worker.control_of(made.parent)];
        let positions: Vec<usize> = match made.report {
            Some(report) => {
                let is_it =
                    |it: &&Report| (again.keys[it.successor], it.outcome) == (made.key, report.outcome);
                again.reports.iter().find(is_it).map(|it| it.position).into_iter().collect()
            }
            None => planned.positions_of(made.key).collect(),
        };
        Ok(positions.into_iter().map(|position| planned.control.choices(position).collect()).collect())
    }

    /// The control of a general state, if it has the data that the move has left.
    fn control_after(&mut self, made: Made<'_>, general: &[u64]) -> Flow<Option<u32>> {
        let mut packed = self.pack(general)?;
        let control = self.worker.control_of(&packed);
        packed[0] ^= self.worker.control_flips(control, self.worker.control_of(made.parent));
        Ok((packed == made.successor).then_some(control))
    }
}
