//! One thread's view of a running program.

pub struct Context;
