//! Everything in an AI pull-request review except the thinking.
//!
//! `docs/architecture.md` shows how data flows through the modules.

pub mod answer;
pub mod context;
pub mod finding;
pub mod review;
pub mod settings;
pub mod text;
