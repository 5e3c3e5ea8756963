//! From a comment in Markdown or HTML to the words of its sentences.

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::lexicon::{LEXICON, Term};

/// How much of a text is read. Badges and hidden state can come before the first sentence.
const MAX_BYTES: usize = 16 * 1024;
/// How many words of a text count. A finding has made its point by then.
const MAX_WORDS: usize = 120;
/// Longer runs of letters are encoded data.
const MAX_WORD_BYTES: usize = 60;

/// The words of one sentence.
#[derive(Default)]
pub(super) struct Sentence {
    pub terms: Vec<Term>,
    /// For each term, whether it is written as code.
    pub quoted: Vec<bool>,
}

/// The part of a text that is read.
pub(super) fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

/// The sentences that a reader sees, without code blocks, images, addresses and collapsed parts.
pub(super) fn sentences(markdown: &str) -> Vec<Sentence> {
    let folded = read(markdown, false);
    // Some bots collapse the whole finding.
    if folded.is_empty() { read(markdown, true) } else { folded }
}

fn read(markdown: &str, unfold: bool) -> Vec<Sentence> {
    let mut reader = Reader { unfold, ..Reader::default() };
    let mut html = String::new();
    for event in Parser::new(head(markdown).trim_start_matches('\u{feff}').trim_start()) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => reader.hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image) => reader.hidden = reader.hidden.saturating_sub(1),
            Event::Text(text) => reader.text(&text, false),
            Event::Code(text) => reader.text(&text, true),
            Event::InlineHtml(text) => reader.html(&text),
            Event::Html(text) => html.push_str(&text),
            Event::End(TagEnd::HtmlBlock) => reader.html(&std::mem::take(&mut html)),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => reader.stop(),
            _ => {}
        }
    }
    reader.stop();
    reader.done
}

#[derive(Default)]
struct Reader {
    done: Vec<Sentence>,
    open: Sentence,
    words: usize,
    /// The depth of elements whose text does not count.
    hidden: usize,
    unfold: bool,
}

impl Reader {
    fn stop(&mut self) {
        if !self.open.terms.is_empty() {
            self.done.push(std::mem::take(&mut self.open));
        }
    }

    fn html(&mut self, mut html: &str) {
        while let Some((text, rest)) = html.split_once('<') {
            self.text(text, false);
            let (tag, rest) = rest.split_once(if rest.starts_with("!--") { "-->" } else { ">" }).unwrap_or((rest, ""));
            let name = tag.split_whitespace().next().unwrap_or("").to_ascii_lowercase();
            let hides = |name| name == "pre" || name == "details" && !self.unfold;
            match name.strip_prefix('/') {
                Some(name) if hides(name) => self.hidden = self.hidden.saturating_sub(1),
                None if hides(&name) => self.hidden += 1,
                _ => {}
            }
            html = rest;
        }
        self.text(html, false);
    }

    fn text(&mut self, text: &str, quoted: bool) {
        for chunk in text.split_whitespace().filter(|chunk| !chunk.contains("://")) {
            if self.hidden > 0 || self.words >= MAX_WORDS {
                return;
            }
            let is_name = quoted || is_identifier(chunk);
            for term in terms(chunk).into_iter().take(MAX_WORDS - self.words) {
                self.open.terms.push(term);
                self.open.quoted.push(is_name);
                self.words += 1;
            }
            if !quoted && chunk.ends_with(['.', ';', '!', '?']) {
                self.stop();
            }
        }
    }
}

/// Whether a word is code or an id, although it has no backticks.
fn is_identifier(chunk: &str) -> bool {
    let is_id = chunk.contains(char::is_numeric) && chunk.contains(['-', '#']) && chunk.is_ascii();
    let camel = chunk.starts_with(char::is_lowercase) && chunk.contains(char::is_uppercase);
    is_id
        || camel
        || chunk.contains("()")
        || chunk.trim_end_matches(|c: char| !c.is_alphanumeric()).contains(['_', '.'])
}

/// The words of plain text or code.
pub(super) fn terms(text: &str) -> Vec<Term> {
    let text = head(text).to_lowercase().replace('’', "'").replace("n't", "n not").replace("../", " dotdot ");
    let mut terms = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if word.contains(is_ideograph) {
            // These scripts have no spaces, so pairs of characters stand in for words.
            terms.extend(word.chars().zip(word.chars().skip(1)).map(super::lexicon::hash));
        } else if word.len() <= MAX_WORD_BYTES && (!word.contains(char::is_numeric) || LEXICON.knows(word)) {
            terms.extend(LEXICON.term(word));
        }
    }
    terms
}

fn is_ideograph(c: char) -> bool {
    ('\u{3040}'..='\u{9fff}').contains(&c)
}

/// The words of code, with each `camelCase` name both whole and in parts.
pub(super) fn names(code: &str) -> HashSet<Term> {
    let mut parted = String::new();
    for c in head(code).chars() {
        if c.is_uppercase() && parted.ends_with(char::is_lowercase) {
            parted.push(' ');
        }
        parted.push(c);
    }
    terms(code).into_iter().chain(terms(&parted)).collect()
}
