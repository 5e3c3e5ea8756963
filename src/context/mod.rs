//! What the reviewer is told.

mod front_matter;
pub mod guidelines;
pub mod hidden;

pub mod excerpt;
