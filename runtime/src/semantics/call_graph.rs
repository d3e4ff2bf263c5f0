//! Finds the functions that may call certain natives.

use ahash::HashMap;
use mvm_vm::{Op, Program, Selector};

/// For each function, whether it may reach a native whose name starts with `prefix`.
pub fn callers_of(program: &Program, prefix: &str) -> Vec<bool> {
    let mut reaches = vec![false; program.functions.len()];
    let is_sought: Vec<bool> = program.natives.iter().map(|native| native.name.starts_with(prefix)).collect();
    if !is_sought.contains(&true) {
        return reaches;
    }
    let mut methods: HashMap<Selector, Vec<usize>> = HashMap::default();
    for &(selector, function) in program.types.iter().flat_map(|ty| &ty.methods) {
        methods.entry(selector).or_default().push(function.index());
    }
    let (mut callers, mut found) = (vec![Vec::new(); reaches.len()], Vec::new());
    for (caller, function) in program.functions.iter().enumerate() {
        for instr in function.blocks.iter().flat_map(|block| &block.instrs) {
            match &instr.op {
                Op::Call { func, .. } => callers[func.index()].push(caller),
                Op::CallVirtual { selector, .. } => {
                    methods
                        .get(selector)
                        .into_iter()
                        .flatten()
                        .for_each(|&method| callers[method].push(caller));
                }
                Op::CallNative { native, .. } if is_sought[native.index()] => found.push(caller),
                _ => {}
            }
        }
    }
    while let Some(function) = found.pop() {
        if !std::mem::replace(&mut reaches[function], true) {
            found.append(&mut callers[function]);
        }
    }
    reaches
}
