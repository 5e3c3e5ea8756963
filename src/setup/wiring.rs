//! Finds the wiring in a workflow that will bite.

use super::workflow::{CLAUDE, CODEX, Grant, PHASES, Step, listens, outlives_failure, steps};
use super::{PLACEHOLDER_COMMIT, PLACEHOLDER_REPOSITORY};
use crate::action::folder::FOLDER;
use crate::action::inputs;
use crate::settings::yaml::{self, Node};
use crate::settings::{self, Flaw, quote};

/// The most problems of one file. Each takes another reading of it to find its line.
const MAX_PROBLEMS: usize = 50;
/// The most steps of one job that are looked at.
const MAX_STEPS: usize = 1000;
/// Names that stand for another model after each release.
const MOVING_MODELS: [&str; 9] = ["default", "best", "opus", "opusplan", "sonnet", "haiku", "auto", "pro", "flash"];
const FOR_PREPARE: [&str; 6] = ["mode", "passes", "config", "debounce_seconds", "pr_number", "force"];
const ALWAYS: &str = "`if: ${{ !cancelled() }}`";

/// `None` for a workflow that does not use this action.
pub fn problems(text: &str) -> Option<Vec<Flaw>> {
    let workflow = match yaml::parse(text) {
        Ok(workflow) => workflow,
        Err(flaw) => return text.replace('\0', "").contains("/review-action").then(|| vec![flaw]),
    };
    let jobs = workflow.get(&["jobs"])?.entries();
    let all: Vec<_> = jobs.iter().flat_map(|[_, job]| steps(job)).collect();
    let dry_run = all.iter().any(|step| step.phase().is_some() && step.input("dry_run") == "true");
    let (mut audit, mut is_used) = (Audit { workflow: &workflow, dry_run, found: Vec::new() }, false);
    for [name, job] in jobs {
        if Step(job).calls_our_workflow() {
            audit.caller(name, job);
        } else if steps(job).iter().any(|step| step.phase().is_some()) {
            audit.job(name, job);
        } else {
            continue;
        }
        is_used = true;
    }
    let find = |phase| all.iter().find(|step| step.runs(phase));
    if let Some(prepare) = find("prepare") {
        audit.unless(find("post").is_some(), prepare.0, "no step has `phase: post`, so nothing is ever posted");
        let has_gate = prepare.input("passes") != "2" || find("gate").is_some();
        audit.unless(has_gate, prepare.0, "`passes` is 2, but no step has `phase: gate`");
    }
    let mut found: Vec<_> = audit.found.into_iter().map(|(node, message)| Flaw::at(node.line(), message)).collect();
    found.sort_by_key(|flaw| flaw.line);
    is_used.then_some(found)
}

struct Audit<'a> {
    workflow: &'a Node,
    dry_run: bool,
    found: Vec<(&'a Node, String)>,
}

impl<'a> Audit<'a> {
    fn unless(&mut self, fine: bool, node: &'a Node, message: &str) {
        let is_new = || !self.found.iter().any(|(at, said)| std::ptr::eq(*at, node) && said == message);
        if !fine && self.found.len() < MAX_PROBLEMS && is_new() {
            self.found.push((node, message.to_owned()));
        }
    }

