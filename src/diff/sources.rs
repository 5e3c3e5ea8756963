//! Whole files at given commits, for decisions that must stay free of I/O.
//!
//! A decision asks for what it needs. Whatever is not there yet is noted, and the caller fetches that and
//! decides again, until nothing is missed.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::text::squash;

/// A file at a commit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub commit: String,
    pub path: String,
}

impl Key {
    pub fn new(commit: &str, path: &str) -> Self {
        Self { commit: commit.to_owned(), path: path.to_owned() }
    }
}

#[derive(Debug)]
pub struct Text {
    pub raw: String,
    squashed: OnceCell<Vec<String>>,
}

impl Text {
    /// Its lines without white space.
    pub fn squashed(&self) -> &[String] {
        self.squashed.get_or_init(|| self.raw.lines().map(squash).collect())
    }
}

#[derive(Debug)]
pub enum Source {
    Text(Text),
    Absent,
    Binary,
    /// Too large, or not fetched yet.
    Unread,
}

impl Source {
    pub fn new(raw: String) -> Self {
        Self::Text(Text { raw, squashed: OnceCell::new() })
    }

    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Sources {
    known: HashMap<Key, Source>,
    missed: RefCell<BTreeSet<Key>>,
}

impl Sources {
    pub fn get(&self, commit: &str, path: &str) -> &Source {
        let key = Key::new(commit, path);
        self.known.get(&key).unwrap_or_else(|| {
            self.missed.borrow_mut().insert(key);
            &Source::Unread
        })
    }

    /// What was asked for in vain since the last call.
    pub fn take_missed(&self) -> Vec<Key> {
        self.missed.take().into_iter().collect()
    }
}

impl Extend<(Key, Source)> for Sources {
    fn extend<T: IntoIterator<Item = (Key, Source)>>(&mut self, fetched: T) {
        self.known.extend(fetched);
    }
}

#[cfg(test)]
impl Sources {
    /// Decides over `files`, given as commit, path and text. Every other file is absent.
    pub(crate) fn decide<T>(files: &[(&str, &str, &str)], decide: impl Fn(&Sources) -> T) -> T {
        let mut sources = Sources::default();
        loop {
            let decision = decide(&sources);
            let missed = sources.take_missed();
            if missed.is_empty() {
                return decision;
            }
            sources.extend(missed.into_iter().map(|key| {
                let found = files.iter().find(|(commit, path, _)| key == Key::new(commit, path));
                (key, found.map_or(Source::Absent, |file| Source::new(file.2.to_owned())))
            }));
        }
    }
}
