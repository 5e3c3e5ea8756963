use std::process::ExitCode;

use review_action::action::env::Env;

fn main() -> anyhow::Result<ExitCode> {
    review_action::phases::main(&Env::of_process())
}
