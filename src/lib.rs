//! Everything in an AI pull-request review except the thinking.
//!
//! `docs/architecture.md` shows how data flows through the modules.

pub mod action;
pub mod answer;
pub mod cli;
pub mod context;
pub mod diff;
pub mod finding;
pub mod github;
pub mod local;
pub mod phases;
pub mod prompt;
pub mod pull;
pub mod review;
pub mod settings;
pub mod setup;
pub mod text;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
