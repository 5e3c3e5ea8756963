//! The variables that the runner sets.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use reqwest::Url;

use crate::context::ci::OwnJob;
use crate::github::Repository;

/// A snapshot of the environment. An empty variable counts as unset.
#[derive(Clone, Default)]
pub struct Env(HashMap<String, String>);

impl FromIterator<(String, String)> for Env {
    fn from_iter<T: IntoIterator<Item = (String, String)>>(variables: T) -> Self {
        Self(variables.into_iter().filter(|(_, value)| !value.trim().is_empty()).collect())
    }
}

impl Env {
    pub fn of_process() -> Self {
        std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()))
            .collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn require(&self, name: &str) -> Result<&str> {
        self.get(name).with_context(|| format!("{name} is not set: this must run as a step of a GitHub Actions job"))
    }

    pub fn workspace(&self) -> PathBuf {
        self.get("GITHUB_WORKSPACE").unwrap_or(".").into()
    }

    fn url(&self, name: &str, default: &str) -> Result<Url> {
        self.get(name).unwrap_or(default).parse().with_context(|| format!("{name} is not a URL"))
    }

    pub fn repository(&self) -> Result<Repository> {
        let (owner, name) =
            self.require("GITHUB_REPOSITORY")?.split_once('/').context("GITHUB_REPOSITORY is not owner/name")?;
        let api = self.url("GITHUB_API_URL", "https://api.github.com")?;
        // GHES has REST at /api/v3 and GraphQL at /api/graphql.
        let graphql = self.url("GITHUB_GRAPHQL_URL", api.join("graphql")?.as_str())?;
        Ok(Repository { api, graphql, owner: owner.into(), name: name.into() })
    }

    /// A page of the repository.
    pub fn page(&self, path: &str) -> Option<Url> {
        let server = self.get("GITHUB_SERVER_URL")?.trim_end_matches('/');
        format!("{server}/{}/{path}", self.get("GITHUB_REPOSITORY")?).parse().ok()
    }

    /// The same in every job and attempt of one run.
    pub fn run(&self) -> String {
        ["GITHUB_REPOSITORY", "GITHUB_RUN_ID"].map(|name| self.get(name).unwrap_or_default()).join(" ")
    }

    pub fn own_job(&self) -> OwnJob {
        let run = self.get("GITHUB_RUN_ID").and_then(|id| id.parse().ok()).unwrap_or_default();
        OwnJob { run, key: self.get("GITHUB_JOB").unwrap_or_default().into() }
    }

    /// The values of the variables whose names suggest a credential.
    pub fn secrets(&self) -> Vec<String> {
        let suggests = |name: &str| ["TOKEN", "_KEY", "SECRET", "PASSWORD"].iter().any(|end| name.ends_with(end));
        self.0.iter().filter(|(name, _)| suggests(name)).map(|(_, value)| value.trim().to_owned()).collect()
    }
}
