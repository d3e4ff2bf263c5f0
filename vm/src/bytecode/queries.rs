//! What the optimiser and the tiers ask of instructions, blocks and functions.

use smallvec::SmallVec;

use super::{Block, BlockId, Function, Instr, Kind, Op, Reg, Role};
use crate::scalar::Word;

impl Op {
    /// Loads a word of a known kind.
    pub(crate) fn fixed(dst: Reg, kind: Kind, value: Word) -> Op {
        match kind {
            Kind::Zero | Kind::Number => Op::Const { dst, value },
            _ if value == 0 => Op::Const { dst, value },
            _ => Op::Pointer { dst, kind, value },
        }
    }

    /// The register that it gives a fixed word, and that word.
    pub(crate) fn constant(&self) -> Option<(Reg, Word)> {
        match *self {
            Op::Const { dst, value } | Op::Pointer { dst, value, .. } => Some((dst, value)),
            _ => None,
        }
    }

    /// Whether it only computes its outputs, and cannot fail.
    pub(crate) fn is_pure(&self) -> bool {
        match *self {
            Op::Binary { op, ty, .. } => !op.can_fault(ty),
            Op::Convert { checked, .. } => !checked,
            Op::Const { .. }
            | Op::Literal { .. }
            | Op::Pointer { .. }
            | Op::Move { .. }
            | Op::Compare { .. }
            | Op::ContentEqual { .. }
            | Op::ContentOrder { .. }
            | Op::LoadStatic { .. }
            | Op::StaticAddr { .. }
            | Op::Pinned { .. }
            | Op::RegAddr { .. }
            | Op::IsInstance { .. } => true,
            _ => false,
        }
    }

    /// Whether it may throw.
    pub(crate) fn can_fail(&self) -> bool {
        let safe = matches!(
            self,
            Op::StoreStatic { .. }
                | Op::Jump { .. }
                | Op::Branch { .. }
                | Op::Switch { .. }
                | Op::Patch { .. }
                | Op::Return { .. }
                | Op::Disable
        );
        !safe && !self.is_pure()
    }

    /// The register that it checks for null before all else.
    pub(crate) fn dereferenced(&self) -> Option<Reg> {
        match *self {
            Op::Load { base, .. } | Op::Store { base, .. } | Op::FieldAddr { base, .. } => Some(base),
            Op::CheckNull { object } | Op::CheckMutable { object } | Op::TypeOf { object, .. } => {
                Some(object)
            }
            Op::Length { array, .. }
            | Op::LoadElem { array, .. }
            | Op::StoreElem { array, .. }
            | Op::ElemAddr { array, .. } => Some(array),
            _ => None,
        }
    }

    /// Renames every register, also those whose address it takes.
    pub(crate) fn map_registers(&mut self, map: impl Fn(Reg) -> Reg) {
        self.each_reg_mut(|reg, _| *reg = map(*reg));
        if let Op::RegAddr { first, .. } = self {
            *first = map(*first);
        }
    }

    /// The registers that it reads, in operand order.
    pub(crate) fn inputs(&self) -> SmallVec<[Reg; 4]> {
        let mut inputs = SmallVec::new();
        self.each_input(|reg| inputs.push(reg));
        inputs
    }

    #[inline]
    pub(crate) fn each_input(&self, mut visit: impl FnMut(Reg)) {
        self.each_reg(|&reg, role| {
            if role != Role::Def {
                visit(reg)
            }
        });
    }

    pub(crate) fn reads(&self, reg: Reg) -> bool {
        let mut reads = false;
        self.each_input(|input| reads |= input == reg);
        reads
    }
}

impl Function {
    /// Analysing it would take time and memory by blocks times registers, so it is only interpreted.
    pub(crate) fn is_huge(&self) -> bool {
        self.blocks.len() as u64 * u64::from(self.registers) > 1 << 28
    }

    /// Every cycle has an edge to a block that comes no later. In reverse postorder, only cycles do.
    pub(crate) fn has_loop(&self) -> bool {
        let mut loops = false;
        for (at, block) in self.blocks.iter().enumerate() {
            block.each_successor(|next| loops |= next.index() <= at);
        }
        loops
    }

    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.instrs.len()).sum()
    }

    pub(crate) fn instrs(&self) -> impl Iterator<Item = &Instr> {
        self.blocks.iter().flat_map(|block| &block.instrs)
    }

    pub(crate) fn new_reg(&mut self) -> Reg {
        self.registers += 1;
        Reg(self.registers - 1)
    }

    pub(crate) fn push_block(&mut self, instrs: Vec<Instr>, handler: Option<BlockId>) -> BlockId {
        self.blocks.push(Block { instrs, handler });
        BlockId(self.blocks.len() as u32 - 1)
    }
}

impl Block {
    /// Renames the blocks that it leads to, its handler included.
    pub(crate) fn retarget(&mut self, map: impl Fn(BlockId) -> BlockId) {
        self.handler = self.handler.map(&map);
        if let Some(last) = self.instrs.last_mut() {
            last.op.each_target_mut(|target| *target = map(*target));
        }
    }

    /// Whether it ends in a failure, and so is rarely reached.
    pub(crate) fn is_cold(&self) -> bool {
        matches!(self.terminator(), Op::Throw { .. } | Op::Resume | Op::Trap { .. })
    }

    pub(crate) fn terminator(&self) -> &Op {
        &self.instrs[self.instrs.len() - 1].op
    }

    /// Where control can go next, its handler included.
    pub(crate) fn successors(&self) -> SmallVec<[BlockId; 4]> {
        let mut successors = SmallVec::new();
        self.each_successor(|next| successors.push(next));
        successors
    }

    #[inline]
    pub(crate) fn each_successor(&self, mut visit: impl FnMut(BlockId)) {
        self.terminator().each_target(|&target| visit(target));
        self.handler.into_iter().for_each(visit);
    }
}
