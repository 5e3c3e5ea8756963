//! `check`: validates the settings and the workflows of the work tree, and shows what applies to a path.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;

use super::{WORKFLOWS, wiring};
use crate::context::guidelines;
use crate::context::hidden::Hider;
use crate::local::git::MAX_FILE_BYTES;
use crate::settings::{self, Settings, quote};
use crate::text::{clip, count};

/// The most of a rule's text that is shown.
const SHOWN_BYTES: usize = 100;

/// The arguments of `check`.
#[derive(Args, Debug)]
pub struct CheckArgs {
    /// Show which rules, guidelines and reviewers apply to these files, which need not exist
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check this settings file in the place of .github/review.yml
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

/// The files of the work tree that git has or would add.
struct Tree {
    root: PathBuf,
    paths: Vec<String>,
}

/// What has been found so far.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    problems: usize,
}

impl Report {
    fn problem(&mut self, file: &str, line: Option<impl std::fmt::Display>, message: &str) {
        self.lines.push(format!("{file}{}: {message}", line.map(|line| format!(":{line}")).unwrap_or_default()));
        self.problems += 1;
    }
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Tree {
    fn has(&self, path: &str) -> bool {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    /// A file as git would store it, and so as a review would see it: a link is the path that it holds.
    fn text(&self, path: &str) -> Result<Option<String>> {
        let file = self.root.join(path);
        let text = match fs::read_link(&file) {
            _ if !self.has(path) => return Ok(None),
            Ok(target) => target.display().to_string(),
            Err(_) if !file.is_file() => return Ok(None),
            Err(_) => read(&file).with_context(|| format!("{path} cannot be read"))?,
        };
        Ok(Some(text))
    }

    fn texts(&self, paths: Vec<String>) -> Result<BTreeMap<String, String>> {
        paths.into_iter().filter_map(|path| self.text(&path).map(|text| Some((path, text?))).transpose()).collect()
    }

    /// A path as typed, from the repository's root.
    fn locate(&self, typed: &Path) -> Result<String> {
        let mut whole = PathBuf::new();
        for part in std::path::absolute(typed)?.components() {
            if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
        }
        let root = whole.ancestors().find(|above| above.canonicalize().is_ok_and(|real| real == self.root));
        let inside = root.and_then(|root| whole.strip_prefix(root).ok());
        let inside = inside.with_context(|| format!("{} is outside the repository", typed.display()))?;
        anyhow::ensure!(!whole.is_dir(), "{} is a folder: name a file in it, which need not exist", typed.display());
        Ok(inside.display().to_string())
    }
}

impl CheckArgs {
    /// Exits 1 when there is a problem.
    pub fn run(self) -> Result<ExitCode> {
        let git = super::repository()?;
        let mut paths = git.list(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
        paths.sort_unstable();
        paths.dedup();
        let (tree, mut report) = (Tree { root: git.root().to_owned(), paths }, Report::default());
        let settings = self.settings(&tree, &mut report)?;
        workflows(&tree, &mut report)?;
        for path in &self.paths {
            let path = tree.locate(path)?;
            report.lines.extend(settings.as_ref().map(|it| explain(&tree, it, &path)).transpose()?.unwrap_or_default());
        }
        let total = if report.problems == 0 { "No problems".into() } else { count(report.problems, "problem") };
        report.lines.extend([String::new(), format!("{total}.")]);
        super::print(&report.lines)?;
        Ok(if report.problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// `None` when they do not load.
    fn settings(&self, tree: &Tree, report: &mut Report) -> Result<Option<Settings>> {
        let name = self.settings.as_ref().map_or(settings::FILE.into(), |path| path.display().to_string());
        let text = match &self.settings {
            Some(path) => Some(read(path).with_context(|| format!("{name} cannot be read"))?),
            None => tree.text(settings::FILE)?,
        };
        let is_near = |path: &&String| path.to_lowercase().replace(".yaml", ".yml") == settings::FILE;
        for path in tree.paths.iter().filter(is_near).filter(|path| *path != settings::FILE) {
            report.problem(path, None::<u32>, &format!("this is never read; the settings are {}", settings::FILE));
        }
        let settings = match settings::load(text.as_deref(), None) {
            Ok(settings) => settings,
            Err(fault) => {
                report.problem(&name, fault.line, &fault.message);
                return Ok(None);
            }
        };
        let Settings { rules, reviewers, ignore, guidelines, .. } = &settings;
        let counts =
            [(rules.len(), "rule"), (reviewers.len(), "reviewer"), (ignore.patterns().len(), "ignore pattern")];
        report.lines.push(match text {
            Some(_) => format!("{name}: {}", counts.map(|(number, noun)| count(number, noun)).join(", ")),
            None => format!("{name}: not there, or ignored by git, so the defaults hold"),
        });
        let files = rules.iter().map(|rule| &rule.file).chain(reviewers.iter().map(|reviewer| &reviewer.file));
        for file in files.flatten().chain(guidelines).collect::<BTreeSet<_>>() {
            if tree.text(file)?.is_none() {
                report.problem(&name, None::<u32>, &format!("{} is not a file of the repository", quote(file)));
            }
        }
        Ok(Some(settings))
    }
}

fn workflows(tree: &Tree, report: &mut Report) -> Result<()> {
    let is_workflow = |path: &&String| {
        path.rsplit_once('/').is_some_and(|(folder, _)| folder == WORKFLOWS)
            && (path.ends_with(".yml") || path.ends_with(".yaml"))
    };
    let before = report.lines.len();
    for (path, text) in tree.texts(tree.paths.iter().filter(is_workflow).cloned().collect())? {
        let Some(problems) = wiring::problems(&text) else { continue };
        report.lines.extend(problems.is_empty().then(|| format!("{path}: no problem in its wiring")));
        problems.iter().for_each(|problem| report.problem(&path, problem.line, &problem.message));
    }
    if report.lines.len() == before {
        report.lines.push(format!("{WORKFLOWS}: no workflow uses this action; `review-action init` writes one"));
    }
    Ok(())
}

/// What the reviewer of a change to this one file would be told.
fn explain(tree: &Tree, settings: &Settings, path: &str) -> Result<Vec<String>> {
    let mut files = tree.texts(guidelines::wanted(settings, &[path], Some(&tree.paths)))?;
    files.extend(tree.texts(guidelines::pointed_at(&files))?);
    let mut lines = vec![String::new(), path.to_owned()];
    if let Some(reason) = Hider::new(settings, &files).reason(path) {
        lines.push(format!(" listed, but not reviewed: {}", reason.label()));
        return Ok(lines);
    }
    let brief = guidelines::brief(settings, &[path], &files);
    let aside = |text: Option<String>| text.map(|text| format!(" ({text})")).unwrap_or_default();
    let instructions = Some(&brief.instructions).filter(|text| !text.is_empty());
    lines.extend(instructions.map(|text| format!(" instructions: {}", clip(text, SHOWN_BYTES))));
    for rule in &brief.rules {
        let severity = aside(rule.severity.map(|severity| severity.label().to_lowercase()));
        lines.push(format!(" rule {}{severity}: {}", rule.id, clip(&rule.text, SHOWN_BYTES)));
    }
    lines.extend(
        brief.reviewers.iter().map(|it| format!(" reviewer {}: {}", it.name, clip(&it.instructions, SHOWN_BYTES))),
    );
    lines.extend(brief.guidelines.into_iter().map(|it| format!(" guideline {}{}", it.path, aside(it.scope))));
    if lines.len() == 2 {
        lines.push(" reviewed, with no rule, guideline or reviewer of yours".into());
    }
    Ok(lines)
}
