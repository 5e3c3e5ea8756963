//! The integration tests. They are one binary, so that the fake GitHub is compiled and linked once.

#[path = "../support/mod.rs"]
mod support;

mod context;
mod converging;
mod fake;
mod faults;
mod limits;
mod local;
mod markers;
mod matrix;
mod posting;
mod sample;
mod scene;
mod simulation;
mod verdicts;
