//! What the reviewer is told, and whether there is a reviewer at all. Pure.

pub mod ci;
pub mod depth;
pub mod excerpt;
mod front_matter;
pub mod guidelines;
pub mod hidden;
mod kind;
pub mod lanes;
pub mod shards;
pub mod spend;
