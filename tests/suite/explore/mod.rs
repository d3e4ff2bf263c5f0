//! The explorer: its two searches against each other, its bounds, and whole models.

mod bounds;
mod cgroups;
mod maze;
mod models;
mod searches;
