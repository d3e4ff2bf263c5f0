//! What the code before an instruction has established, so that a check or a load can be left out.

use ahash::{HashMap, HashSet};
use cranelift_codegen::ir::Value;

use crate::bytecode::{BlockId, Function, Op, Reg};
use crate::optimize::{Usage, predecessor_counts};
use crate::scalar::{BinOp, Cmp, Scalar};

/// A counter starts below this, so that it cannot overflow before it meets its bound.
const LARGEST_START: u64 = 1 << 30;

/// Something that holds from one place on, wherever that place has surely been passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Claim {
    NotNull(Value),
    InBounds {
        array: Value,
        index: Value,
    },
    Less(Value, Value),
    /// These two come with a value.
    Length(Value),
    Holds(Reg),
}

pub(super) struct Proofs {
    /// For each block, the span of the dominator tree under it, in preorder.
    spans: Vec<(u32, u32)>,
    /// The blocks that a single edge leads to.
    entered_once: Vec<bool>,
    claims: HashMap<Claim, (BlockId, Option<Value>)>,
    /// Registers that count up to a length or a constant, so that they never overflow or fall below zero.
    counters: HashSet<Reg>,
}

/// Each block's immediate dominator. The ways in, and handlers, which a block may leave for at any
/// point, have none. Blocks are in reverse postorder.
fn dominators(function: &Function, entry: BlockId) -> Vec<Option<usize>> {
    let mut parents: Vec<Option<Option<usize>>> = vec![None; function.blocks.len()];
    let roots = function.blocks.iter().filter_map(|block| block.handler).chain([BlockId(0), entry]);
    roots.for_each(|root| parents[root.index()] = Some(None));
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (at, block) in function.blocks.iter().enumerate() {
            block.terminator().each_target(|next| {
                let (mut common, mut other) = (Some(at), parents[next.index()].unwrap_or(Some(at)));
                while common != other {
                    let deeper = if common > other { &mut common } else { &mut other };
                    *deeper = deeper.and_then(|block| parents[block].flatten());
                }
                changed |= parents[next.index()].replace(common).is_some_and(|old| old != common);
            });
        }
    }
    parents.into_iter().map(Option::flatten).collect()
}

impl Proofs {
    pub fn new(function: &Function, usage: &Usage, entry: BlockId) -> Proofs {
        let parents = dominators(function, entry);
        let mut sizes = vec![1; parents.len()];
        (0..parents.len())
            .rev()
            .for_each(|at| parents[at].into_iter().for_each(|parent| sizes[parent] += sizes[at]));
        let (mut spans, mut free, mut next_root) = (Vec::new(), vec![0; parents.len()], 0);
        for (at, parent) in parents.iter().enumerate() {
            let next = parent.map_or(&mut next_root, |parent| &mut free[parent]);
            let start = std::mem::replace(next, *next + sizes[at]);
            free[at] = start + 1;
            spans.push((start, start + sizes[at]));
        }
        let entered_once = predecessor_counts(function)
            .into_iter()
            .zip(&parents)
            .map(|(count, parent)| count == 1 && parent.is_some())
            .collect();
        let mut proofs =
            Proofs { spans, entered_once, claims: HashMap::default(), counters: HashSet::default() };
        proofs.counters = proofs.find_counters(function, usage);
        proofs
    }

    fn dominates(&self, first: BlockId, second: BlockId) -> bool {
        let (start, end) = self.spans[first.index()];
        (start..end).contains(&self.spans[second.index()].0)
    }

    fn find_counters(&self, function: &Function, usage: &Usage) -> HashSet<Reg> {
        let lengths: HashSet<Reg> = function
            .instrs()
            .filter(|instr| matches!(instr.op, Op::Length { .. }))
            .flat_map(|instr| instr.op.outputs().iter().copied())
            .collect();
        let is_bound = |reg: Reg| {
            usage
                .constant(reg)
                .map_or(usage.is_single(reg) && lengths.contains(&reg), |bound| bound < LARGEST_START)
        };
        let (mut counters, mut others): (HashSet<Reg>, HashSet<Reg>) =
            (HashSet::default(), (0..function.params).map(Reg).collect());
        for (at, block) in (0..).map(BlockId).zip(&function.blocks) {
            // The register that a test guards on every way from the loop's top to this, its last block.
            let guarded = match *block.terminator() {
                Op::Jump { target } => match *function.blocks[target.index()].terminator() {
                    Op::Branch { cmp: Cmp::Lt, a, b, then, .. }
                        if is_bound(b) && self.entered_once[then.index()] && self.dominates(then, at) =>
                    {
                        Some(a)
                    }
                    _ => None,
                },
                _ => None,
            };
            for instr in &block.instrs {
                match instr.op {
                    Op::Const { value, .. } if value < LARGEST_START => {}
                    Op::Binary { op: BinOp::Add, ty: Scalar::I32, dst, a, b }
                        if dst == a
                            && guarded == Some(a)
                            && usage.constant(b) == Some(1)
                            && block.handler.is_none()
                            && counters.insert(a) => {}
                    _ => others.extend(instr.op.outputs().iter().copied()),
                }
            }
        }
        counters.retain(|&reg| !others.contains(&reg) && !usage.is_addressed(reg));
        counters
    }

    pub fn is_counter(&self, reg: Reg) -> bool {
        self.counters.contains(&reg)
    }

    /// Notes a claim for the rest of `block`, and for the blocks that it dominates.
    pub fn add(&mut self, block: BlockId, claim: Claim, value: Option<Value>) {
        self.claims.insert(claim, (block, value));
    }

    /// Notes a claim that holds on the edge to `block`.
    pub fn add_on_entry(&mut self, block: BlockId, claim: Claim) {
        if self.entered_once[block.index()] {
            self.add(block, claim, None);
        }
    }

    pub fn holds(&self, block: BlockId, claim: Claim) -> bool {
        self.claims.get(&claim).is_some_and(|&(origin, _)| self.dominates(origin, block))
    }

    pub fn value(&self, block: BlockId, claim: Claim) -> Option<Value> {
        self.claims.get(&claim).filter(|&&(origin, _)| self.dominates(origin, block))?.1
    }
}
