//! Finds a few of a state's steps without running the others: those that may be a step which
//! happened outside, or a sample.

use std::sync::Arc;

use mvm_compiler::machine::{ActionId, Role};
use mvm_vm::Value;

use super::{Focus, Stepper, Steps};
use crate::Result;

/// An action whose drawn rows are refused this often has few rows, so they are listed.
const MOST_DRAWS: u64 = 8;

/// The steps that are wanted. Unlike a [`Focus`], it adds none to those of the state, and it may
/// leave in some that are not wanted: rows that a strategy selects can only be found all together.
#[derive(Default)]
pub struct Aim {
    /// Empty for all.
    pub actions: Vec<ActionId>,
    pub receiver: Clue,
    pub arguments: Vec<Clue>,
    pub result: Clue,
    /// Whether the rules are known to bound an argument whose domain is too large to list.
    pub assumes_bounds: bool,
    /// Picks one of an action's rows, if it has many.
    pub seed: Option<u64>,
}

/// What is known of a value, for each kind of type that it may have.
#[derive(Clone, Default)]
pub struct Clue {
    /// Also of a bool or an enum.
    pub integer: Option<i128>,
    pub real: Option<f64>,
    /// Of a string, a character or an enum's member.
    pub text: Option<Arc<str>>,
    /// An object's number within its type.
    pub object: Option<u32>,
    pub fields: Vec<(Arc<str>, Clue)>,
}

impl Aim {
    pub(super) fn allows(&self, action: ActionId) -> bool {
        self.actions.is_empty() || self.actions.contains(&action)
    }

    /// For a slot that has `position` arguments before it.
    pub(super) fn clue(&self, role: Role, position: usize) -> Option<&Clue> {
        match role {
            Role::Receiver => Some(&self.receiver),
            Role::Result => Some(&self.result),
            Role::In | Role::Out | Role::Ref => self.arguments.get(position),
        }
    }
}

impl From<&Value> for Clue {
    fn from(value: &Value) -> Clue {
        let mut clue = Clue::default();
        match value {
            Value::Bool(value) => clue.integer = Some((*value).into()),
            Value::Int(value) | Value::Enum { value, .. } => clue.integer = Some(*value),
            Value::Single(bits) => clue.real = Some(f32::from_bits(*bits).into()),
            Value::Double(bits) => clue.real = Some(f64::from_bits(*bits)),
            Value::Char(unit) => clue.text = String::from_utf16(&[*unit]).ok().map(Arc::from),
            Value::String(text) => clue.text = Some(text.clone()),
            Value::Object { number, .. } => clue.object = Some(*number),
            Value::Struct { fields, .. } => {
                clue.fields = fields.iter().map(|(name, field)| (name.clone(), field.into())).collect();
            }
            _ => {}
        }
        clue
    }
}

impl Stepper {
    /// The steps that `aim` wants, with their labels and in their usual order.
    pub fn aim(&mut self, state: &[u64], aim: &Aim) -> Result<Steps> {
        self.find(state, Some(Focus::ALL), Some(aim), true)
    }

    /// At least one step of each action that is enabled. These are all of the state's steps, unless
    /// the first part has [narrowed](Steps::narrowed) an action.
    pub fn sample(&mut self, state: &[u64], seed: u64) -> Result<Vec<Steps>> {
        let mut parts = vec![self.aim(state, &Aim { seed: Some(seed), ..Aim::default() })?];
        for action in parts[0].narrowed.clone() {
            if parts[0].steps.iter().any(|step| step.key.action() == Some(action)) {
                continue;
            }
            for draw in 1..=MOST_DRAWS {
                let seed = (draw < MOST_DRAWS).then_some(seed.wrapping_add(draw << 32));
                let found = self.aim(state, &Aim { actions: vec![action], seed, ..Aim::default() })?;
                if !found.steps.is_empty() {
                    parts.push(found);
                    break;
                }
            }
        }
        Ok(parts)
    }

    /// About how many steps a state has, a call counting once for each of its returns.
    pub fn breadth(&mut self, state: &[u64]) -> Result<u128> {
        let mut breadth = 0;
        for part in self.sample(state, 0)? {
            for step in &part.steps {
                let returns = match super::state::is_inside_call(part.target(step)) {
                    true => self.breadth(part.target(step))?,
                    false => 0,
                };
                breadth += step.rows * returns.max(1);
            }
        }
        Ok(breadth)
    }
}

/// SplitMix64: the number that follows `state`. A seed must mean the same walk in every release, so
/// no library's choice will do.
pub fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mut bits = *state;
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
