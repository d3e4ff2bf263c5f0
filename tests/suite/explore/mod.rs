//! The explorer: its two searches against each other, its bounds, and whole models.

mod bounds;
mod maze;
mod models;
mod searches;
