mod archive;
pub mod router;
mod storage;

pub use storage::Storage;
