//! What the base branch supplies: settings, guidelines and attributes.

use std::collections::BTreeMap;
use std::fmt::Display;

use tokio::join;

use super::fault::Fault;
use super::gather::could_not_read;
use crate::context::guidelines::{self, Brief};
use crate::context::hidden::Hider;
use crate::diff::sources::{Key, Source};
use crate::diff::{Content, Diff};
use crate::finding::{Confidence, Finding, Severity, Side};
use crate::settings::{self, Settings};

/// Files of the base branch, as far as they have been asked for.
pub struct Base {
    revision: String,
    texts: BTreeMap<String, String>,
    asked: Vec<String>,
}

/// What the base branch has to say about one change.
pub struct Supplied {
    pub brief: Brief,
    pub own_findings: Vec<Finding>,
    pub warnings: Vec<String>,
    /// No guideline file went unread.
    pub complete: bool,
}

/// A settings file's text. One that is binary, such as UTF-16, or too large gets a stand-in with the same flaw,
/// for the loader to explain.
fn settings_text(source: &Source) -> Option<String> {
    match source {
        Source::Text(text) => Some(text.raw.clone()),
        Source::Absent => None,
        Source::Binary => Some("\0".to_owned()),
        Source::Unread => Some(" ".repeat(settings::MAX_BYTES + 1)),
    }
}

impl Base {
    pub fn new(revision: String) -> Self {
        Self { revision, texts: BTreeMap::new(), asked: Vec::new() }
    }

    /// Those of `paths` that have not been asked for.
    fn keys(&mut self, mut paths: Vec<String>) -> Vec<Key> {
        paths.retain(|path| !self.asked.contains(path));
        self.asked.extend(paths.iter().cloned());
        paths.iter().map(|path| Key::new(&self.revision, path)).collect()
    }

    /// The files to read before anything else is known.
    pub fn usual(&mut self) -> Vec<Key> {
        self.keys(guidelines::USUAL.iter().chain([&settings::FILE]).map(|path| (*path).to_owned()).collect())
    }

    pub fn add(&mut self, read: Vec<(Key, Source)>) {
        for (key, source) in read {
            let text = if key.path == settings::FILE {
                settings_text(&source)
            } else {
                source.text().map(|text| text.raw.clone())
            };
            self.texts.extend(text.map(|text| (key.path, text)));
        }
    }

    /// The settings to go by. Where the branch's are broken, they are those of `config`, under the branch's name.
    pub fn settings(&self, config: Option<&str>) -> Result<(Settings, Option<settings::Fault>), Fault> {
        let file = self.texts.get(settings::FILE).map(String::as_str);
        match settings::load(file, config) {
            Ok(settings) => Ok((settings, None)),
            Err(fault) => {
                let of_config = settings::load(None, config).map_err(Fault::new)?;
                Ok((Settings { name: self.name(config), ..of_config }, Some(fault)))
            }
        }
    }

    /// The configuration's name, however broken the rest is. It tells which reviews are ours, which a failed run
    /// needs in order to withdraw an approval.
    pub fn name(&self, config: Option<&str>) -> String {
        let usable = |text| {
            let is_name = |line: &&str| line.trim_start_matches('\u{feff}').starts_with("name:");
            [text].into_iter().chain(str::lines(text).find(is_name)).find(|it| settings::load(Some(it), None).is_ok())
        };
        let file = self.texts.get(settings::FILE).map(String::as_str).and_then(usable);
        settings::load(file, config).or_else(|_| settings::load(file, config.and_then(usable))).unwrap_or_default().name
    }

    /// Reads what applies to the change at `head`, and hides the files that are not for review.
    /// `broken` settings are a fault, unless the change repairs them.
    pub async fn supply<E: Display>(
        mut self,
        settings: &Settings,
        broken: Option<&settings::Fault>,
        head: &str,
        diff: &mut Diff,
        tree: Option<&[String]>,
        read: impl AsyncFn(&[Key]) -> Result<Vec<(Key, Source)>, E>,
    ) -> Result<Supplied, Fault> {
        let edits_settings = diff.file_once_at(settings::FILE).is_some();
        let proposed: Vec<Key> = edits_settings.then(|| Key::new(head, settings::FILE)).into_iter().collect();
        let (completed, proposed) = join!(self.complete(settings, diff, tree, &read), read(&proposed));

        // To go on unchecked would close an earlier finding in them.
        let proposed =
            proposed.map_err(|error| Fault::outage(format!("this pull request's settings cannot be read: {error}")))?;
        let own_findings: Vec<Finding> = proposed.iter().filter_map(|(_, source)| check_proposed(source)).collect();
        let repairs = edits_settings && own_findings.is_empty();
        if let Some(fault) = broken.filter(|_| !repairs) {
            return Err(Fault::new(format!("the base branch's settings are not valid: {fault}")));
        }
        let brief = self.apply(settings, diff);

        let complete = completed.is_ok();
        let mut warnings = Vec::from_iter(completed.err().map(|error| could_not_read("Some guideline files", &error)));
        warnings.extend(broken.map(|fault| {
            format!("The base branch's settings are not used, and this pull request repairs them: {fault}")
        }));
        let missing = brief.missing.iter().filter(|_| complete);
        warnings.extend(missing.map(|path| format!("The settings name {path}, which the base branch does not have.")));
        let misnamed =
            |path: &&String| *path != settings::FILE && path.to_lowercase().replace(".yaml", ".yml") == settings::FILE;
        let misnamed = tree.into_iter().flatten().filter(misnamed);
        warnings.extend(misnamed.map(|path| format!("{path} is not read. Rename it to {}.", settings::FILE)));
        Ok(Supplied { brief, own_findings, warnings, complete })
    }

    /// Reads the other files that apply to the change, and then those that they point at.
    /// `tree` lists the branch's files, where that is known.
    pub async fn complete<E>(
        &mut self,
        settings: &Settings,
        diff: &Diff,
        tree: Option<&[String]>,
        read: impl AsyncFn(&[Key]) -> Result<Vec<(Key, Source)>, E>,
    ) -> Result<(), E> {
        let wanted = self.keys(guidelines::wanted(settings, &diff.paths(), tree));
        self.add(read(&wanted).await?);
        let pointed_at = self.keys(guidelines::pointed_at(&self.texts));
        self.add(read(&pointed_at).await?);
        Ok(())
    }

    /// Hides the files that are not for review, and gives the team's brief for the others.
    pub fn apply(&self, settings: &Settings, diff: &mut Diff) -> Brief {
        let hider = Hider::new(settings, &self.texts);
        for file in diff.files_mut() {
            // Otherwise a rename into an ignored folder would hide a change.
            if let Some(reason) = hider.reason(&file.path).filter(|_| hider.reason(file.base_path()).is_some()) {
                file.content = Content::Hidden(reason.label().to_owned());
            }
        }
        guidelines::brief(settings, &diff.visible().map(|file| file.path.as_str()).collect::<Vec<_>>(), &self.texts)
    }
}

/// What is wrong with a pull request's own version of the settings, as a finding.
pub fn check_proposed(source: &Source) -> Option<Finding> {
    let fault = settings::load(settings_text(source).as_deref(), None).err()?;
    Some(Finding {
        file: settings::FILE.to_owned(),
        line: fault.line,
        start_line: None,
        side: Side::Right,
        severity: Severity::Blocking,
        confidence: Confidence::High,
        title: "These review settings do not load".to_owned(),
        body: format!("{fault}\n\nOnce this is merged, every review in the repository fails until it is corrected."),
        rule: Some(settings::RULE.to_owned()),
        evidence: None,
        suggestion: None,
        same_as: None,
    })
}
