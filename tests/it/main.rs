//! The integration tests. They are one binary, so that the fake GitHub is compiled and linked once.

#[path = "../support/mod.rs"]
mod support;

mod fake;
mod posting;
