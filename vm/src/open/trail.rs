//! The choices of one run. Running again along a changed trail is how a computation forks.

/// What a choice is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fork {
    /// Which operand, action or rule takes the step.
    Structure,
    /// Which way the code goes. Parameter expansion covers each such path.
    Path,
    /// A split that only keeps domains independent, and needs no row of its own.
    Incidental,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Choice {
    taken: u32,
    count: u32,
    fork: Fork,
}

/// Walks a tree of choices depth first, one run for each leaf.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    choices: Vec<Choice>,
    /// How many of them this run has made.
    position: usize,
    /// How many of them [`Trail::advance`] leaves alone.
    fixed: usize,
    /// This run counts for nothing, and the next makes the same choices.
    repeats: bool,
}

impl Trail {
    /// Picks one of `count` alternatives, which must be at least one.
    pub fn choose(&mut self, count: usize, fork: Fork) -> usize {
        if count == 1 {
            return 0;
        }
        if self.position == self.choices.len() {
            let count = count as u32;
            self.choices.push(Choice { taken: 0, count, fork });
        }
        self.position += 1;
        self.choices[self.position - 1].taken as usize
    }

    /// Takes one given alternative of `count`, if there is such a one.
    pub fn insist(&mut self, taken: usize, count: usize, fork: Fork) -> Option<usize> {
        if self.position == self.choices.len() {
            self.choices.push(Choice { taken: taken as u32, count: 0, fork });
        }
        self.position += 1;
        (taken < count).then_some(taken)
    }

    pub fn clear(&mut self) {
        self.choices.clear();
        (self.position, self.fixed, self.repeats) = (0, 0, false);
    }

    pub(super) fn repeat(&mut self) {
        self.repeats = true;
    }

    /// Whether the outcome of this run must be dropped, as [`Trail::advance`] will stay at its leaf.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    pub(super) fn rewound(&self) -> Trail {
        Trail { position: 0, ..self.clone() }
    }

    /// Skips the leaves that differ from this one in values only.
    pub fn abandon_values(&mut self) {
        let values = self.choices.iter_mut().rev().take_while(|choice| choice.fork != Fork::Structure);
        values.for_each(|choice| choice.count = 0);
    }

    /// Moves to the next leaf; false if there is none.
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        if std::mem::take(&mut self.repeats) {
            return true;
        }
        while self.choices.len() > self.fixed {
            match self.choices.last_mut() {
                Some(last) if last.taken + 1 < last.count => {
                    last.taken += 1;
                    return true;
                }
                _ => self.choices.pop(),
            };
        }
        false
    }

    /// The alternatives taken at the forks that `keep` selects.
    pub fn taken(&self, keep: impl Fn(Fork) -> bool) -> impl Iterator<Item = u32> {
        let kept = self.choices[..self.position].iter().filter(move |choice| keep(choice.fork));
        kept.map(|choice| choice.taken)
    }

    /// A trail that repeats this one, offers `row` to [`Trail::given_row`], and is free from there on.
    pub(super) fn with_row(&self, row: &[usize]) -> Trail {
        let given = |taken: usize| Choice { taken: taken as u32, count: 0, fork: Fork::Path };
        let mut choices = self.choices.clone();
        choices.push(given(row.len()));
        choices.extend(row.iter().copied().map(given));
        Trail { fixed: choices.len(), position: 0, choices, repeats: false }
    }

    pub(super) fn given_row(&mut self) -> Option<Vec<usize>> {
        let (length, rest) = self.choices[self.position..].split_first()?;
        let row = &rest[..length.taken as usize];
        self.position += 1 + row.len();
        Some(row.iter().map(|choice| choice.taken as usize).collect())
    }
}
