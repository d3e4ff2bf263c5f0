//! Patterns, ready to be matched against the values of a step.

use mvm_compiler::machine::{Code, MachineDefinition, Pattern, VariableId};
use mvm_vm::open::{Domain, Fork, Term};
use mvm_vm::{Program, TypeId, TypeKind};

use crate::semantics::{Attempt, Flow, require};

pub struct Matcher {
    ty: TypeId,
    form: Form,
}

enum Form {
    Any,
    Value(Term),
    Among(Domain),
    Range(Box<[Matcher; 2]>),
    /// With the indices of the fields to follow, each in its record's type.
    Variable(VariableId, Vec<(TypeId, usize)>),
    Record(TypeId, Vec<(usize, Matcher)>),
    Items(Vec<Matcher>),
    OneOf(Vec<Matcher>),
    Computed(Code),
    Members(Code),
    Instances(TypeId),
    Sized(usize, usize),
}

impl Matcher {
    pub fn new(pattern: &Pattern, ty: TypeId, machine: &MachineDefinition, program: &Program) -> Matcher {
        let nested = |pattern: &Pattern, ty: TypeId| Matcher::new(pattern, ty, machine, program);
        let def = program.ty(ty);
        let field = |ty: TypeId, name: &str| {
            let fields = &program.ty(ty).fields;
            let at =
                fields.iter().rposition(|field| field.name == name).expect("the compiler checks field names");
            (at, fields[at].ty)
        };
        let present = |pattern: &Pattern| {
            let has_value = Matcher { ty: def.fields[0].ty, form: Form::Value(Term::Int(1)) };
            Form::Record(ty, vec![(0, has_value), (1, nested(pattern, def.fields[1].ty))])
        };
        let form = match pattern {
            Pattern::Any => Form::Any,
            Pattern::Null => Form::Value(Term::zero(program, ty)),
            Pattern::Computed(code) => Form::Computed(code.clone()),
            Pattern::Members(code) => Form::Members(code.clone()),
            Pattern::OneOf(patterns) => {
                Form::OneOf(patterns.iter().map(|pattern| nested(pattern, ty)).collect())
            }
            Pattern::Variable(variable, names) => {
                let (mut reached, mut path) = (machine.variables[*variable].ty, Vec::new());
                for name in names {
                    let (at, next) = field(reached, name);
                    path.push((std::mem::replace(&mut reached, next), at));
                }
                match def.kind == TypeKind::Nullable && program.ty(reached).kind != TypeKind::Nullable {
                    true => present(pattern),
                    false => Form::Variable(*variable, path),
                }
            }
            _ if def.kind == TypeKind::Nullable => present(pattern),
            Pattern::Scalar(word) => {
                Form::Value(def.kind.scalar().map_or(Term::Null, |scalar| Term::scalar(scalar, *word)))
            }
            Pattern::String(text) => Form::Value(Term::Text(text.encode_utf16().collect())),
            Pattern::Range(ends) => Form::Range(Box::new(ends.each_ref().map(|end| nested(end, ty)))),
            Pattern::Instances(ty) => Form::Instances(*ty),
            Pattern::Sized(min, max) => Form::Sized(*min, *max),
            Pattern::Record(record, fields) => {
                let fields = fields.iter().map(|(name, pattern)| (field(*record, name), pattern));
                Form::Record(*record, fields.map(|((at, ty), pattern)| (at, nested(pattern, ty))).collect())
            }
            Pattern::Collection(items) => {
                let element = def.kind.element().unwrap_or_default();
                let pair = |pair: &[Pattern]| {
                    let parts = pair
                        .iter()
                        .zip(&program.ty(element).fields)
                        .map(|(part, field)| nested(part, field.ty));
                    Matcher::folded(element, Form::Record(element, parts.enumerate().collect()), program)
                };
                Form::Items(match def.kind {
                    TypeKind::Map(_) => items.chunks(2).map(pair).collect(),
                    _ => items.iter().map(|item| nested(item, element)).collect(),
                })
            }
        };
        Matcher::folded(ty, form, program)
    }

