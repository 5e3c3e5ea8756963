//! The integration tests. They are one binary, so that the fake GitHub is compiled and linked once.

#[path = "../support/mod.rs"]
mod support;

mod context;
mod fake;
mod faults;
mod limits;
mod local;
mod matrix;
mod posting;
mod scene;