    /// What the job's own token may do, where the file says.
    fn grant(&self, job: &'a Node) -> Option<Grant<'a>> {
        job.get(&["permissions"]).or(self.workflow.get(&["permissions"])).map(|node| Grant { node, prefix: "" })
    }

    fn needs(&mut self, at: &'a Node, grant: Option<Grant<'a>>, wanted: &[(&str, &str)], why: &str) {
        let prefix = grant.map_or("", |grant| grant.prefix);
        let lacking = wanted.iter().filter(|(scope, level)| !grant.is_some_and(|grant| grant.allows(scope, level)));
        let lacking: Vec<_> = lacking.map(|(scope, level)| format!("`{prefix}{scope}: {level}`")).collect();
        self.unless(lacking.is_empty(), at, &format!("the token lacks {}, {why}", lacking.join(", ")));
    }

    /// A job that calls the reusable workflow.
    fn caller(&mut self, name: &'a Node, job: &'a Node) {
        self.uses(Step(job));
        self.config(Step(job));
        let reads = ["actions", "checks", "issues", "statuses"].map(|scope| (scope, "read"));
        let wanted = [&[("contents", "write"), ("pull-requests", "write")][..], &reads].concat();
        self.needs(name, self.grant(job), &wanted, "so GitHub does not start the called workflow");
        let has_key = job.at(&["secrets"]) == "inherit" || job.get(&["secrets", "anthropic_api_key"]).is_some();
        self.unless(has_key, name, "the called workflow gets no key: pass the secret `anthropic_api_key`");
        if let Some(model) = job.get(&["with", "model"]) {
            self.model_name(model, model.text(), "`model`");
        }
        self.head_checkout(name);
    }

    fn job(&mut self, name: &'a Node, job: &'a Node) {
        let steps = steps(job);
        self.unless(steps.len() <= MAX_STEPS, name, &format!("only the first {MAX_STEPS} steps are checked"));
        for (index, &step) in steps.iter().enumerate().take(MAX_STEPS) {
            self.uses(step);
            if let Some(phase) = step.phase() {
                self.ours(step, &phase, &steps[..index]);
                self.token(name, job, step, &phase, &steps[..index]);
            }
            if step.runs("post") {
                let message =
                    format!("`post` is skipped after a failure or a skip, so it cannot report one: use {ALWAYS}");
                self.unless(index == 0 || outlives_failure(step.0), step.0, &message);
                let message =
                    format!("this job runs `post`, and is skipped when one that it needs is or fails: use {ALWAYS}");
                self.unless(job.get(&["needs"]).is_none() || outlives_failure(job), name, &message);
            }
            if let Some(input) = step.model_input() {
                self.model(job, step, input);
                let writes = self.grant(job).is_some_and(|grant| grant.allows("contents", "write"));
                self.unless(!writes, name, "a job that runs a model has `contents: write`: make it `read`");
            }
            let target = step.input("ref");
            if step.is("actions/checkout")
                && ["head", "refs/pull/", "merge_commit"].iter().any(|it| target.contains(it))
            {
                self.head_checkout(step.0);
            }
            if step.is("actions/upload-artifact") && step.input("path").contains(FOLDER) {
                let message = format!("{FOLDER} is hidden, so nothing is uploaded: set `include-hidden-files: true`");
                self.unless(step.input("include-hidden-files") == "true", step.0, &message);
            }
        }
    }

    fn head_checkout(&mut self, at: &'a Node) {
        let message = "on `pull_request_target` this checks out a fork's code beside your secrets: use `pull_request`";
        self.unless(!listens(self.workflow, "pull_request_target"), at, message);
    }

    fn uses(&mut self, step: Step<'a>) {
        let (uses, at) = (step.uses(), step.0.get(&["uses"]).unwrap_or(step.0));
        if uses.starts_with(PLACEHOLDER_REPOSITORY) || uses.ends_with(PLACEHOLDER_COMMIT) {
            return self.unless(
                false,
                at,
                "this is still the placeholder: put in the action's repository and a release's commit",
            );
        }
        self.unless(step.is_pinned(), at, &format!("{} can change under you: pin it to a full commit", quote(uses)));
    }

    fn config(&mut self, step: Step<'a>) {
        let Some(config) = step.0.get(&["with", "config"]).filter(|it| !it.text().contains("${{")) else { return };
        self.unless(config.entries().is_empty(), config, "`config` takes text: write `config: |`");
        if let Err(fault) = settings::load(None, Some(config.text())) {
            self.unless(false, config, &fault.to_string());
        }
    }

    /// A step of this action, after the steps `before` it in its job.
    fn ours(&mut self, step: Step<'a>, phase: &str, before: &[Step<'a>]) {
        let is_phase = PHASES.contains(&phase) || phase.contains("${{");
        self.unless(is_phase, step.0, &format!("`phase` must be one of {}", PHASES.join(", ")));
        for [name, _] in step.0.get(&["with"]).map_or(&[][..], Node::entries) {
            let is_known = inputs::NAMES.iter().any(|known| known.eq_ignore_ascii_case(name.text()));
            self.unless(is_known, name, &format!("the action has no input {}", quote(name.text())));
            let is_late = PHASES[1..].contains(&phase) && FOR_PREPARE.contains(&name.text().to_lowercase().as_str());
            self.unless(!is_late, name, &format!("{} has no effect here: give it to `prepare`", quote(name.text())));
        }
        self.config(step);
        let message = "Codex's action has taken Docker away by now: run this step in a job of its own";
        let drops_docker = |it: &Step| it.is(CODEX) && matches!(it.input("safety-strategy"), "" | "drop-sudo");
        self.unless(!before.iter().any(drops_docker), step.0, message);
        if phase == "prepare" {
            // A script or a local action may do the checkout.
            let may_check_out =
                |it: &Step| it.uses().is_empty() || it.uses().starts_with('.') || it.uses().contains("checkout");
            self.unless(before.iter().any(may_check_out), step.0, "`prepare` needs actions/checkout before it");
        }
        let unanswered = before.iter().rev().take_while(|it| it.phase().is_none()).any(|it| it.model_input().is_some());
        let is_given = !step.input("answer_file").is_empty() || !step.input("answer").is_empty();
        let reads_answer = ["gate", "post", "collect"].contains(&phase);
        self.unless(
            !reads_answer || !unanswered || is_given,
            step.0,
            "the model's answer is not passed on: set `answer_file`",
        );
    }

