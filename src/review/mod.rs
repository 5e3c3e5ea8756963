//! Pure decisions: from a pull request, its history and an answer to a plan of writes.
//!
//! [`memory`] recalls what we said before, [`outcome::judge`] weighs an answer against that, and
//! [`plan::plan`] turns the outcome into writes.

pub mod body;
pub mod comment;
pub mod coverage;
pub mod entry;
pub mod ground;
mod identity;
mod layout;
pub mod lifecycle;
pub mod marker;
pub mod memory;
pub mod outcome;
pub mod plan;
mod quote;
pub mod sanitise;
mod settle;
pub mod subject;
mod suggestion;
pub mod triage;
pub mod verdict;
