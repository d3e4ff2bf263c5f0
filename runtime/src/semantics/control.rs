//! Control states: how far a behavior has come.

use std::fmt;
use std::rc::Rc;

use mvm_vm::open::Term;
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Control {
    /// Not started.
    #[default]
    Fresh,
    /// It accepts and has no step left.
    Done,
    At(Rc<Position>),
}

/// Each behavior gives the fields its own meaning.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub index: usize,
    /// The control states of its operands.
    pub parts: SmallVec<[Control; 2]>,
    pub values: Vec<Term>,
}

/// The indices, nested as the operators are: `1(0,-)`, with `-` for an operand that has not started.
impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Control::Fresh => f.write_str("-"),
            Control::Done => f.write_str("end"),
            Control::At(position) if position.parts.iter().all(|part| *part == Control::Fresh) => {
                position.index.fmt(f)
            }
            Control::At(position) => {
                let parts: Vec<String> = position.parts.iter().map(Control::to_string).collect();
                write!(f, "{}({})", position.index, parts.join(","))
            }
        }
    }
}

impl Control {
    pub fn new(index: usize, parts: impl IntoIterator<Item = Control>, values: Vec<Term>) -> Control {
        let parts = parts.into_iter().collect();
        Control::At(Rc::new(Position { index, parts, values }))
    }

    /// The state of a behavior that is inside one operand, and ends with it.
    pub fn inside(index: usize, part: Control) -> Control {
        match part {
            Control::Done => Control::Done,
            part => Control::new(index, [part], Vec::new()),
        }
    }

    fn position(&self) -> Option<&Position> {
        match self {
            Control::At(position) => Some(position),
            _ => None,
        }
    }

    /// Zero at the start.
    pub fn index(&self) -> usize {
        self.position().map_or(0, |position| position.index)
    }

    /// Operands are fresh at the start.
    pub fn part(&self, at: usize) -> &Control {
        self.position().map_or(self, |position| &position.parts[at])
    }

    pub fn values(&self) -> &[Term] {
        self.position().map_or(&[], |position| &position.values)
    }

    /// A number that tells most positions apart, and is the same in every run.
    pub fn progress(&self) -> u64 {
        let Some(position) = self.position() else {
            return (*self == Control::Done).into();
        };
        position.parts.iter().fold(position.index as u64 + 2, |sum, part| {
            sum.wrapping_mul(1_000_003).wrapping_add(part.progress())
        })
    }

    /// Appends the values that it holds, at any depth.
    pub fn collect_values(&self, values: &mut Vec<Term>) {
        if let Some(position) = self.position() {
            values.extend_from_slice(&position.values);
            position.parts.iter().for_each(|part| part.collect_values(values));
        }
    }
}
