//! The data of a try, and the calls of code that runs on it.

use std::borrow::Cow;

use mvm_compiler::machine::Code;
use mvm_vm::open::Term;
use mvm_vm::{FuncId, Stop, TypeId, Words};

use crate::Error;
use crate::graph::Fault;
use crate::semantics::state::Header;
use crate::semantics::{Attempt, Flow, Halt};

/// The statics and heap of a try.
pub struct Data<'m> {
    /// What the try started from.
    pub snapshot: Cow<'m, [u8]>,
    /// How many cells occur in that.
    pub cells: usize,
    /// The context holds the data, and code may have changed it.
    pub loaded: bool,
    /// The context may hold open values.
    open: bool,
}

impl<'m> Data<'m> {
    pub fn is_replaced(&self) -> bool {
        matches!(self.snapshot, Cow::Owned(_))
    }

    pub fn of(header: &Header, snapshot: Cow<'m, [u8]>) -> Data<'m> {
        Data { snapshot, cells: header.cells_in_data, loaded: false, open: header.cells_in_data > 0 }
    }
}

impl Attempt<'_> {
    /// Puts the data into the context, if it is not there yet.
    pub fn load(&mut self) -> Flow<()> {
        if !self.data.loaded {
            let restored = self.cx.restore_under_cells(&self.data.snapshot);
            self.check(restored)?;
            self.data.loaded = true;
        }
        Ok(())
    }

    /// The data as it is now.
    pub fn snapshot(&mut self) -> Flow<Vec<u8>> {
        if !self.data.loaded {
            return Ok(self.data.snapshot.to_vec());
        }
        let mut bytes = Vec::with_capacity(self.data.snapshot.len() + 16);
        let taken = self.cx.snapshot(&[], &mut bytes);
        self.check(taken).map(|()| bytes)
    }

    /// Goes on with other data, which has `cells` open values.
    pub fn replace_data(&mut self, snapshot: &[u8], cells: usize) {
        self.data = Data { snapshot: Cow::Owned(snapshot.to_vec()), cells, loaded: false, open: cells > 0 };
    }

    /// Says what it means for the step that the VM stopped.
    pub fn check<T>(&mut self, outcome: Result<T, Stop>) -> Flow<T> {
        outcome.map_err(|stop| match stop {
            Stop::Disabled if self.cx.was_too_curious() => Halt::Undecided,
            Stop::Disabled if self.cx.cells.candidate.is_some() => Halt::Suspended,
            Stop::Disabled => {
                if let Some(failure) = self.cx.refusal() {
                    self.refusal = Some(Box::new(Fault::of(&failure, &self.machine.sources)));
                }
                Halt::Pruned
            }
            Stop::Thrown | Stop::Aborted => match self.cx.failure() {
                failure if failure.kind.is_error_state() => {
                    Halt::Fault(Box::new(Fault::of(&failure, &self.machine.sources)))
                }
                failure => Error::of(&failure, &self.machine.sources).into(),
            },
        })
    }

    /// The words of a value, for a call.
    pub fn words(&mut self, ty: TypeId, term: &Term) -> Flow<Words> {
        self.load()?;
        let term = self.cx.cells.resolve(term);
        self.data.open |= !term.is_ground();
        let words = self.cx.write_term(ty, &term);
        self.check(words)
    }

    pub fn term(&mut self, ty: TypeId, words: &[u64]) -> Flow<Term> {
        let term = self.cx.read_term(ty, words);
        self.check(term)
    }

    /// Calls a rule, or code of the script.
    pub fn invoke(&mut self, function: FuncId, arguments: &[u64]) -> Flow<Words> {
        self.has_run_code = true;
        self.call_function(function, arguments)
    }

    /// Open mode runs only where the function may meet open values.
    fn call_function(&mut self, function: FuncId, arguments: &[u64]) -> Flow<Words> {
        self.load()?;
        self.data.open |= self.machine.needs_open_mode(function) || self.cx.explains_conditions();
        let results = match self.data.open {
            true => self.cx.call_open(function, arguments),
            false => self.cx.call(function, arguments),
        };
        self.check(results)
    }

    /// Whether a function of the state returns true.
    pub fn holds(&mut self, function: FuncId, arguments: &[u64]) -> Flow<bool> {
        let answer = self.call_function(function, arguments)?[0];
        let answer = self.cx.concrete(answer);
        Ok(self.check(answer)? != 0)
    }

    /// The present values of the variables that embedded code takes.
    pub fn arguments(&mut self, code: &Code) -> Vec<Term> {
        code.arguments.iter().map(|&variable| self.variable(variable)).collect()
    }

    pub fn argument_words(&mut self, code: &Code, arguments: &[Term]) -> Flow<Words> {
        let mut words = Words::new();
        for (&variable, argument) in code.arguments.iter().zip(arguments) {
            words.extend(self.words(self.machine.definition.variables[variable].ty, argument)?);
        }
        Ok(words)
    }

    /// The elements of the array that a domain's code gives.
    pub fn members(&mut self, code: &Code) -> Flow<Vec<Term>> {
        let array = self.run(code)?[0];
        let members = self.cx.read_items(array);
        self.check(members)
    }

    pub fn run(&mut self, code: &Code) -> Flow<Words> {
        let arguments = self.arguments(code);
        let words = self.argument_words(code, &arguments)?;
        self.invoke(code.function, &words)
    }
}
