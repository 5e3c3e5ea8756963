//! Pure decisions: from a pull request, its history and an answer to a plan of writes.

pub mod subject;

pub mod sanitise;
