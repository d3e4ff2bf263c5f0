//! Narrows the values of a try to those that its [`Aim`] wants.
//!
//! That is sound only for values of which every combination would become a step. Where this is
//! certain before the rules run, it spares them the other rows; else it spares only the labels.

use mvm_compiler::machine::Role;
use mvm_vm::open::{Domain, Strategy, Term};
use mvm_vm::{Program, Scalar, TypeId, TypeKind};
use smallvec::SmallVec;

use crate::semantics::aim::next_random;
use crate::semantics::{Aim, Attempt, Clue, Flow};

/// Up to this many rows, a sample has them all.
const FEW_ROWS: u128 = 8;

impl Attempt<'_> {
    pub fn narrow_before_rules(&mut self) -> Flow<()> {
        let Some(aim) = self.aim else { return Ok(()) };
        let keeps_rows = self.rules.iter().all(|&(rule, lists_values)| {
            lists_values || rule.is_expanded() && !self.machine.needs_open_mode(rule.function())
        });
        if keeps_rows && self.has_rows_to_spare() { self.narrow(aim) } else { Ok(()) }
    }

    pub fn narrow_before_expansion(&mut self) -> Flow<()> {
        let Some(aim) = self.aim.filter(|_| self.has_rows_to_spare()) else { return Ok(()) };
        self.cells().settle()?;
        self.narrow(aim)
    }

    /// Whether it has open values, of which every combination is wanted so far.
    fn has_rows_to_spare(&self) -> bool {
        let goals = &self.cx.cells.goals;
        !self.cx.cells.is_empty() && goals.is_empty() && goals.settings.strategy == Strategy::Product
    }

    fn narrow(&mut self, aim: &Aim) -> Flow<()> {
        let Some(symbol) = self.symbol else { return Ok(()) };
        let slots = &self.action(symbol.action).slots;
        let (mut roots, mut clues, mut position) =
            (SmallVec::<[Term; 4]>::new(), SmallVec::<[_; 4]>::new(), 0);
        for at in self.shown_slots() {
            if let Some(term) = self.slots[at].term.as_ref().filter(|_| self.is_expanded(at)) {
                roots.push(term.clone());
                clues.push(aim.clue(slots[at].role, position));
            }
            position += usize::from(!matches!(slots[at].role, Role::Receiver | Role::Result));
        }
        let rows = self.cx.cells.product_size(&roots);
        let is_listable = rows.is_some_and(|rows| rows <= self.cx.cells.goals.settings.limit.into());
        match (aim.seed, rows) {
            (Some(seed), Some(rows)) if is_listable && rows > FEW_ROWS => self.draw(&roots, rows, seed),
            (None, _) if is_listable || aim.assumes_bounds => (roots.iter().zip(clues))
                .try_for_each(|(root, clue)| clue.map_or(Ok(()), |clue| self.follow(root, clue))),
            _ => Ok(()),
        }
    }

    fn draw(&mut self, roots: &[Term], rows: u128, mut seed: u64) -> Flow<()> {
        self.rows *= rows;
        for cell in self.cx.cells.cells_in(roots).into_iter().map(Term::Cell) {
            if let Some((_, domain)) = self.cx.cells.free(&cell) {
                let value = domain.member((u128::from(next_random(&mut seed)) % domain.size()) as usize);
                self.keep(&cell, &Domain::among(vec![value]))?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, term: &Term, clue: &Clue) -> Flow<()> {
        let (cells, program) = (&self.cx.cells, self.machine.vm.program());
        if let Term::Record(ty, parts) = cells.head(term).clone() {
            return fields(program, ty, &parts, clue).try_for_each(|(_, part, clue)| self.follow(part, clue));
        }
        let Some((cell, domain)) = cells.free(term) else { return Ok(()) };
        let cell = cells.cell(cell);
        let kept = match (domain, clue.object) {
            _ if cell.observed || cell.kept => None,
            (Domain::Integers(_), _) => integer(program, cell.ty, clue).map(|it| Domain::ranges([(it, it)])),
            (Domain::Among(members), Some(number)) if matches!(members.last(), Some(Term::Object(_))) => {
                let others = members.iter().filter(|member| !matches!(member, Term::Object(_)));
                Some(Domain::among(others.cloned().chain(cells.objects_numbered(number)).collect()))
            }
            (Domain::Among(members), _) => {
                let kept = members.iter().filter(|member| may_be(program, cell.ty, member, clue));
                Some(Domain::among(kept.cloned().collect()))
            }
            (Domain::Except(_), _) => None,
        };
        kept.map_or(Ok(()), |kept| self.keep(term, &kept))
    }

    fn keep(&mut self, cell: &Term, values: &Domain) -> Flow<()> {
        let action = self.symbol.map(|symbol| symbol.action);
        self.narrowed.extend(action.filter(|action| !self.narrowed.contains(action)));
        Ok(self.cells().restrict(cell, values)?)
    }
}

/// The parts of a record that a clue tells of, each with its type.
fn fields<'a>(
    program: &'a Program,
    ty: TypeId,
    parts: &'a [Term],
    clue: &'a Clue,
) -> impl Iterator<Item = (TypeId, &'a Term, &'a Clue)> {
    program.ty(ty).fields.iter().zip(parts).filter_map(|(field, part)| {
        let (_, clue) = clue.fields.iter().find(|(name, _)| **name == *field.name)?;
        Some((field.ty, part, clue))
    })
}

fn integer(program: &Program, ty: TypeId, clue: &Clue) -> Option<i128> {
    match &program.ty(ty).kind {
        TypeKind::Primitive(Scalar::Char) => clue.text.as_ref()?.encode_utf16().next().map(i128::from),
        TypeKind::Primitive(_) => clue.integer,
        TypeKind::Enum { underlying, members, .. } => clue.integer.or_else(|| {
            let (_, word) = members.iter().find(|(name, _)| Some(name.as_str()) == clue.text.as_deref())?;
            Some(underlying.integer(*word))
        }),
        _ => None,
    }
}

fn may_be(program: &Program, ty: TypeId, member: &Term, clue: &Clue) -> bool {
    match member {
        Term::Int(value) => integer(program, ty, clue).is_none_or(|wanted| wanted == *value),
        // The value may be a `float`, which a clue has only in its shortest digits.
        Term::Float(bits) => {
            clue.real.is_none_or(|wanted| wanted.is_nan() || wanted as f32 == f64::from_bits(*bits) as f32)
        }
        Term::Text(units) => {
            clue.text.as_ref().is_none_or(|text| text.encode_utf16().eq(units.iter().copied()))
        }
        Term::Record(ty, parts) => {
            fields(program, *ty, parts, clue).all(|(ty, part, clue)| may_be(program, ty, part, clue))
        }
        _ => true,
    }
}
