//! Cord
