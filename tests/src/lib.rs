//! Helpers that the tests and benchmarks share.
