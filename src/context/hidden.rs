//! Which changed files are listed but not shown.
//!
//! Only the base branch and a list of lock-file names decide. A guess from a folder's name or a file's
//! content would let a pull request hide its own code.

use std::collections::{BTreeMap, HashMap};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use crate::settings::{self, Globs, Settings, plain};

pub(super) const ATTRIBUTES: &str = ".gitattributes";

/// A larger `.gitattributes` is not read.
const MAX_ATTRIBUTES_BYTES: usize = 512 * 1024;
/// Git skips lines from this length on.
const MAX_LINE_BYTES: usize = 2048;

const LOCK_FILES: &str = "\
    .terraform.lock.hcl Berksfile.lock Brewfile.lock.json Cargo.lock Cartfile.resolved Chart.lock Gemfile.lock \
    Gopkg.lock MODULE.bazel.lock Package.resolved Pipfile.lock Podfile.lock buf.lock bun.lock bun.lockb \
    cabal.project.freeze composer.lock conan.lock conda-lock.yml deno.lock devbox.lock flake.lock gems.locked \
    glide.lock go.sum go.work.sum gradle.lockfile mise.lock mix.lock npm-shrinkwrap.json package-lock.json \
    packages.lock.json paket.lock pdm.lock pixi.lock pnpm-lock.yaml poetry.lock pubspec.lock pylock.toml \
    rebar.lock renv.lock shard.lock stack.yaml.lock uv.lock yarn.lock";

/// Why a file is not shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hidden {
    Ignored,
    Lock,
    Generated,
    Vendored,
}

impl Hidden {
    /// The words that readers see.
    pub fn label(self) -> &'static str {
        match self {
            Self::Ignored => "ignored",
            Self::Lock => "lock file",
            Self::Generated => "generated",
            Self::Vendored => "vendored",
        }
    }
}

/// Decides which files are hidden.
#[derive(Clone, Debug)]
pub struct Hider {
    ignore: Globs,
    generated: Attribute,
    vendored: Attribute,
}

impl Hider {
    /// `files` are base-branch files by path. Only the `.gitattributes` among them count.
    pub fn new(settings: &Settings, files: &BTreeMap<String, String>) -> Self {
        Self {
            ignore: settings.ignore.clone(),
            generated: Attribute::new("linguist-generated", files),
            vendored: Attribute::new("linguist-vendored", files),
        }
    }

    /// Why this file is hidden, if it is.
    pub fn reason(&self, path: &str) -> Option<Hidden> {
        if path == settings::FILE {
            return None;
        }
        if self.ignore.matches(path) {
            return Some(Hidden::Ignored);
        }
        let name = path.rsplit('/').next().unwrap_or(path);
        let states = [self.generated.state(path), self.vendored.state(path)];
        match states {
            _ if !states.contains(&Some(false)) && LOCK_FILES.split(' ').any(|lock| lock == name) => Some(Hidden::Lock),
            [Some(true), _] => Some(Hidden::Generated),
            [_, Some(true)] => Some(Hidden::Vendored),
            _ => None,
        }
    }
}

/// The root as "", then each folder above a file with its slash, outermost first.
pub(super) fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    [""].into_iter().chain(path.match_indices('/').map(|(slash, _)| &path[..=slash]))
}

/// The folder of a `.gitattributes` file, in the form of [`folders_above`].
pub(super) fn attributes_folder(path: &str) -> Option<&str> {
    path.strip_suffix(ATTRIBUTES).filter(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// True, false, or unspecified.
type State = Option<bool>;

/// One attribute: for each folder, the patterns that mention it and what each says.
#[derive(Clone, Debug)]
struct Attribute(HashMap<String, (Gitignore, HashMap<String, State>)>);

impl Attribute {
    fn new(name: &str, files: &BTreeMap<String, String>) -> Self {
        let readable = files.iter().filter(|(_, text)| text.len() <= MAX_ATTRIBUTES_BYTES);
        let texts: HashMap<_, _> =
            readable.filter_map(|(path, text)| Some((attributes_folder(path)?, plain(text)))).collect();
        // Only the root may define macros.
        let mut macros = HashMap::new();
        for (pattern, words) in texts.get("").into_iter().flat_map(|text| entries(text)) {
            if let (Some(own), Some(state)) = (pattern.strip_prefix("[attr]"), said(name, words, &macros)) {
                macros.insert(own.to_owned(), state);
            }
        }
        let compile = |text: &str| {
            let (mut builder, mut states) = (GitignoreBuilder::new("."), HashMap::new());
            for (pattern, words) in entries(text).filter(|(pattern, _)| !pattern.starts_with("[attr]")) {
                let Some(state) = said(name, words, &macros) else { continue };
                // Git has no `{a,b}`, and skips a pattern that it cannot read.
                let glob = pattern.replace('{', "[{]").replace('}', "[}]").replace("[[:space:]]", "[ \t]");
                if builder.add_line(None, &glob).is_ok() {
                    states.insert(glob, state);
                }
            }
            Some((builder.build().ok()?, states))
        };
        Self(texts.iter().filter_map(|(&folder, text)| Some((folder.to_owned(), compile(text)?))).collect())
    }

    /// The nearest file that mentions the path decides, by its last match. A folder's match does not reach its files.
    fn state(&self, path: &str) -> State {
        let ask = |folder: &str| {
            let (matcher, states) = self.0.get(folder)?;
            states.get(matcher.matched(&path[folder.len()..], false).inner()?.original()).copied()
        };
        folders_above(path).rev().find_map(ask).flatten()
    }
}

/// Each line's pattern and the rest of it. Git forbids negative patterns here.
fn entries(text: &str) -> impl Iterator<Item = (String, &str)> {
    let lines = text.lines().map(str::trim).filter(|line| line.len() < MAX_LINE_BYTES && !line.starts_with('#'));
    let entries = lines.filter_map(|line| match line.strip_prefix('"') {
        Some(quoted) => unquote(quoted),
        None => line.split_once([' ', '\t']).map(|(pattern, words)| (pattern.to_owned(), words)),
    });
    entries.filter(|(pattern, _)| !pattern.starts_with('!'))
}

/// What a line's last word about an attribute says, if there is one.
fn said(name: &str, words: &str, macros: &HashMap<String, State>) -> Option<State> {
    words.split_ascii_whitespace().rev().find_map(|word| match word.split_once('=') {
        Some((key, value)) => (key == name).then(|| Some(!value.eq_ignore_ascii_case("false"))),
        None if word == name => Some(Some(true)),
        None if word.strip_prefix('-') == Some(name) => Some(Some(false)),
        None if word.strip_prefix('!') == Some(name) => Some(None),
        None => macros.get(word).copied(),
    })
}

/// Reads a C-style string from after its opening quote, and gives what follows it too.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [b'"', ..] => return Some((String::from_utf8(bytes).ok()?, text.get(text.len() - rest.len() + 1..)?)),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', escaped @ (b'\\' | b'"'), ..] => (escaped, 2),
            [] | [b'\\', ..] => return None,
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests;
