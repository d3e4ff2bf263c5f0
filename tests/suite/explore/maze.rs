//! Random machines that need no compiler, with a general and a packed expander.

use std::sync::Arc;

use mvm::Result;
use mvm::explore::{
    Batch, BatchExpander, Bounds, Expander, Expansion, Exploration, Options, Recode, Rows, Steps, Stored,
    Subject, Successors,
};
use mvm::graph::{Action, ActionKind, Details, Fault, Flags, Header, Label, StepKind};
use mvm_tests::ok;

/// Rooms are numbered from 0, where the machine starts. All else follows from the seed.
#[derive(Clone, Copy, Debug)]
pub struct Maze {
    pub seed: u64,
    pub rooms: u64,
    /// One room in this many is an error, and one in this many a dead end.
    pub error_rarity: u64,
    pub dead_end_rarity: u64,
}

/// An event with one target, or a call with a target for each return.
pub struct Door {
    pub is_event: bool,
    pub targets: Vec<u64>,
}

impl Maze {
    fn draw(&self, room: u64, salt: u64) -> u64 {
        let mix = |word: u64| (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(mix(mix(self.seed ^ room) ^ salt)) >> 16
    }

    pub fn flags(&self, room: u64) -> Flags {
        if room != 0 && self.draw(room, 1).is_multiple_of(self.error_rarity) {
            Flags::ERROR
        } else if room != 0 && self.draw(room, 2).is_multiple_of(self.dead_end_rarity) {
            Flags::NONE
        } else {
            Flags::ACCEPTING
        }
    }

    /// Doors lead a limited way ahead, so that high numbers turn up late.
    pub fn doors(&self, room: u64) -> Vec<Door> {
        let door = |door: u64| {
            let returns = self.draw(room, 10 + door) % 3;
            let target = |exit| self.draw(room, 100 + 10 * door + exit) % self.rooms.min(3 * room + 8);
            Door { is_event: returns == 0, targets: (0..returns.max(1)).map(target).collect() }
        };
        match self.flags(room) {
            Flags::ACCEPTING => (0..2 + self.draw(room, 3) % 2).map(door).collect(),
            _ => Vec::new(),
        }
    }

    /// With `widths`, a packed expander starts in the first and moves on as room numbers grow.
    pub fn explore(
        self,
        bounds: &Bounds,
        widths: &'static [Option<usize>],
        options: &Options,
    ) -> Exploration {
        let is_untried = std::cell::Cell::new(!widths.is_empty());
        let action = |kind| Arc::new(Action { kind, ..Action::default() });
        let subject = Subject {
            header: Header {
                actions: vec![action(ActionKind::Method), action(ActionKind::Event)],
                ..Header::default()
            },
            bounds: bounds.clone(),
            expanders: Arc::new(move || Ok(Box::new(self))),
            next_fast: &|| is_untried.replace(false).then(|| Box::new(Packed { maze: self, widths }) as _),
        };
        ok(subject.explore(options))
    }
}

/// A state is `[room]`, or `[room, door]` inside a call.
impl Expander for Maze {
    fn initial(&mut self, states: &mut Rows) -> Result<()> {
        states.push(&[0]);
        Ok(())
    }

    fn flags(&mut self, state: &[u64]) -> Result<Flags> {
        Ok(if let [room] = *state { Maze::flags(self, room) } else { Flags::NONE })
    }

    fn expand(&mut self, state: &[u64], steps: &mut Steps) -> Result<()> {
        let mut push = |kind, target: &[u64], text: &str, number: usize| {
            steps.push(kind, target, || Ok(Arc::new(Label::new(kind, format!("{text}{number}")))))
        };
        let doors = self.doors(state[0]);
        if let [_, door] = *state {
            let mut exits = doors[door as usize].targets.iter().enumerate();
            return exits.try_for_each(|(exit, &room)| push(StepKind::Return, &[room], "return Go/", exit));
        }
        doors.iter().enumerate().try_for_each(|(number, door)| match door.is_event {
            true => push(StepKind::Event, &door.targets, "event Slip", number),
            false => push(StepKind::Call, &[state[0], number as u64], "call Go", number),
        })
    }

    fn details(&mut self, state: &[u64], _: bool) -> Result<Details> {
        let fault = Fault { message: format!("room {}", state[0]), ..Fault::default() };
        Ok(Details { fault: Some(fault), ..Details::default() })
    }
}

#[derive(Clone)]
struct Packed {
    maze: Maze,
    /// The present width, then those to come.
    widths: &'static [Option<usize>],
}

/// Spreads the room's number over the words, so that no single word tells states apart.
fn encode(room: u64, width: Option<usize>, words: &mut Vec<u64>) {
    let width = width.unwrap_or(1 + room as usize % 3);
    words.extend(
        (0..width).map(|word| room & (0..64).skip(word).step_by(width).fold(0, |mask, bit| mask | 1 << bit)),
    );
}

fn decode(state: &[u64]) -> u64 {
    state.iter().sum()
}

impl Packed {
    fn emit(&self, room: u64, out: &mut Successors) -> bool {
        encode(room, self.width(), &mut out.states.words);
        if self.width().is_none() {
            out.states.ends.push(out.states.words.len());
        }
        self.widths.len() == 1 || room < self.maze.rooms / self.widths.len() as u64
    }
}

impl BatchExpander for Packed {
    fn width(&self) -> Option<usize> {
        self.widths[0]
    }

    fn initial(&mut self, out: &mut Successors) -> Result<Expansion> {
        self.emit(0, out);
        Ok(Expansion::Done)
    }

    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Expansion> {
        for room in parents.states(self.width()).map(decode) {
            let targets: Vec<u64> = self.maze.doors(room).into_iter().flat_map(|door| door.targets).collect();
            if !targets.iter().all(|&target| self.emit(target, out)) {
                return Ok(Expansion::Widen);
            }
            out.counts.push(targets.len() as u32);
            out.flags.push(self.maze.flags(room));
        }
        Ok(Expansion::Done)
    }

    fn fork(&self) -> Result<Box<dyn BatchExpander>> {
        Ok(Box::new(self.clone()))
    }

    fn widen(&mut self, _: Stored<'_>) -> Result<Recode> {
        self.widths = &self.widths[1..];
        let width = self.width();
        Ok(Box::new(move |state, words| encode(decode(state), width, words)))
    }
}
