//! The sequences of choices that a move is known to make.

/// A point at which a rule chooses. It has no alternatives while no run has chosen there.
#[derive(Default)]
pub(super) struct Choices {
    alternatives: Vec<Choices>,
}

impl Choices {
    /// Gives the point after the choices `taken` at least `count` alternatives. False if it had them.
    pub fn widen(&mut self, taken: &[u32], count: usize) -> bool {
        let point = taken.iter().fold(self, |point, &at| &mut point.alternatives[at as usize]);
        let is_wider = count > point.alternatives.len();
        point.alternatives.resize_with(count.max(point.alternatives.len()), Choices::default);
        is_wider
    }

    /// Each sequence in order: for each choice, the alternative taken and how many there are.
    pub fn sequences(&self) -> Vec<Vec<(u32, u32)>> {
        let (mut found, mut open) = (Vec::new(), vec![(self, Vec::new())]);
        while let Some((point, taken)) = open.pop() {
            let count = point.alternatives.len() as u32;
            for (at, next) in (0..count).zip(&point.alternatives).rev() {
                open.push((next, [&taken[..], &[(at, count)]].concat()));
            }
            found.extend((count == 0).then_some(taken));
        }
        found
    }
}
