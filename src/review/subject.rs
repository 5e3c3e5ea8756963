//! Whether two findings on one line are one problem reworded, or two problems.
//!
//! A finding becomes two weighted sets: its words, and the kinds of defect that those words point to. Kinds carry
//! rewordings that share no word. Words carry problems that `concepts.txt` has no kind for. The kinds are English,
//! so findings in another language are compared by their words alone.

mod lexicon;
mod prose;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use lexicon::{LEXICON, Term, hash};

/// The weight of a word in the title. One at the start of the body has 1.
const TITLE: f32 = 1.6;
/// After this many words of the body, a word has half the weight. Later sentences stray into effects and fixes.
const HALF_WEIGHT_AT: f32 = 40.0;
/// What is left of a word that names code. Findings about any problem on the line use those.
const NAME_AS_WORD: f32 = 0.15;
const NAME_AS_CUE: f32 = 0.5;
/// The score at which a kind is beyond doubt.
const SURE: f32 = 1.0;
/// Added to the squared length of the words, so that one shared word does not make two short texts alike.
const DOUBT: f32 = 2.0;

/// Does now what the first comparison would have to: it takes a few milliseconds.
pub fn load_lexicon() {
    LazyLock::force(&LEXICON);
}

/// How alike two findings are, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Nothing suggests one problem.
    Different,
    /// There is a hint, which needs other evidence.
    Faint,
    /// One problem, given that both stand on the same line.
    Likely,
    /// One problem.
    Certain,
}

/// What a finding is about.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Hashes of the text, without its layout.
    title: Option<u64>,
    body: Option<u64>,
    /// The words that the title has in backticks.
    named: BTreeSet<Term>,
    /// A vector of length 1 at most.
    words: Weights,
    /// A leading kind that is beyond doubt has 1.
    kinds: Weights,
}

impl Subject {
    /// Reads a finding that stands on `code`. Any part may be empty, and `body` may be Markdown or HTML.
    pub fn new(title: &str, body: &str, code: &str) -> Self {
        let names = prose::names(code);
        let (mut words, mut cues) = (BTreeMap::new(), BTreeMap::new());
        let mut seen = 0.0;
        for (text, is_title) in [(title, true), (body, false)] {
            for sentence in prose::sentences(text) {
                for (at, &term) in sentence.terms.iter().enumerate() {
                    let place = if is_title { TITLE } else { HALF_WEIGHT_AT / (HALF_WEIGHT_AT + seen) };
                    seen += f32::from(!is_title);
                    let is_name = sentence.quoted[at] || names.contains(&term);
                    let weight = place * LEXICON.weight(term) * if is_name { NAME_AS_WORD } else { 1.0 };
                    raise(&mut words, term, weight);
                    for (cue, fit) in LEXICON.cues_at(&sentence.terms, at) {
                        let is_name = is_name && !LEXICON.cues[cue].is_phrase();
                        raise(&mut cues, cue, fit * place * if is_name { NAME_AS_CUE } else { 1.0 });
                    }
                }
            }
        }
        let mut kinds = BTreeMap::new();
        for (cue, place) in cues {
            let cue = &LEXICON.cues[cue];
            *kinds.entry(cue.kind).or_insert(0.0) += place * cue.weight;
        }
        let lead = kinds.values().copied().fold(SURE, f32::max);
        let length = words.values().map(|weight| weight * weight).fold(DOUBT, |sum, square| sum + square).sqrt();
        Self {
            title: fingerprint(title),
            body: fingerprint(body),
            named: prose::head(title).split('`').skip(1).step_by(2).flat_map(prose::terms).collect(),
            words: Weights::new(words, length),
            kinds: Weights::new(kinds, lead),
        }
    }

    /// How sure it is that both are one problem. The order of the two does not matter.
    pub fn likeness(&self, other: &Subject) -> Likeness {
        let title_alone = self.title.is_some() && (self.body.is_none() || other.body.is_none());
        if self.title == other.title && (self.body == other.body || title_alone) {
            return Likeness::Certain;
        }
        let kind = self.kinds.products(&other.kinds).fold(0.0, f32::max);
        let words: f32 = self.words.products(&other.words).sum();
        // The clearer both are about their kind, the more it takes that kind to agree, and the less words can help.
        let clarity = self.kinds.lead() * other.kinds.lead();
        let score = kind - 0.35 * clarity + words * (2.5 - 1.5 * clarity);
        let plain = kind >= 0.75 && words >= 0.03 || words >= 0.4 && kind >= 0.5 * clarity;
        if plain && !self.names_another_thing(other) {
            Likeness::Certain
        } else if score >= 0.2 {
            Likeness::Likely
        } else if kind + 2.5 * words >= 0.1 + 0.15 * clarity {
            Likeness::Faint
        } else {
            Likeness::Different
        }
    }

    /// "Unused import `os`" and "Unused import `json`" read alike, and may well be two problems.
    fn names_another_thing(&self, other: &Subject) -> bool {
        !self.named.is_empty() && !other.named.is_empty() && self.named.is_disjoint(&other.named)
    }
}

/// A word or cue counts once, where it weighs most.
fn raise<K: Ord>(weights: &mut BTreeMap<K, f32>, key: K, weight: f32) {
    let known = weights.entry(key).or_insert(weight);
    *known = known.max(weight);
}

fn fingerprint(text: &str) -> Option<u64> {
    let text = crate::text::squash(prose::head(text)).to_lowercase();
    (!text.is_empty()).then(|| hash(text))
}

/// A sparse vector, sorted by key.
#[derive(Clone, Debug)]
struct Weights(Vec<(u64, f32)>);

impl Weights {
    fn new(weights: BTreeMap<u64, f32>, unit: f32) -> Self {
        Self(weights.into_iter().map(|(key, weight)| (key, weight / unit)).collect())
    }

    fn lead(&self) -> f32 {
        self.0.iter().map(|entry| entry.1).fold(0.0, f32::max)
    }

    /// The product of the two weights, for each key that both have.
    fn products(&self, other: &Self) -> impl Iterator<Item = f32> {
        let mut theirs = other.0.iter().peekable();
        self.0.iter().filter_map(move |&(key, weight)| {
            while theirs.next_if(|their| their.0 < key).is_some() {}
            theirs.next_if(|their| their.0 == key).map(|their| weight * their.1)
        })
    }
}
