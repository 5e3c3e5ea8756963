//! The runner's side: inputs, the event, the workspace, outputs and the log.

pub mod checkout;
pub mod env;
pub mod event;
pub mod folder;
pub mod inputs;
pub mod log;
pub mod outputs;
pub mod signals;
