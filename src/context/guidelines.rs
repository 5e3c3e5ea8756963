//! Which of the team's guidelines, rules and reviewers apply to a change.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::front_matter::Document;
use super::hidden::{ATTRIBUTES, attributes_folder, folders_above};
use crate::settings::{Globs, Reviewer, Rule, Settings, append};

/// The fixed paths at the root, which can be fetched before anything else is known.
pub const USUAL: &[&str] = &[
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "REVIEW.md",
    "BUGBOT.md",
    ".cursor/BUGBOT.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ATTRIBUTES,
];

/// What to try in each folder below the root when the tree is unknown.
const NESTED: &[&str] = &["AGENTS.md", "CLAUDE.md", "REVIEW.md", "BUGBOT.md", ".cursor/BUGBOT.md", ATTRIBUTES];

/// The most paths that [`wanted`] gives beyond those that the settings name. The deepest are left out.
pub const MAX_DISCOVERED: usize = 200;

/// The longest chain of files that point at each other.
const MAX_HOPS: usize = 4;

/// What the team tells the reviewer of one change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub instructions: String,
    /// The rules that apply, each with its file's text in `text`.
    pub rules: Vec<Rule>,
    /// The reviewers that apply, each with its file's text in `instructions`.
    pub reviewers: Vec<Reviewer>,
    /// Root first.
    pub guidelines: Vec<Guideline>,
    /// Files that the settings name for this change, and that do not exist.
    pub missing: Vec<String>,
}

/// One guideline file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guideline {
    pub path: String,
    /// The folders or globs that it is limited to, with commas between them.
    pub scope: Option<String>,
    pub text: String,
}

/// Every base-branch path to read for this change: those that the settings name, then the rest, shallowest first.
///
/// With `tree`, all file paths of the base, they exist. Without it they are candidates.
pub fn wanted(settings: &Settings, changed: &[&str], tree: Option<&[String]>) -> Vec<String> {
    let (rules, reviewers) = applying(settings, changed);
    let files = rules.iter().map(|rule| &rule.file).chain(reviewers.iter().map(|reviewer| &reviewer.file));
    let mut named: BTreeSet<&str> = settings.guidelines.iter().chain(files.flatten()).map(String::as_str).collect();
    let folders = touched(changed);
    let guesses: Vec<String>;
    let candidates = match tree {
        Some(tree) => {
            named = tree.iter().map(String::as_str).filter(|path| named.contains(path)).collect();
            tree
        }
        None => {
            let names = |folder: &str| if folder.is_empty() { USUAL } else { NESTED };
            let inside = |folder| names(folder).iter().map(move |name| format!("{folder}{name}"));
            guesses = folders.iter().copied().flat_map(inside).collect();
            &guesses
        }
    };
    let mut found = BTreeSet::new();
    for path in candidates.iter().filter(|path| !named.contains(path.as_str())) {
        let guideline = || Some(classify(path).filter(|_| settings.discover_guidelines)?.0);
        if let Some(folder) = attributes_folder(path).or_else(guideline).filter(|folder| folders.contains(folder)) {
            found.insert(rank(folder, path));
        }
    }
    let found = found.into_iter().take(MAX_DISCOVERED).map(|(.., path)| path);
    named.into_iter().chain(found).map(String::from).collect()
}

/// Picks what applies to a change. `files` holds the [`wanted`] files that exist, and may hold others.
pub fn brief(settings: &Settings, changed: &[&str], files: &BTreeMap<String, String>) -> Brief {
    let mut missing = BTreeSet::new();
    let mut named = |path: &String| {
        if !files.contains_key(path) {
            missing.insert(path.clone());
        }
        open(path, files).map(|(_, document)| document.body).unwrap_or_default()
    };
    let (mut rules, mut reviewers) = applying(settings, changed);
    let rule_texts = rules.iter_mut().map(|rule| (&rule.file, &mut rule.text));
    for (file, text) in rule_texts.chain(reviewers.iter_mut().map(|one| (&one.file, &mut one.instructions))) {
        append(text, &file.as_ref().map(&mut named).unwrap_or_default());
    }
    rules.retain(|rule| !rule.text.is_empty());
    reviewers.retain(|reviewer| !reviewer.instructions.is_empty());

    let extra = settings.guidelines.iter().map(|path| Guideline { path: path.clone(), scope: None, text: named(path) });
    let mut guidelines: Vec<_> = extra.collect();
    if settings.discover_guidelines {
        guidelines.extend(discover(changed, files));
    }
    let (guidelines, missing) = (merge(guidelines), missing.into_iter().collect());
    Brief { instructions: settings.instructions.clone(), rules, reviewers, guidelines, missing }
}

/// The files that symlinks and lone imports in `files` point at, and that are not in it.
/// Once they are added, [`brief`] uses their text in the pointer's place.
pub fn pointed_at(files: &BTreeMap<String, String>) -> Vec<String> {
    let targets = files.iter().filter_map(|(path, text)| target(path, Document::new(text).body.as_str())?);
    targets.filter(|path| !files.contains_key(path)).collect::<BTreeSet<_>>().into_iter().collect()
}

fn applying(settings: &Settings, changed: &[&str]) -> (Vec<Rule>, Vec<Reviewer>) {
    let rules = settings.rules.iter().filter(|rule| changed.iter().any(|path| rule.applies(path)));
    let reviewers = settings.reviewers.iter().filter(|reviewer| changed.iter().any(|path| reviewer.applies(path)));
    (rules.cloned().collect(), reviewers.cloned().collect())
}

