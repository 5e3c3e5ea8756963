//! What one step of a job leaves behind.

use std::collections::BTreeMap;
use std::fs;

/// The variables of one step.
pub type Env = BTreeMap<String, String>;

/// A finished step.
#[derive(Clone, Debug)]
pub struct Step {
    /// The exit code, or -1 after a signal.
    pub code: i32,
    /// Standard output and standard error, in the order written.
    pub log: String,
    pub summary: String,
    pub outputs: BTreeMap<String, String>,
}

impl Step {
    /// Reads the outputs and the job summary of a step that ran with `env`.
    pub fn read(env: &Env, code: i32, log: String) -> Self {
        let [outputs, summary] =
            ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"].map(|name| fs::read_to_string(&env[name]).expect("a UTF-8 file"));
        let outputs = parse_outputs(&outputs).unwrap_or_else(|why| panic!("the runner would fail this step: {why}"));
        Self { code, log, summary, outputs }
    }

    /// An output. As in a workflow, one that was not set is empty.
    pub fn output(&self, name: &str) -> &str {
        self.outputs.get(name).map_or("", String::as_str)
    }

    /// Asserts exit code 0, and shows the log otherwise.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "the step failed:\n{}", self.log);
        self
    }
}

/// Parses `GITHUB_OUTPUT` by the runner's rules. Only LF ends a line, and the last value of a name wins.
pub fn parse_outputs(text: &str) -> Result<BTreeMap<String, String>, String> {
    let mut outputs = BTreeMap::new();
    let mut lines = text.split('\n');
    while let Some(line) = lines.find(|line| !line.is_empty()) {
        let (name, value) = match line.split_once("<<").filter(|(name, _)| !name.contains('=')) {
            Some(("", _) | (_, "")) => return Err(format!("no name or no delimiter in {line:?}")),
            Some((name, delimiter)) => {
                let length =
                    lines.clone().position(|line| line == delimiter).ok_or(format!("{line:?} is never closed"))?;
                let value = lines.by_ref().take(length).collect::<Vec<_>>().join("\n");
                lines.next();
                (name, value)
            }
            None => {
                line.split_once('=').map(|(name, value)| (name, value.into())).ok_or(format!("bad line {line:?}"))?
            }
        };
        outputs.insert(name.into(), value);
    }
    Ok(outputs)
}
