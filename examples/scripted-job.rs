//! One job against the fake GitHub, for scripts that stand between its steps.
//!
//! `scripted-job BINARY REPOSITORY RANGE` opens the range as a pull request and prints the workspace.
//! Each line of input is a step, `["phase", {"input": "value"}]`, and gets one line of JSON in reply.

#[path = "../tests/support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

fn main() -> anyhow::Result<()> {
    let [binary, repository, range] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: scripted-job BINARY REPOSITORY RANGE");
    };
    let fake = support::Fake::start();
    fake.world().open_from_git(Path::new(repository), range)?;
    let job = fake.job().binary(binary);
    println!("{}", json!(job.workspace()));
    for line in std::io::stdin().lines() {
        let (phase, inputs): (String, BTreeMap<String, String>) = serde_json::from_str(&line?)?;
        let inputs: Vec<_> = inputs.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let step = job.step(&phase, &inputs);
        let posted = support::visible(&fake.world().our_bodies().join("\n"));
        println!("{}", json!({"code": step.code, "log": step.log, "outputs": step.outputs, "posted": posted}));
    }
    Ok(())
}
