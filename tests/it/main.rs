//! The integration tests. They are one binary, so that the fake GitHub is compiled and linked once.

#[path = "../support/mod.rs"]
mod support;

mod container;
mod context;
mod converging;
mod examples;
mod fake;
mod faults;
mod identity;
mod limits;
mod local;
mod manifest;
mod markers;
mod matrix;
mod posting;
mod sample;
mod scene;
mod setup;
mod simulation;
mod tls;
mod verdicts;
