//! Every end-to-end test, in one binary so that the suite links once.

mod api;
mod cli;
mod cord;
mod csharp;
mod dotnet;
mod explore;
mod exports;
mod frontend;
mod fuzz;
mod suites;
mod testing;
mod tiers;
