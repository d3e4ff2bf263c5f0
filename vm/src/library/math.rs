//! The functions of `System.Math` on doubles.

use crate::Natives;
use crate::native::{Exception, typed};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

pub fn install(natives: &mut Natives) {
    let unary: [(_, Unary); _] = [
        ("math.floor", f64::floor),
        ("math.ceiling", f64::ceil),
        ("math.truncate", f64::trunc),
        ("math.sqrt", f64::sqrt),
        ("math.cbrt", f64::cbrt),
        ("math.exp", f64::exp),
        ("math.log", f64::ln),
        ("math.log2", f64::log2),
        ("math.log10", f64::log10),
        ("math.sin", f64::sin),
        ("math.cos", f64::cos),
        ("math.tan", f64::tan),
        ("math.asin", f64::asin),
        ("math.acos", f64::acos),
        ("math.atan", f64::atan),
        ("math.sinh", f64::sinh),
        ("math.cosh", f64::cosh),
        ("math.tanh", f64::tanh),
    ];
    for (name, function) in unary {
        natives.add(name, typed(move |_, x| Ok(function(x))));
    }
    let binary: [(_, Binary); _] = [
        ("math.pow", f64::powf),
        ("math.atan2", f64::atan2),
        ("math.copy_sign", f64::copysign),
        ("math.min", minimum),
        ("math.max", |a, b| -minimum(-a, -b)),
    ];
    for (name, function) in binary {
        natives.add(name, typed(move |_, (a, b)| Ok(function(a, b))));
    }
    natives.add("math.round", typed(|_, (x, mode)| Ok(round(x, mode))));
    natives.add("math.single_bits", typed(|_, x: f32| Ok(x.to_bits() as i32)));
    natives.add("math.single_from_bits", typed(|_, bits| Ok(f32::from_bits(bits))));
}

/// NaN wins, and negative zero is less than zero.
fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || (!b.is_nan() && a.total_cmp(&b).is_le()) { a } else { b }
}

/// `mode` is a `MidpointRounding`.
fn round(x: f64, mode: u32) -> Result<f64, Exception> {
    let modes = [f64::round_ties_even, f64::round, f64::trunc, f64::floor, f64::ceil];
    let round = modes.get(mode as usize);
    round.map(|round| round(x)).ok_or_else(|| {
        Exception::argument(format!(
            "The value '{mode}' is not valid for this usage of the type MidpointRounding. (Parameter 'mode')"
        ))
    })
}
