//! The embedding API.

mod calls;
mod walking;
