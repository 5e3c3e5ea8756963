//! The vocabulary of `concepts.txt`: what a word counts as, and which kinds of defect a sentence hints at.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

const SOURCE: &str = include_str!("../concepts.txt");
/// The weight of a vague word. A telling one has 1.
const VAGUE: f32 = 0.2;
/// The weight of a hint. A telling cue has 1.
const HINT: f32 = 0.3;
/// How well a cue fits, by the number of other words among its own.
const FIT: [f32; 4] = [1.0, 0.9, 0.65, 0.35];

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

/// A word, as the hash of its stem. Synonyms share one.
pub(super) type Term = u64;

/// Words that point to one kind of defect when they stand together.
pub(super) struct Cue {
    pub kind: u64,
    pub weight: f32,
    /// The alternatives for each word after the first, which is the key in `Lexicon::starts`.
    rest: Vec<Vec<Term>>,
}

#[derive(Default)]
pub(super) struct Lexicon {
    /// Spellings that need no stemming. `None` is a word to skip.
    spellings: HashMap<&'static str, Option<Term>>,
    synonyms: HashMap<Term, Term>,
    weights: HashMap<Term, f32>,
    starts: HashMap<Term, Vec<usize>>,
    pub cues: Vec<Cue>,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Lexicon {
    fn load() -> Self {
        let mut lexicon = Self::default();
        let mut kind = 0;
        for line in SOURCE.lines() {
            let (head, rest) = line.split_once(' ').unwrap_or((line, ""));
            let words = rest.split_whitespace();
            match head {
                "exact:" => lexicon.spellings.extend(words.map(|word| (word, Some(hash((word, "exact")))))),
                "skip:" => lexicon.spellings.extend(words.map(|word| (word, None))),
                "vague:" => {
                    let terms: Vec<_> = words.filter_map(|word| lexicon.learn(word)).collect();
                    lexicon.weights.extend(terms.into_iter().map(|term| (term, VAGUE)));
                }
                "same:" => lexicon.unite(rest),
                "!" => rest.split(',').for_each(|cue| lexicon.add_cue(cue, kind, 1.0)),
                "?" => rest.split(',').for_each(|cue| lexicon.add_cue(cue, kind, HINT)),
                _ if head.starts_with('[') => kind = hash(line),
                _ => {}
            }
        }
        lexicon.discount_shared_words();
        lexicon
    }

    /// A word that the cues of many kinds use, such as "loop", says little about which problem it is.
    fn discount_shared_words(&mut self) {
        let first = self.starts.iter().flat_map(|(&term, cues)| cues.iter().map(move |&cue| (term, cue)));
        let rest = self.cues.iter().flat_map(|cue| cue.rest.iter().flatten().map(|&term| (term, cue.kind)));
        let mut uses: Vec<_> = first.map(|(term, cue)| (term, self.cues[cue].kind)).chain(rest).collect();
        uses.sort_unstable();
        uses.dedup();
        for kinds in uses.chunk_by(|a, b| a.0 == b.0) {
            self.weights.entry(kinds[0].0).or_insert((kinds.len() as f32).powf(-0.4));
        }
    }

    /// Like [`Self::term`], and spares the word another stemming.
    fn learn(&mut self, word: &'static str) -> Option<Term> {
        let term = self.term(word);
        self.spellings.insert(word, term);
        term
    }

    fn unite(&mut self, group: &'static str) {
        let mut first = None;
        for word in group.split_whitespace() {
            let Some(term) = self.term(word) else { continue };
            let first = *first.get_or_insert(term);
            self.synonyms.insert(term, first);
            self.spellings.insert(word, Some(first));
        }
    }

    fn add_cue(&mut self, cue: &'static str, kind: u64, weight: f32) {
        let slots = cue.split_whitespace().map(|slot| slot.split('/').filter_map(|word| self.learn(word)).collect());
        let slots: Vec<Vec<Term>> = slots.collect();
        let Some((first, rest)) = slots.split_first() else { return };
        for &term in first {
            self.starts.entry(term).or_default().push(self.cues.len());
        }
        self.cues.push(Cue { kind, weight, rest: rest.to_vec() });
    }

    /// What a lower-case word counts as. `None` is a word to skip.
    pub fn term(&self, word: &str) -> Option<Term> {
        if let Some(&known) = self.spellings.get(word) {
            return known;
        }
        let stem = hash(Stemmer::create(Algorithm::English).stem(word));
        Some(*self.synonyms.get(&stem).unwrap_or(&stem))
    }

    pub fn knows(&self, word: &str) -> bool {
        self.spellings.contains_key(word)
    }

    /// How much it says that two findings share this word.
    pub fn weight(&self, term: Term) -> f32 {
        *self.weights.get(&term).unwrap_or(&1.0)
    }

    /// The cues whose first word is `sentence[at]`: each as its index in `cues`, and how well it fits, up to 1.
    pub fn cues_at(&self, sentence: &[Term], at: usize) -> impl Iterator<Item = (usize, f32)> {
        self.starts.get(&sentence[at]).into_iter().flatten().filter_map(move |&cue| {
            let rest = &self.cues[cue].rest;
            let reach = rest.len() + FIT.len() - 1;
            let near = at.saturating_sub(reach)..sentence.len().min(at + reach + 1);
            let mut farthest = 0;
            for slot in rest {
                let found = near.clone().filter(|&i| i != at && slot.contains(&sentence[i]));
                farthest = farthest.max(found.map(|i| i.abs_diff(at)).min()?);
            }
            Some((cue, FIT[farthest.saturating_sub(rest.len())]))
        })
    }
}

impl Cue {
    pub fn is_phrase(&self) -> bool {
        !self.rest.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_data_is_understood() {
        let heads = ["#", "[", "! ", "? ", "exact: ", "skip: ", "vague: ", "same: "];
        for line in SOURCE.lines().filter(|line| !line.is_empty()) {
            assert!(heads.iter().any(|head| line.starts_with(head)), "{line}");
        }
    }

    #[test]
    fn no_cue_needs_a_word_that_findings_cannot_hold() {
        let cues = SOURCE.lines().filter_map(|line| line.strip_prefix(['!', '?']));
        let words = cues.flat_map(|line| line.split([' ', ',', '/'])).filter(|word| !word.is_empty());
        let plain = |word: &str| word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
        let dead: Vec<_> = words.filter(|word| !plain(word) || LEXICON.term(word).is_none()).collect();
        assert!(dead.is_empty(), "{dead:?}");
    }
}
