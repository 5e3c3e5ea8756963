//! A pull request as a folder: `case.yml`, the files of `base/`, and those of `head/` laid over them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use review_action::finding::{Severity, Side};
use serde::Deserialize;

use super::support::{Change, Fake};

/// The contents of `case.yml`. Its labels never reach the checkout or the pull request.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(skip)]
    folder: PathBuf,
    pub title: String,
    pub body: String,
    /// The conversation.
    #[serde(default)]
    comments: Vec<String>,
    /// The files of `base/` that the pull request deletes.
    #[serde(default)]
    deleted: Vec<String>,
    #[serde(default)]
    pub defects: Vec<Defect>,
}

/// One thing that a review should report.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defect {
    pub what: String,
    pub severity: Severity,
    /// A comment on any of these counts.
    pub places: Vec<Lines>,
}

/// The first and the last line of a place.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lines {
    pub file: String,
    pub lines: (u32, u32),
    #[serde(default)]
    pub side: Side,
}

impl Case {
    /// Reads the case in a folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join("case.yml");
        let case = serde_yaml::from_slice(&super::read(&path)?).with_context(|| format!("in {}", path.display()))?;
        Ok(Self { folder: folder.into(), ..case })
    }

    /// The name of its folder.
    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Starts a fake GitHub with this pull request.
    pub fn serve(&self) -> Result<Fake> {
        let side = |name| super::files(&self.folder.join(name)).map(Change::from_iter);
        let change = self.deleted.iter().fold(side("head")?, |change, path| change.remove(path));
        let fake = Fake::with_pr(side("base")?, change.message(&self.title));
        let mut world = fake.world();
        (world.pr.title, world.pr.body) = (self.title.clone(), self.body.clone());
        for comment in &self.comments {
            world.comment("commenter", comment);
        }
        drop(world);
        Ok(fake)
    }
}
