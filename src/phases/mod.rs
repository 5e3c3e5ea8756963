//! The phases of a job. Each wires the other modules together, and decides little itself.

mod across;
pub mod answers;
mod apply;
pub mod base;
pub mod changes;
pub mod fault;
mod gate;
pub mod gather;
mod post;
mod prepare;
pub mod records;
mod request;
mod snapshot;
mod state;
mod summary;

use std::process::ExitCode;

use self::fault::Fault;
use crate::action::env::Env;
use crate::action::folder::Folder;
use crate::action::inputs::{Inputs, Phase};
use crate::action::outputs::Report;
use crate::action::{log, signals};
use crate::github::{GitHub, Network, Patience};
use crate::review::comment::Voice;
use crate::review::sanitise::Sanitiser;

/// What every phase has at hand.
struct Step<'a> {
    env: &'a Env,
    inputs: Inputs<'a>,
    folder: Folder,
    network: &'a Network,
}

impl Step<'_> {
    fn github(&self) -> Result<GitHub, Fault> {
        Ok(GitHub::new(self.network.clone(), self.env.repository()?, self.inputs.token()?))
    }

    /// `head`: the commit that links point into.
    fn voice(&self, name: &str, head: &str) -> Voice {
        Voice {
            name: name.to_owned(),
            sanitiser: Sanitiser::new(self.env.secrets()),
            files: self.env.page(&format!("blob/{head}")),
        }
    }
}

/// The process as a step of a job.
pub fn main(env: &Env) -> anyhow::Result<ExitCode> {
    signals::exit_when_cancelled()?;
    log::init(env.secrets());
    Inputs(env).token().iter().for_each(log::mask);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let passed = runtime.block_on(run(env, &Network::new(Patience::default())?));
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Runs the phase that the environment asks for. Returns whether the step passes.
pub async fn run(env: &Env, network: &Network) -> bool {
    let step = Step { env, inputs: Inputs(env), folder: Folder::new(env.workspace()), network };
    let mut report = Report::default();
    let done = match step.inputs.phase() {
        Ok(Phase::Prepare) => prepare::run(&step, &mut report).await,
        Ok(Phase::Load) => across::load(&step, &mut report),
        Ok(Phase::Collect) => across::collect(&step),
        Ok(Phase::Gate) => gate::run(&step, &mut report).await,
        Ok(Phase::Post) => post::run(&step, &mut report).await,
        Err(error) => Err(error),
    };
    let errors = [done.err(), report.deliver(env).err()];
    errors.iter().flatten().for_each(|error| tracing::error!("{error:#}"));
    !report.failed && errors.iter().all(Option::is_none)
}
