//! The natives behind `Condition`, `Combination`, `Choice`, `Probability`, `Requirement` and `State`.

use super::{Capture, Cells, Cut, Strategy, Term, choice};
use crate::context::Context;
use crate::fault::{FailureKind, Stop};
use crate::heap::{mix, slots_of};
use crate::natives::{Native, NativeCall, Natives};

/// The names of the natives that steer parameter expansion start with this.
pub const COMBINATION_NATIVES: &str = "combination.";
/// Those that make open values, so that their callers must run in open mode, start with this.
pub const CHOICE_NATIVES: &str = "choice.";
/// The names of the natives that capture requirements start with this.
pub const CAPTURE_NATIVES: &str = "requirement.";

type Body = fn(&mut Context, NativeCall<'_>) -> Result<(), Stop>;

pub fn register(natives: &mut Natives) {
    natives.add("open.is_open", Native::new(is_value_open).testing_for_open_values());
    natives.add("condition.assume", Native::new(assume).testing_for_open_values());
    natives.add("condition.restrict", Native::new(restrict).taking_open_values());
    natives.add("open.stays_open", Native::new(stays_open).taking_open_values());
    natives.add("open.fix", Native::new(fix));
    natives.add("condition.fail", Native::new(fail));
    natives.add("requirement.capture", Native::new(capture));
    natives.add("choice.among", Native::new(choice::among));
    natives.add("probability.draw", Native::new(draw).drawing());
    let steering: [(&str, Body); 9] = [
        ("combination.interact", interact),
        ("combination.isolate", |cx, call| declare(cx, call, isolate)),
        ("combination.seed", |cx, call| declare(cx, call, seed)),
        ("combination.expand", |cx, call| declare(cx, call, |cells, terms| cells.expand(&terms))),
        ("combination.keep", |cx, call| declare(cx, call, keep)),
        ("combination.strategy", set_strategy),
        ("combination.limit", set_limit),
        ("choice.some", choice::some),
        ("state.instances", instances),
    ];
    for (name, body) in steering {
        natives.add(name, Native::new(body).taking_open_values());
    }
}

/// `bool IsOpen<T>(T value)`
fn is_value_open(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let ty = call.type_args[0];
    let any_open = |cx: &Context| match &cx.program().ty(ty).kind {
        kind if kind.scalar().is_some() => cx.cells.is_open(call.args[0]),
        kind if kind.is_reference() => cx.holds_open(call.args[0]),
        _ => {
            let mut words = slots_of(cx.program(), ty).into_iter().zip(call.args);
            words.any(|(slot, &word)| cx.cells.is_open(word) || (slot.is_reference() && cx.holds_open(word)))
        }
    };
    call.results[0] = (!cx.cells.is_empty() && any_open(cx)).into();
    Ok(())
}

/// `bool StaysOpen<T>(T value)`
fn stays_open(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let value = cx.read_term(call.type_args[0], call.args)?;
    call.results[0] = cx.cells.stays_open(&value).into();
    Ok(())
}

/// `long Fix(long value)`. Like most natives, it gets its argument as one value.
fn fix(_: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    call.results[0] = call.args[0];
    Ok(())
}

/// `bool AssumeIfOpen(bool condition)`: whether it was open. The step is disabled if it cannot hold.
fn assume(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let open = cx.cells.cell_of(call.args[0]);
    call.results[0] = open.is_some().into();
    open.map_or(Ok(()), |truth| cx.solve(|cells| cells.assume(truth)))
}

/// `bool Restrict<T>(T[] members, T value)`
fn restrict(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let (members, value) = (cx.read_items(call.args[0])?, cx.read_term(call.type_args[0], &call.args[1..])?);
    cx.cells.widen(&value);
    call.results[0] = match cx.cells.require_one_of(&value, &members) {
        Err(Cut::Infeasible) => 0,
        outcome => cx.solve(|_| outcome).map(|()| 1)?,
    };
    Ok(())
}

fn fail(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let message = cx.string(call.args[0])?.to_string();
    Err(cx.abort(FailureKind::Assertion, message))
}

/// `void Record(string id, bool assumed)`
fn capture(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    if cx.packer.is_some() && !cx.open && call.args[0] != 0 {
        let id = cx.object(call.args[0])?;
        return cx.with_packer(|packer, cx| packer.capture(cx, id, call.args[1] != 0));
    }
    if cx.cells.captures.is_some() && call.args[0] != 0 {
        let id = cx.string(call.args[0])?.to_string().into();
        cx.cells.capture(Capture { id, assumed: call.args[1] != 0 });
    }
    Ok(())
}

/// Hands the `params` array of a `Combination` call to `act`. A concrete call has nothing to expand.
fn declare(
    cx: &mut Context,
    call: NativeCall<'_>,
    act: impl FnOnce(&mut Cells, Vec<Term>) -> Result<(), Cut>,
) -> Result<(), Stop> {
    if !cx.open {
        return Ok(());
    }
    let terms = cx.read_items(call.args[0])?;
    cx.solve(|cells| act(cells, terms))
}

/// `void Interact(object[] values, int strength, bool deep)`
fn interact(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let (strength, deep) = (cx.concrete(call.args[1])? as usize, call.args[2] != 0);
    declare(cx, call, |cells, mut terms| {
        if deep {
            cells.shape_compounds(&terms)?;
            std::mem::take(&mut terms).iter().for_each(|term| cells.resolve(term).flatten_into(&mut terms));
        }
        cells.goals.interactions.push((strength.min(terms.len()), terms));
        Ok(())
    })
}

fn isolate(cells: &mut Cells, conditions: Vec<Term>) -> Result<(), Cut> {
    cells.goals.isolations.push(conditions);
    Ok(())
}

fn seed(cells: &mut Cells, conditions: Vec<Term>) -> Result<(), Cut> {
    cells.goals.seeds.push(conditions);
    Ok(())
}

fn keep(cells: &mut Cells, terms: Vec<Term>) -> Result<(), Cut> {
    cells.cells_in(&terms).into_iter().for_each(|cell| cells.cell_mut(cell).kept = true);
    Ok(())
}

fn set_strategy(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    cx.cells.goals.settings.strategy = match cx.concrete(call.args[0])? {
        0 => Strategy::None,
        1 => Strategy::Coverage,
        2 => Strategy::Pairwise,
        _ => Strategy::Product,
    };
    Ok(())
}

fn set_limit(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    cx.cells.goals.settings.limit = (cx.concrete(call.args[0])? as i64).max(1) as u64;
    Ok(())
}

/// A `double` from 0 up to 1.
fn draw(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    call.results[0] = ((mix(cx.draw()?, cx.cells.salt) >> 11) as f64 / (1u64 << 53) as f64).to_bits();
    Ok(())
}

/// `TArray Instances<T, TArray>()`
fn instances(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    cx.require_general_state()?;
    let objects = cx.instances_of(call.type_args[0])?;
    let array = cx.new_array(call.type_args[1], objects.len())?;
    cx.elements_mut(array).copy_from_slice(&objects);
    call.results[0] = array.word();
    Ok(())
}
