//! The embedding API.

mod boundary;
mod calls;
mod walking;