    /// Replaces a form whose parts are all constant by the value or the domain that it stands for.
    fn folded(ty: TypeId, form: Form, program: &Program) -> Matcher {
        let value = |matcher: &Matcher| match &matcher.form {
            Form::Value(term) => Some(term.clone()),
            _ => None,
        };
        let constant = match &form {
            Form::Items(items) => items
                .iter()
                .map(value)
                .collect::<Option<_>>()
                .map(|items| Form::Value(Term::items(program, ty, items))),
            Form::Record(record, fields) => {
                let field =
                    |at: usize| fields.iter().find(|field| field.0 == at).and_then(|field| value(&field.1));
                let fields = (0..program.ty(*record).fields.len()).map(field).collect::<Option<_>>();
                fields.map(|fields| Form::Value(Term::Record(*record, fields)))
            }
            Form::Range(ends) => value(&ends[0]).zip(value(&ends[1])).map(|ends| Form::Among(between(ends))),
            Form::OneOf(options) => {
                let listed = Domain::among(options.iter().filter_map(value).collect());
                let union = options.iter().try_fold(listed, |all, option| match &option.form {
                    Form::Value(_) => Some(all),
                    Form::Among(domain) => Some(all.union(domain)),
                    _ => None,
                });
                union.map(Form::Among)
            }
            _ => None,
        };
        Matcher { ty, form: constant.unwrap_or(form) }
    }

    pub fn is_any(&self) -> bool {
        matches!(self.form, Form::Any)
    }

    /// Requires a slot of the step to match. It makes no open value where it can do without.
    pub fn require_slot(&self, slot: usize, attempt: &mut Attempt<'_>) -> Flow<()> {
        match &self.form {
            Form::Any => Ok(()),
            Form::Value(value) => attempt.supply(slot, value.clone()),
            Form::Variable(variable, path) if attempt.slots[slot].term.is_none() => {
                let value = field_of(*variable, path, attempt)?;
                attempt.supply(slot, value)
            }
            _ => self.require(&attempt.slot(slot), attempt),
        }
    }

    pub fn require(&self, term: &Term, attempt: &mut Attempt<'_>) -> Flow<()> {
        require(self.test(term, true, attempt)?)
    }

