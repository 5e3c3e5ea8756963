//! What a workflow file says, as far as the wiring of a review goes.

use super::is_commit;
use crate::settings::yaml::{Node, Value};

pub const PHASES: [&str; 5] = ["prepare", "gate", "post", "load", "collect"];
pub const CLAUDE: &str = "anthropics/claude-code-action";
pub const CODEX: &str = "openai/codex-action";
/// The actions that run a model, and the input that names it.
const MODEL_ACTIONS: [(&str, &str); 4] = [
    (CLAUDE, "claude_args"),
    (CODEX, "model"),
    ("google-github-actions/run-gemini-cli", "gemini_model"),
    ("actions/ai-inference", "model"),
];

impl Node {
    /// The keys and values of a mapping.
    pub(super) fn entries(&self) -> &[[Node; 2]] {
        if let Value::Map(nodes) = &self.value { nodes.as_chunks().0 } else { &[] }
    }

    /// A list, or any other value as a list of one.
    pub(super) fn items(&self) -> &[Node] {
        if let Value::List(nodes) = &self.value { nodes } else { std::slice::from_ref(self) }
    }

    /// Empty for anything but a scalar.
    pub(super) fn text(&self) -> &str {
        if let Value::Text(text) = &self.value { text.trim() } else { "" }
    }

    /// The value below these keys. The runner takes the names of inputs in any case.
    pub(super) fn get(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| {
            node.entries().iter().find(|[name, _]| name.text().eq_ignore_ascii_case(key)).map(|[_, value]| value)
        })
    }

    /// The scalar below these keys, or an empty text.
    pub(super) fn at(&self, keys: &[&str]) -> &str {
        self.get(keys).map_or("", Node::text)
    }
}

/// A step, or a job that calls a workflow.
#[derive(Clone, Copy)]
pub struct Step<'a>(pub &'a Node);

impl<'a> Step<'a> {
    pub fn uses(self) -> &'a str {
        self.0.at(&["uses"])
    }

    pub fn input(self, name: &str) -> &'a str {
        self.0.at(&["with", name])
    }

    /// Whether it uses this repository's action, or one in a folder of it.
    pub fn is(self, repository: &str) -> bool {
        self.uses().split(['/', '@']).take(2).map(str::to_lowercase).eq(repository.split('/'))
    }

    fn is_named_like_us(self) -> bool {
        self.uses().split(['/', '@']).nth(1).is_some_and(|name| name.eq_ignore_ascii_case("review-action"))
    }

    /// Its `phase`, in lower case, if it runs this action. A copy can have any name, so a phase of ours tells too.
    pub fn phase(self) -> Option<String> {
        let phase = self.input("phase").to_lowercase();
        let is_copy = PHASES.contains(&phase.as_str()) && self.uses().to_lowercase().contains("review");
        (self.is_named_like_us() || is_copy).then_some(phase)
    }

    pub fn runs(self, phase: &str) -> bool {
        self.phase().as_deref() == Some(phase)
    }

    pub fn calls_our_workflow(self) -> bool {
        let has_our_secret = || self.0.get(&["secrets", "anthropic_api_key"]).is_some();
        self.uses().contains("/.github/workflows/review.yml") && (self.is_named_like_us() || has_our_secret())
    }

    /// The input that names the model, if it runs one.
    pub fn model_input(self) -> Option<&'static str> {
        MODEL_ACTIONS.iter().find(|(action, _)| self.is(action)).map(|(_, input)| *input)
    }

    pub fn is_pinned(self) -> bool {
        let uses = self.uses();
        let version = uses.rsplit_once('@').map_or("", |(_, version)| version);
        uses.is_empty() || uses.starts_with(['.', '$']) || is_commit(version) || version.starts_with("sha256:")
    }
}

/// The steps of a job.
pub fn steps(job: &Node) -> Vec<Step<'_>> {
    job.get(&["steps"]).map_or(&[][..], Node::items).iter().map(Step).collect()
}

/// Whether a workflow runs on an event, in any of the three ways to write `on`.
pub fn listens(workflow: &Node, event: &str) -> bool {
    workflow.get(&["on"]).is_some_and(|on| on.get(&[event]).is_some() || on.items().iter().any(|it| it.text() == event))
}

/// Whether a step or a job still runs after an earlier one has failed or has asked for no review.
pub fn outlives_failure(node: &Node) -> bool {
    let condition = crate::text::squash(node.at(&["if"])).to_lowercase();
    let ways = ["!cancelled()", "always()", "success()||failure()", "failure()||success()"];
    let limits = ["should_review", "=='success'", "!failure()", "steps."];
    ways.iter().any(|way| condition.contains(way)) && !limits.iter().any(|limit| condition.contains(limit))
}

/// What a token may do.
#[derive(Clone, Copy)]
pub struct Grant<'a> {
    /// A `permissions:`, or the `with:` of a step that makes an App's token.
    pub node: &'a Node,
    /// What stands before the name of each scope.
    pub prefix: &'static str,
}

impl Grant<'_> {
    /// `level` is `read` or `write`.
    pub fn allows(self, scope: &str, level: &str) -> bool {
        let given =
            self.node.text().strip_suffix("-all").unwrap_or(self.node.at(&[&format!("{}{scope}", self.prefix)]));
        given == "write" || given == level
    }
}
