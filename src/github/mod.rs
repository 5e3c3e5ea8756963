//! The only network code: domain types and typed refusals out, writes in. It holds no policy.

mod blobs;
mod checks;
mod client;
mod files;
mod history;
mod lookups;
mod refusal;
mod tls;
mod wire;
mod writes;

pub use self::checks::Surroundings;
pub use self::client::{GitHub, Network, Patience, Repository};
pub use self::files::{Comparison, MAX_LISTED_FILES};
pub use self::refusal::{Error, Refusal};
pub use self::writes::{Mutation, Published};

pub type Result<T> = std::result::Result<T, Error>;