/// The root and every folder above a changed file.
fn touched<'a>(changed: &[&'a str]) -> HashSet<&'a str> {
    changed.iter().flat_map(|path| folders_above(path)).chain([""]).collect()
}

/// Orders by depth, and the fixed names before the folders of rule files, which can hold hundreds.
fn rank<'a>(folder: &str, path: &'a str) -> (usize, usize, &'a str) {
    let name = path.get(folder.len()..).unwrap_or_default();
    let fixed = USUAL.iter().position(|usual| usual.eq_ignore_ascii_case(name));
    (folder.matches('/').count(), fixed.unwrap_or(USUAL.len()), path)
}

/// What limits a guideline, beyond its folder.
#[derive(Clone, Copy)]
enum Kind {
    Plain,
    Copilot,
    Cursor,
}

/// The folder that a guideline file governs, and its kind.
fn classify(path: &str) -> Option<(&str, Kind)> {
    let lower = path.to_ascii_lowercase();
    if lower.starts_with(".github/instructions/") && lower.ends_with(".instructions.md") {
        return Some(("", Kind::Copilot));
    }
    // Outermost first, so that `.claude/CLAUDE.md` governs the folder above `.claude`.
    folders_above(path).find_map(|folder| match &lower[folder.len()..] {
        rest if rest.starts_with(".cursor/rules/") && rest.ends_with(".mdc") => Some((folder, Kind::Cursor)),
        rest if rest != ATTRIBUTES && USUAL.iter().any(|name| name.eq_ignore_ascii_case(rest)) => {
            Some((folder, Kind::Plain))
        }
        _ => None,
    })
}

fn discover(changed: &[&str], files: &BTreeMap<String, String>) -> Vec<Guideline> {
    let folders = touched(changed);
    let mut found: Vec<_> = files.keys().filter_map(|path| Some((path, classify(path)?))).collect();
    found.retain(|(_, (folder, _))| folders.contains(folder));
    found.sort_by_cached_key(|(path, (folder, _))| rank(folder, path));
    let read = |(path, (folder, kind)): (&String, (&str, Kind))| {
        let (path, document) = open(path, files)?;
        let whole_folder = (!folder.is_empty()).then(|| folder.to_owned());
        let scope = match kind {
            Kind::Plain => whole_folder,
            Kind::Cursor if document.says("alwaysApply", "true") => whole_folder,
            Kind::Cursor => glob_scope(folder, document.values("globs"), changed)?,
            Kind::Copilot if document.says("excludeAgent", "code-review") => return None,
            Kind::Copilot => glob_scope(folder, document.values("applyTo"), changed)?,
        };
        Some(Guideline { path, scope, text: document.body })
    };
    found.into_iter().filter_map(read).collect()
}

/// The scope of a file with these globs, if they match a changed file in its folder.
fn glob_scope(folder: &str, mut patterns: Vec<String>, changed: &[&str]) -> Option<Option<String>> {
    patterns.retain(|pattern| Globs::check(pattern).is_ok());
    let globs = Globs::new(&patterns)?;
    // Nested rules are written both ways: from their own folder, and from the root.
    let hit = |path: &&str| path.strip_prefix(folder).is_some_and(|rest| globs.matches(rest) || globs.matches(path));
    let list = patterns.join(", ");
    changed.iter().any(hit).then(|| match (folder, list.as_str()) {
        ("", "**" | "**/*" | "*") => None,
        ("", _) => Some(list),
        _ => Some(format!("{list} in {folder}")),
    })
}

/// Reads a file, or the one that it points at.
fn open(path: &str, files: &BTreeMap<String, String>) -> Option<(String, Document)> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_HOPS {
        let document = Document::new(files.get(&path)?);
        match target(&path, &document.body) {
            Some(next) => path = next?,
            None => return Some((path, document)),
        }
    }
    None
}

/// Where a symlink's blob or a lone `@file` import leads: `Some(None)` if that is outside the repository.
fn target(from: &str, body: &str) -> Option<Option<String>> {
    let link = body.strip_prefix('@').unwrap_or(body);
    let lower = link.to_ascii_lowercase();
    let is_path = link.chars().all(|c| c.is_ascii_graphic() && c != ':')
        && [".md", ".mdc", ".txt", ".cursorrules"].iter().any(|end| lower.ends_with(end));
    is_path.then(|| {
        let mut parts: Vec<&str> = from.split('/').collect();
        parts.pop();
        for part in link.split('/') {
            match part {
                "" | "~" => return None,
                "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        Some(parts.join("/"))
    })
}

/// Keeps the first of each text, with the scopes of all its copies.
fn merge(guidelines: Vec<Guideline>) -> Vec<Guideline> {
    let mut kept: Vec<(Guideline, Vec<Option<String>>)> = Vec::new();
    let mut places = HashMap::new();
    for guideline in guidelines.into_iter().filter(|guideline| !guideline.text.is_empty()) {
        let place = *places.entry(crate::text::one_line(&guideline.text)).or_insert(kept.len());
        let scope = guideline.scope.clone();
        match kept.get_mut(place) {
            Some((_, scopes)) if scopes.contains(&scope) => {}
            Some((_, scopes)) => scopes.push(scope),
            None => kept.push((guideline, vec![scope])),
        }
    }
    let join = |scopes: Vec<Option<String>>| Some(scopes.into_iter().collect::<Option<Vec<_>>>()?.join(", "));
    kept.into_iter().map(|(guideline, scopes)| Guideline { scope: join(scopes), ..guideline }).collect()
}

#[cfg(test)]
mod tests;
