//! Lists of gitignore-style patterns.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

/// The longest pattern.
const MAX_PATTERN_BYTES: usize = 512;

/// Patterns as in `.gitignore`, with `{a,b}` too. The last one that matches a file, or a folder above it, decides.
///
/// So unlike in git, `!docs/keep.md` takes a file back out of `docs/`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Globs {
    patterns: Vec<String>,
    #[serde(skip)]
    compiled: Arc<OnceLock<Option<Vec<Run>>>>,
}

/// Neighbouring patterns that all include, or all exclude.
struct Run {
    includes: bool,
    matcher: Gitignore,
}

impl Globs {
    /// Compiles the patterns, or gives `None` if one is bad.
    pub fn new<T: Into<String>>(patterns: impl IntoIterator<Item = T>) -> Option<Self> {
        let globs = Self { patterns: patterns.into_iter().map(Into::into).collect(), compiled: Arc::default() };
        globs.runs().is_some().then_some(globs)
    }

    /// Says why a pattern is bad, or would not match what its writer meant.
    pub(crate) fn check(pattern: &str) -> Result<(), String> {
        let body = pattern.strip_prefix('!').unwrap_or(pattern);
        let why = match body {
            _ if body.len() > MAX_PATTERN_BYTES => &format!("it is longer than the limit of {MAX_PATTERN_BYTES} bytes"),
            "" | "/" | "." | "./" => "it matches no file; `\"**\"` matches all",
            _ if body.starts_with('#') => "it would be a comment; write `\\#`",
            _ if body.starts_with(['"', '\'', '“', '”', '‘', '’']) => {
                "the quotes would be part of the file name"
            }
            _ if body.starts_with("- ") => "the dash would be part of the file name",
            _ if body.contains('\n') || split_list(body).len() > 1 => "give each pattern its own list entry",
            _ if body.split(' ').filter(|word| word.contains(['*', '.']) || word.ends_with('/')).count() > 1 => {
                "give each pattern its own list entry, or write a space in a name as `?`"
            }
            _ if body.split('/').any(|part| part == "..") => "it leaves the repository",
            _ if body.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric))
                || body.contains("\\*") =>
            {
                "separate folders with `/`"
            }
            _ => return add(&mut builder(), pattern),
        };
        Err(why.to_owned())
    }

    /// Whether the patterns select this file. The path counts from the repository's root.
    pub fn matches(&self, path: &str) -> bool {
        let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let path = parts.join("/");
        if path.is_empty() {
            return false;
        }
        let mut runs = self.runs().unwrap_or_default().iter().rev();
        let hit = |run: &&Run| {
            let mut levels = Path::new(&path).ancestors().take(parts.len()).enumerate();
            levels.any(|(up, level)| run.matcher.matched(level, up > 0).is_ignore())
        };
        runs.find(hit).is_some_and(|run| run.includes)
    }

    /// Whether there are no patterns.
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// The patterns as they were written.
    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    fn runs(&self) -> Option<&[Run]> {
        let compile = |patterns: &[String]| {
            let mut builder = builder();
            patterns.iter().try_for_each(|pattern| add(&mut builder, pattern)).ok()?;
            Some(Run { includes: !patterns.first()?.starts_with('!'), matcher: builder.build().ok()? })
        };
        let runs = self.patterns.chunk_by(|a, b| a.starts_with('!') == b.starts_with('!'));
        self.compiled.get_or_init(|| runs.map(compile).collect()).as_deref()
    }
}

/// Splits at the commas that are outside braces and brackets.
pub(crate) fn split_list(text: &str) -> Vec<&str> {
    let (mut depth, mut escaped) = (0usize, false);
    let at_comma = |c: char| {
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            ',' => return depth == 0,
            _ => {}
        }
        false
    };
    text.split(at_comma).collect()
}

fn builder() -> GitignoreBuilder {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    builder
}

/// Adds a pattern without its `!`. People write `./docs` for what git spells `/docs`.
fn add(builder: &mut GitignoreBuilder, pattern: &str) -> Result<(), String> {
    let body = pattern.strip_prefix('!').unwrap_or(pattern);
    let body = if body.starts_with("./") { &body[1..] } else { body };
    match builder.add_line(None, body) {
        Ok(_) => Ok(()),
        Err(ignore::Error::Glob { err, .. }) => Err(crate::text::one_line(&err).replace('`', "'")),
        Err(_) => Err("it cannot be compiled".into()),
    }
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl fmt::Debug for Globs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.patterns.fmt(f)
    }
}

impl JsonSchema for Globs {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Globs".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<String>::json_schema(generator)
    }
}
