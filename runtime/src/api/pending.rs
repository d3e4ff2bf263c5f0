//! Signatures that `behavior` and `packed` are about to provide.

use mvm_compiler::Linked;
use mvm_vm::{Natives, Vm};

use crate::explore::{BatchExpander, Bounds, Expander, Options};
use crate::graph::Header;
use crate::transform::TestOptions;
use crate::{Error, Report, Result, Switches};

pub enum CompiledMachine {}

impl CompiledMachine {
    pub fn new(_: Linked, _: &Natives, _: mvm_vm::Options) -> Result<Self> {
        Err(Error::NoVerdict("machines do not run yet".into()))
    }
    pub fn name(&self) -> &str {
        match *self {}
    }
    pub fn switches(&self) -> &Switches {
        match *self {}
    }
    pub fn report(&self) -> Report {
        match *self {}
    }
    pub fn vm(&self) -> &Vm {
        match *self {}
    }
    pub fn header(&self) -> Header {
        match *self {}
    }
    pub fn bounds(&self) -> Bounds {
        match *self {}
    }
    pub fn expander(&self, _: &Options) -> Result<Box<dyn Expander>> {
        match *self {}
    }
    pub fn test_basis(&self) -> Option<(Self, TestOptions)> {
        match *self {}
    }
}

pub fn expander(_: &CompiledMachine) -> Option<Box<dyn BatchExpander>> {
    None
}
