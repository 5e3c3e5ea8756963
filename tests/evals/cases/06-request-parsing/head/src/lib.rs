mod archive;
pub mod router;
mod storage;
mod target;

pub use storage::Storage;