    /// Whether `term` matches. With `wanted`, does not follow the side on which it does not.
    fn test(&self, term: &Term, wanted: bool, attempt: &mut Attempt<'_>) -> Flow<bool> {
        let equals = |value: &Term, attempt: &mut Attempt<'_>| {
            if wanted && value.is_ground() {
                attempt.cells().widen(term);
            }
            Ok(attempt.cells().unify(term, value, wanted)?)
        };
        let is_in = |domain: &Domain, attempt: &mut Attempt<'_>| match wanted {
            true => {
                attempt.cells().widen(term);
                Ok(attempt.cells().restrict(term, domain).map(|()| true)?)
            }
            false => Ok(attempt.cells().is_in(term, domain)?),
        };
        match &self.form {
            Form::Any => Ok(true),
            Form::Value(value) => equals(value, attempt),
            Form::Among(domain) => is_in(domain, attempt),
            Form::Range(ends) => is_in(&between((ends[0].value(attempt)?, ends[1].value(attempt)?)), attempt),
            Form::Variable(variable, path) if path.is_empty() && attempt.variables[*variable].is_none() => {
                attempt.variables[*variable] = Some(term.clone());
                Ok(true)
            }
            Form::Variable(variable, path) => {
                let value = field_of(*variable, path, attempt)?;
                equals(&attempt.cells().resolve(&value), attempt)
            }
            Form::Computed(code) => {
                let words = attempt.run(code)?;
                equals(&attempt.term(self.ty, &words)?, attempt)
            }
            Form::Instances(ty) => {
                attempt.load()?;
                is_in(&attempt.cx.cells.instances(*ty), attempt)
            }
            Form::Members(code) => {
                if wanted && let Some(domain) = attempt.guess(term, code)? {
                    return is_in(&domain, attempt);
                }
                let members = attempt.members(code)?;
                if members.iter().all(Term::is_ground) {
                    return is_in(&Domain::among(members), attempt);
                }
                first_match(&members, wanted, attempt, |member, wanted, attempt| {
                    Ok(attempt.cells().unify(term, member, wanted)?)
                })
            }
            Form::OneOf(options) => first_match(options, wanted, attempt, |option, wanted, attempt| {
                option.test(term, wanted, attempt)
            }),
            Form::Record(ty, fields) => {
                let record = record_of(term, *ty, attempt)?;
                if !matches!(record, Term::Record(found, _) if found == *ty) {
                    return Ok(false);
                }
                all_match(fields.iter().map(|(at, field)| (field, &record.parts()[*at])), wanted, attempt)
            }
            Form::Items(items) => {
                let parts = self.fresh_items(items.len(), attempt);
                let shaped = all_match(items.iter().zip(&parts), true, attempt)?;
                let collection = attempt.cells().resolve(&Term::Items(self.ty, parts.into()));
                Ok(shaped && attempt.cells().unify(term, &collection, wanted)?)
            }
            Form::Sized(min, max) => {
                if attempt.cx.cells.free(term).is_none() {
                    let collection = attempt.cx.cells.head(term);
                    return Ok(*collection != Term::Null && (*min..=*max).contains(&collection.parts().len()));
                }
                let length =
                    min + attempt.cells().trail.choose((max + 1).saturating_sub(*min).max(1), Fork::Path);
                equals(&Term::Items(self.ty, self.fresh_items(length, attempt).into()), attempt)
            }
        }
    }

    /// What a pattern for a single value stands for. Forks if that is open.
    fn value(&self, attempt: &mut Attempt<'_>) -> Flow<Term> {
        let term = match &self.form {
            Form::Value(value) => return Ok(value.clone()),
            Form::Variable(variable, path) => field_of(*variable, path, attempt)?,
            Form::Computed(code) => attempt.run(code).and_then(|words| attempt.term(self.ty, &words))?,
            _ => unreachable!("the compiler allows no other end of a range"),
        };
        Ok(attempt.cells().ground(&term)?)
    }

    fn fresh_items(&self, count: usize, attempt: &mut Attempt<'_>) -> Vec<Term> {
        let element = attempt.cx.program().ty(self.ty).kind.element().unwrap_or_default();
        (0..count).map(|at| attempt.cells().fresh(element, &format!("item{at}").into())).collect()
    }
}

fn between(ends: (Term, Term)) -> Domain {
    match ends {
        (Term::Int(low), Term::Int(high)) => Domain::ranges([(low, high)]),
        _ => unreachable!("the compiler allows only ranges of integers"),
    }
}

/// Whether one of the options matches. Where that is `wanted`, each is a way of its own.
fn first_match<T>(
    options: &[T],
    wanted: bool,
    attempt: &mut Attempt<'_>,
    test: impl Fn(&T, bool, &mut Attempt<'_>) -> Flow<bool>,
) -> Flow<bool> {
    if wanted && !options.is_empty() {
        let chosen = attempt.cells().trail.choose(options.len(), Fork::Incidental);
        return test(&options[chosen], true, attempt);
    }
    for option in options {
        if test(option, false, attempt)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn all_match<'a>(
    pairs: impl Iterator<Item = (&'a Matcher, &'a Term)>,
    wanted: bool,
    attempt: &mut Attempt<'_>,
) -> Flow<bool> {
    for (matcher, term) in pairs {
        if !matcher.test(term, wanted, attempt)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The top of a term that should be a record of type `ty`. An open compound value becomes one.
fn record_of(term: &Term, ty: TypeId, attempt: &mut Attempt<'_>) -> Flow<Term> {
    let cells = attempt.cells();
    if let Some((cell, Domain::Except(_))) = cells.free(term) {
        let record = cells.fresh_record(ty, &cells.cell(cell).name.clone());
        cells.require_equal(term, &record)?;
    }
    Ok(cells.value_head(term)?)
}

fn field_of(variable: VariableId, path: &[(TypeId, usize)], attempt: &mut Attempt<'_>) -> Flow<Term> {
    let mut term = attempt.variable(variable);
    for &(ty, at) in path {
        term =
            record_of(&term, ty, attempt)?.parts().get(at).cloned().ok_or(crate::semantics::Halt::Pruned)?;
    }
    Ok(term)
}
