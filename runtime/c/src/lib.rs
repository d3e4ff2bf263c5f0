//! The C interface: a thin layer on the Rust API. `include/mvm.h` is generated from it.

#![allow(unsafe_code)]

mod instance;
mod machine;
mod model;
mod status;
mod walker;