    /// Holds the token of a step to what its phase needs. The rights of a token from a secret are not known.
    fn token(&mut self, name: &'a Node, job: &'a Node, step: Step<'a>, phase: &str, before: &[Step<'a>]) {
        let token = step.input("github_token");
        let makes_it = |it: &&Step| token.contains(&format!("steps.{}.", it.0.at(&["id"])));
        let (at, grant) = match before.iter().find(makes_it).and_then(|maker| Some((maker.0, maker.0.get(&["with"])?)))
        {
            Some((maker, node)) if node.entries().iter().any(|[key, _]| key.text().starts_with("permission-")) => {
                (maker, Some(Grant { node, prefix: "permission-" }))
            }
            None if token.is_empty() || token.contains("github.token") || token.contains("secrets.GITHUB_TOKEN") => {
                (name, self.grant(job))
            }
            _ => return,
        };
        // A called workflow that names no permissions has its caller's.
        if !["prepare", "gate", "post"].contains(&phase) || (grant.is_none() && listens(self.workflow, "workflow_call"))
        {
            return;
        }
        let level = if phase == "post" && !self.dry_run { "write" } else { "read" };
        self.needs(at, grant, &[("contents", "read"), ("pull-requests", level)], &format!("which `{phase}` needs"));
        if phase == "prepare" {
            let wanted = ["actions", "checks", "issues", "statuses"].map(|scope| (scope, "read"));
            self.needs(at, grant, &wanted, "so the reviewer misses CI results or linked issues");
        }
    }

    fn model(&mut self, job: &'a Node, step: Step<'a>, input: &str) {
        if !step.is(CLAUDE) {
            return self.model_name(step.0, step.input(input), &format!("`{input}`"));
        }
        let is_confined =
            !step.input("prompt").contains("outputs.prompt") || step.input(input).contains("outputs.claude_args");
        self.unless(
            is_confined,
            step.0,
            "the model can run commands and write: start `claude_args` with our `claude_args` output",
        );
        let mut words = step.input(input).split([' ', '\n', '=', '"', '\'']).filter(|word| !word.is_empty());
        let variable = [step.0, job, self.workflow].into_iter().find_map(|it| it.get(&["env", "ANTHROPIC_MODEL"]));
        let named = words.find(|word| *word == "--model").and_then(|_| words.next()).or(variable.map(Node::text));
        self.model_name(step.0, named.unwrap_or_default(), "`--model` in `claude_args`");
    }

    fn model_name(&mut self, at: &'a Node, name: &str, setting: &str) {
        let name = name.split('[').next().unwrap_or_default().to_lowercase();
        let moves = name.is_empty() || name.ends_with("latest") || MOVING_MODELS.contains(&name.as_str());
        self.unless(!moves, at, &format!("the model can change under you: give {setting} a full model name"));
    }
}
