//! Iterators. The method only makes an object; its code runs in `MoveNext`, with its variables as fields.
//!
//! The field `state` is 0 at the start, positive at a `yield`, and -1 while running or when done.
//! `Dispose` complements a positive state, from which `MoveNext` runs only the `finally` blocks.

use mvm_vm::{BinOp, BlockId, Cmp, Op, Reg, Scalar, TypeId, Word};

use super::Lowering;
use super::emit::Value;
use super::place::Place;
use crate::csharp::link::{Class, Code, IteratorMethod, Target};
use crate::csharp::problem::Problem;
use crate::csharp::symbols::{LIBRARY, Ty};
use crate::csharp::tree::{Expr, Function, LocalId};

const DONE: Word = Word::MAX;

pub(super) struct Resumption {
    pub object: Reg,
    pub class: TypeId,
    state: Place,
    /// Where each value of `state` goes on.
    cases: Vec<(Word, BlockId)>,
}

impl<'a> Lowering<'a, '_> {
    /// The fields are the inherited `current`, then `state`, then the parameters and the captures.
    fn inputs(&self, function: &Function) -> Vec<(LocalId, Class)> {
        let params = function.params.iter().map(|&local| (local, Class::Declared(self.local_type(local))));
        params.chain(function.captures.iter().map(|&local| (local, self.capture_class(local)))).collect()
    }

    fn state_of(&mut self, object: Reg, class: TypeId) -> Place {
        let inherited = self.linker.layout(self.linker.class(class).seen_as()).words;
        Place::in_object(object, class, inherited, 1)
    }

    pub(super) fn start_iterator(&mut self, code: Code, element: Ty, inputs: &[Value]) {
        let function = &self.body.functions[code.function];
        let base = self.sym.type_named("Mvm.Iterator", &[element], LIBRARY);
        let has_reference =
            self.body.locals.iter().any(|local| local.is_ref && local.function == code.function);
        let Some(base) = base.filter(|_| !has_reference) else {
            return self
                .linker
                .report(Problem::error(self.span, "an iterator cannot have `ref`, `out` or `in` variables"));
        };
        let class = self.linker.class_id(Class::Iterator(code, base));
        self.linker.add_field(class, "state", Class::Declared(Ty::INT));
        for (local, field) in self.inputs(function) {
            self.linker.add_field(class, &self.body.locals[local].name, field);
        }
        let inputs = self.concatenated(inputs);
        self.give_iterator(class, inputs);
    }

    fn give_iterator(&mut self, class: TypeId, inputs: Value) {
        let object = self.new_object(self.linker.class(class), Value::default());
        let place = self.state_of(object, class).part(1, inputs.words);
        self.store(place, inputs);
        self.give(object.into());
    }

    pub(super) fn iterator_method(&mut self, method: IteratorMethod, code: Code, class: TypeId) {
        let (function, object) = (self.start(code), self.parameter(1).reg());
        let state = self.state_of(object, class);
        match method {
            IteratorMethod::MoveNext => {
                self.move_next(function, Resumption { object, class, state, cases: Vec::new() })
            }
            // Each enumeration runs on a copy, so the original stays as the call left it.
            IteratorMethod::GetEnumerator => {
                let words = self
                    .inputs(function)
                    .into_iter()
                    .map(|(_, field)| self.linker.words(field.seen_as()))
                    .sum();
                let inputs = self.load(state.part(1, words));
                self.give_iterator(class, inputs);
            }
            IteratorMethod::Dispose => {
                self.function.results = 0;
                let (zero, current, done) = (self.number(0), self.load(state).reg(), self.number(DONE));
                let is_suspended = self.define(|dst| Op::Compare { cmp: Cmp::Lt, dst, a: zero, b: current });
                self.unless_zero(is_suspended, |this| {
                    let complement = this.define(|dst| Op::Binary {
                        op: BinOp::Xor,
                        ty: Scalar::I32,
                        dst,
                        a: current,
                        b: done,
                    });
                    this.store(state, complement.into());
                    this.call_target(
                        Target::Iterator(IteratorMethod::MoveNext, code, class),
                        vec![object],
                        Ty::BOOL,
                    );
                });
                self.give(Value::default());
            }
        }
    }

    fn move_next(&mut self, function: &'a Function, mut resumption: Resumption) {
        let (state, [dispatch, start, end]) = (resumption.state, [(); 3].map(|()| self.new_block()));
        let (src, done) = (self.load(state).reg(), self.number(DONE));
        self.store(state, done.into());
        self.jump(dispatch);
        resumption.cases.push((0, start));
        self.iterator = Some(resumption);
        self.resume_at(start);
        let mut offset = 1;
        for (at, (local, field)) in self.inputs(function).into_iter().enumerate() {
            let place = state.part(offset, self.linker.words(field.seen_as()));
            offset += place.words;
            if at < function.params.len() {
                self.settle_param(local, place)
            } else {
                self.settle_capture(local, place)
            }
        }
        self.statements(&function.body);
        self.jump(end);
        self.enter(dispatch);
        let (keys, targets) =
            self.iterator.iter().flat_map(|resumption| resumption.cases.iter().copied()).unzip();
        self.emit(Op::Switch { src, keys, targets, otherwise: end });
        self.enter(end);
        self.finish_function(None);
    }

    pub(super) fn yield_value(&mut self, value: &'a Expr) {
        let (value, [disposed, resumed]) = (self.value(value), [(); 2].map(|()| self.new_block()));
        let Some(resumption) = self.iterator.as_mut().filter(|_| self.current.is_some()) else {
            return;
        };
        let (number, state) = (resumption.cases.len() as Word, resumption.state);
        let current = Place::in_object(resumption.object, resumption.class, 0, value.words);
        resumption.cases.extend([(number, resumed), (!number, disposed)]);
        let (number, has_value) = (self.number(number), self.number(1));
        self.store(current, value);
        self.store(state, number.into());
        self.give(has_value.into());
        self.resume_at(disposed);
        self.leave_to(0, |this| this.finish_function(None));
        self.resume_at(resumed);
    }
}
