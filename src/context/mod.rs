//! What the reviewer is told.
