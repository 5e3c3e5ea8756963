//! Chooses the model's program, and locks it down to reading.

use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use tokio::process::Command;

use super::args::{LocalArgs, ModelCli};
use super::pull_request::TOKEN_VARIABLES;
use super::scratch::Scratch;
use crate::action::env::Env;
use crate::prompt::model_step::ModelStep;

const NONE_FOUND: &str = "\
no model CLI was found. Do one of these:
  - install Claude Code: npm install -g @anthropic-ai/claude-code
  - install Codex: npm install -g @openai/codex
  - name any other program with `--model-command`
  - be the model yourself, with `--print-prompt` and then `--answer`";

/// A program that answers prompts.
pub struct Model {
    /// For messages.
    pub name: String,
    /// `None` for the user's own command.
    pub cli: Option<ModelCli>,
    program: PathBuf,
    arguments: Vec<String>,
}

/// The whole path, so that the model's working folder cannot supply the program.
fn locate(name: &str, env: &Env) -> Option<PathBuf> {
    let folders = if name.contains('/') { "." } else { env.get("PATH")? };
    let runs = |file: &PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    path::absolute(std::env::split_paths(folders).map(|folder| folder.join(name)).find(runs)?).ok()
}

impl ModelCli {
    fn program(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }
}

impl Model {
    pub fn choose(args: &LocalArgs, env: &Env) -> Result<Self> {
        if let Some(line) = &args.model_command {
            let mut words = shlex::split(line).context("`--model-command` has a quote that is not closed")?.into_iter();
            let name = words.next().context("`--model-command` is empty")?;
            let program = locate(&name, env).with_context(|| format!("`{name}` is not a program that can be run"))?;
            return Ok(Self { name, cli: None, program, arguments: words.collect() });
        }
        let wanted = args.cli.as_ref().map_or(&[ModelCli::Claude, ModelCli::Codex][..], std::slice::from_ref);
        let found = wanted.iter().find_map(|&cli| Some((cli, locate(cli.program(), env)?)));
        let (cli, program) = found.with_context(|| match args.cli {
            Some(cli) => format!("`{}` is not on the PATH", cli.program()),
            None => NONE_FOUND.to_owned(),
        })?;
        let arguments = args.model.iter().flat_map(|model| ["--model".to_owned(), model.clone()]).collect();
        Ok(Self { name: cli.program().to_owned(), cli: Some(cli), program, arguments })
    }

    /// The command for one pass, to run in `folder`.
    pub fn command(&self, step: &ModelStep, folder: &Path, scratch: &Scratch) -> Result<Command> {
        let (mut command, files) = (Command::new(&self.program), scratch.prompt_folder());
        command.current_dir(folder);
        match self.cli {
            None => command.args(&self.arguments),
            Some(ModelCli::Claude) => command
                .args(["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"])
                .args(without_user_settings(step.claude_arguments()))
                .args(&self.arguments)
                .args(["--add-dir", &files])
                .envs(ModelStep::claude_environment()),
            Some(ModelCli::Codex) => {
                let schema = format!("{files}/schema.json");
                scratch.write(&[(schema.clone(), step.schema.clone())])?;
                // In a folder that the user has trusted, the branch's `.codex/config.toml` could start any program.
                let distrust =
                    format!(r#"projects={{{}={{trust_level="untrusted"}}}}"#, json!(folder.to_string_lossy()));
                command
                    .args(["exec", "--sandbox", "read-only", "--json", "--skip-git-repo-check"])
                    .args(["--ignore-rules", "-c", &distrust, "-c", r#"approval_policy="never""#])
                    .args(ModelStep::codex_arguments())
                    .args(&self.arguments)
                    .args(["--output-schema", &schema, "-"])
            }
        };
        for name in TOKEN_VARIABLES.iter().chain(&["GH_ENTERPRISE_TOKEN"]).filter(|_| self.cli.is_some()) {
            command.env_remove(name);
        }
        Ok(command)
    }
}

/// In a job the user's settings are ours. Here they may hold hooks, and rules that allow reading anywhere.
fn without_user_settings(mut arguments: Vec<String>) -> Vec<String> {
    let sources = arguments.iter_mut().skip_while(|word| *word != "--setting-sources").nth(1);
    sources.into_iter().for_each(String::clear);
    arguments
}
