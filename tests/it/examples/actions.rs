//! One job's machine: this action's real binary, and stand-ins for the checkout, artifacts and App tokens.

use std::collections::BTreeMap;
use std::fs;

use ignore::gitignore::GitignoreBuilder;
use serde_json::Value;

use super::expression::text;
use super::model::Model;
use super::runner::permissions;
use crate::manifest::{entries, yaml};
use crate::support::{ACTIONS_BOT, Fake, Job, NUMBER, Permissions, TOKEN};

pub const JOB_TOKEN: &str = "job-token";
const APP_TOKEN: &str = "app-token";
pub const APP_BOT: &str = "house-reviewer[bot]";

/// By name, the files of each.
pub type Artifacts = BTreeMap<String, BTreeMap<String, Vec<u8>>>;
/// Whether a step passed, or why not.
pub type Done = Result<(), String>;

pub fn need(holds: bool, otherwise: &str) -> Done {
    holds.then_some(()).ok_or_else(|| otherwise.to_owned())
}

/// A step's `with:`, as text.
pub struct With(BTreeMap<String, String>);

impl With {
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }
}

pub struct Machine<'a> {
    pub fake: &'a Fake,
    pub job: Job,
    pub model: &'a Model,
    /// The account and the rights of each token that this job has.
    pub tokens: BTreeMap<&'static str, (&'static str, Permissions)>,
    artifacts: &'a mut Artifacts,
    pub has_docker: bool,
    /// Of the last step.
    pub outputs: BTreeMap<String, String>,
    pub log: String,
}

impl<'a> Machine<'a> {
    pub fn new(fake: &'a Fake, job: Job, rights: Permissions, artifacts: &'a mut Artifacts, model: &'a Model) -> Self {
        let tokens = [(JOB_TOKEN, (ACTIONS_BOT, rights))].into();
        Self { fake, job, model, tokens, artifacts, has_docker: true, outputs: BTreeMap::new(), log: String::new() }
    }

    pub fn run(&mut self, uses: &str, with: &Value, env: &Value) -> Done {
        let with = With(entries(with).map(|(name, value)| (name.to_owned(), text(value))).collect());
        match uses.split('@').next().unwrap_or_default() {
            "OWNER/review-action" => self.ours("action.yml", &with),
            own if own.starts_with("$/") => self.ours(&format!("{}/action.yml", &own[2..]), &with),
            "actions/checkout" => self.checkout(&with),
            "actions/upload-artifact" => self.upload(&with),
            "actions/download-artifact" => self.download(&with),
            "actions/create-github-app-token" => self.app_token(&with),
            "anthropics/claude-code-action" => self.claude(&with),
            "openai/codex-action" => self.codex(&with),
            "google-github-actions/run-gemini-cli" => self.gemini(&with, env),
            other => panic!("there is no stand-in for {other}"),
        }
    }

    /// The fake knows one token. So it is told whose token that is, and what it may do, before each step.
    fn ours(&mut self, manifest: &str, with: &With) -> Done {
        need(self.has_docker, "Docker is gone")?;
        let declared = yaml(manifest);
        let default = |input: &Value| text(&input["default"]).replace("${{ github.token }}", JOB_TOKEN);
        let given = |(name, input)| (name, with.0.get(name).cloned().unwrap_or_else(|| default(input)));
        let mut inputs: BTreeMap<&str, String> = entries(&declared["inputs"]).map(given).collect();
        if let Some(&(account, rights)) = self.tokens.get(inputs["github_token"].as_str()) {
            let mut world = self.fake.world();
            (world.viewer, world.permissions) = (account.into(), rights);
            inputs.insert("github_token", TOKEN.into());
        }
        let inputs: Vec<_> = inputs.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let step = self.job.step(with.get("phase"), &inputs);
        (self.outputs, self.log) = (step.outputs, step.log);
        need(step.code == 0, "the action failed")
    }

    fn checkout(&mut self, with: &With) -> Done {
        need(self.tokens[JOB_TOKEN].1.contents > crate::support::Access::None, "the repository is not found")?;
        let world = self.fake.world();
        let commit = match with.get("ref") {
            "" => world.repo.find(&self.job.vars["GITHUB_SHA"]),
            name if name == format!("refs/pull/{NUMBER}/head") => world.repo.find(&world.pr.head),
            name => world.repo.find(name),
        };
        let commit = commit.ok_or("there is no such ref")?;
        let mut sparse = GitignoreBuilder::new("");
        for pattern in with.get("sparse-checkout").lines() {
            assert_eq!(with.get("sparse-checkout-cone-mode"), "false", "cone mode takes folders, not patterns");
            sparse.add_line(None, pattern).unwrap();
        }
        let sparse = sparse.build().unwrap();
        for (path, blob) in &commit.tree {
            if sparse.is_empty() || sparse.matched_path_or_any_parents(&**path, false).is_ignore() {
                self.job.write(path, &blob.bytes);
            }
        }
        self.job.write(".git/HEAD", format!("{}\n", commit.oid));
        Ok(())
    }

    fn upload(&mut self, with: &With) -> Done {
        let (name, top) = (with.get("name"), self.job.path(with.get("path")));
        let root = if top.is_dir() { &top } else { top.parent().unwrap() };
        let walk = ignore::WalkBuilder::new(&top).standard_filters(false).build().flatten();
        let files: BTreeMap<_, _> = (walk.map(ignore::DirEntry::into_path).filter(|path| path.is_file()))
            .filter(|_| with.get("include-hidden-files") == "true" || !with.get("path").starts_with('.'))
            .map(|path| (path.strip_prefix(root).unwrap().display().to_string(), fs::read(&path).unwrap()))
            .collect();
        if files.is_empty() {
            return need(with.get("if-no-files-found") != "error", "no files were found");
        }
        need(with.get("overwrite") == "true" || !self.artifacts.contains_key(name), "the artifact exists")?;
        self.artifacts.insert(name.into(), files);
        Ok(())
    }

    fn download(&mut self, with: &With) -> Done {
        let (wanted, prefix) = (with.get("name"), with.get("pattern").strip_suffix('*'));
        need(prefix.is_some() || self.artifacts.contains_key(wanted), "the artifact is not found")?;
        let matches = |name: &str| prefix.map_or(name == wanted, |prefix| name.starts_with(prefix));
        for (name, files) in self.artifacts.iter().filter(|(name, _)| matches(name)) {
            let folder = if prefix.is_none() || with.get("merge-multiple") == "true" { "." } else { name };
            for (path, bytes) in files {
                self.job.write(&format!("{}/{folder}/{path}", with.get("path")).replace("/./", "/"), bytes);
            }
        }
        Ok(())
    }

    fn app_token(&mut self, with: &With) -> Done {
        need(!with.get("client-id").is_empty() && !with.get("private-key").is_empty(), "the App is not named")?;
        let rights = permissions(|scope| with.get(&format!("permission-{scope}")).to_owned());
        self.tokens.insert(APP_TOKEN, (APP_BOT, rights));
        self.outputs.insert("token".into(), APP_TOKEN.into());
        Ok(())
    }
}
