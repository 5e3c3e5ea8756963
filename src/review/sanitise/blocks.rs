//! The smallest edits that leave a Markdown text with nothing live in it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::dialect::{doubtful_lines, may_open_html, without_doubtful_space};
use super::edit::{Edit, apply, replace_first};
use super::{BREAK, EXTENSIONS, in_context, is_mention, parser};

/// An edit can uncover more to edit. Ordinary text settles in two or three rounds.
const MAX_ROUNDS: usize = 12;
/// How far back a word is searched for the start of a link.
const MAX_URL_BYTES: usize = 2_048;
/// Fences that GitHub turns into a button or a picture.
const LIVE_FENCES: [&str; 5] = ["suggestion", "mermaid", "geojson", "topojson", "stl"];

/// The text made harmless, or None if it does not settle.
pub fn defuse(text: &str) -> Option<String> {
    let text = &text.split('\n').map(without_doubtful_space).collect::<Vec<_>>().join("\n");
    // A leading indent makes code only while nobody trims it and no list stands before it.
    let trimmed = text.trim_start();
    let mut text = if trimmed.len() < text.len() && !edits(trimmed).is_empty() { trimmed } else { text }.to_owned();
    for _ in 0..MAX_ROUNDS {
        let edits = edits(&text);
        if !edits.is_empty() {
            text = apply(&text, edits);
        } else if let Some(fence) = open_fence(&text) {
            text = format!("{}\n{fence}", text.trim_end_matches('\n'));
        } else {
            return Some(text);
        }
    }
    None
}

/// The fence of a code block that would swallow what follows the text.
fn open_fence(text: &str) -> Option<String> {
    let followed = format!("{text}\n\nx");
    let (Event::End(TagEnd::CodeBlock), range) = parser(&followed).into_offset_iter().last()? else { return None };
    let block = followed[range].trim_start();
    Some(block.chars().take_while(|&c| block.starts_with(c)).collect())
}

/// GitHub sees no table in some text where we do, and then shows the spare cells that a table drops.
fn edits(text: &str) -> Vec<Edit> {
    let without_tables = Parser::new_ext(text, EXTENSIONS.difference(Options::ENABLE_TABLES));
    [parser(text), without_tables]
        .into_iter()
        .flat_map(|reading| edits_for(text, reading))
        .chain(doubtful_lines(text))
        .collect()
}

fn edits_for(text: &str, reading: Parser) -> Vec<Edit> {
    let events = reading.into_offset_iter();
    let definitions = events.reference_definitions().iter();
    let edits = definitions.filter_map(|(_, found)| replace_first(text, &found.span, '[', "\\[")).collect();
    let mut scan = Scan { text, edits, first_bracket: text.find('['), last_angle: text.rfind('>'), ..Scan::default() };
    events.for_each(|(event, range)| scan.take(event, range));
    scan.edits
}

#[derive(Default)]
struct Scan<'a> {
    text: &'a str,
    edits: Vec<Edit>,
    first_bracket: Option<usize>,
    /// The last `>`. Any unfinished tag before it may be a whole one to GitHub.
    last_angle: Option<usize>,
    /// Inside a code block or an `<autolink>`.
    verbatim: bool,
    /// Inside an HTML block, past a line that will open a code block once the HTML is gone.
    fence_in_html: bool,
    /// The last character of the current run of prose, as rendered. Entities and escapes split a run into events.
    last: Option<char>,
    /// If that is an `@`: the character before it, and the place after it.
    at_sign: Option<(Option<char>, usize)>,
}

impl Scan<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        let text = self.text;
        let edit = match event {
            Event::Text(shown) if !self.verbatim => return self.prose(&shown, range),
            Event::Start(Tag::CodeBlock(kind)) => {
                self.verbatim = true;
                live_info(text, &kind, range)
            }
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                self.verbatim = true;
                None
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Link | TagEnd::HtmlBlock) => {
                (self.verbatim, self.fence_in_html) = (false, false);
                None
            }
            Event::Start(Tag::Image { .. } | Tag::FootnoteDefinition(_)) => replace_first(text, &range, '[', "\\["),
            Event::InlineHtml(_) => replace_first(text, &range, '<', "&lt;"),
            Event::Html(line) => {
                let line = line.trim_start();
                self.fence_in_html |= line.starts_with("```") || line.starts_with("~~~");
                replace_first(text, &range, '<', "&lt;").filter(|_| line.starts_with('<') && !self.fence_in_html)
            }
            // A block that only GitHub sees would cut this code span, and change how later backticks pair.
            Event::Code(_) if text[range.clone()].contains('\n') => {
                let ticks = text[range.clone()].match_indices('`').map(|(at, _)| range.start + at);
                self.edits.extend(ticks.map(|at| (at..at + 1, "&#96;")));
                None
            }
            // GitHub's bare links run over a backtick or a bracket, which would turn what follows into prose.
            Event::Code(_) | Event::Start(Tag::Link { .. }) if ends_in_url(&text[..range.start]) => {
                Some((range.start..range.start, " "))
            }
            _ => None,
        };
        self.edits.extend(edit);
        (self.last, self.at_sign) = (None, None);
    }

    fn prose(&mut self, shown: &str, range: Range<usize>) {
        let is_literal = self.text.get(range.clone()) == Some(shown);
        let before = &self.text[..range.start];
        if is_literal && shown.starts_with('<') {
            let after = &self.text[range.start + 1..];
            if before.ends_with('\\') && ends_in_url(before) {
                // They run over a backslash too.
                self.edits.push((range.start - 1..range.start + 1, "&lt;"));
            } else if !escapes_next(before)
                && may_open_html(after)
                && (self.last.is_none() || self.last_angle > Some(range.start))
            {
                self.edits.push((range.start..range.start + 1, "&lt;"));
            }
        }
        for (at, _, c, _) in in_context(shown) {
            if let Some((before, place)) = self.at_sign.take()
                && is_mention(before, Some(c))
                && !self.in_bare_link(place)
            {
                self.edits.push((place..place, BREAK));
            }
            // Past a backtick without a partner, GitHub's parser can miss the end of a later code span.
            if c == '`' && is_literal && !escapes_next(&self.text[..range.start + at]) {
                self.edits.push((range.start + at..range.start + at + 1, "&#96;"));
            }
            if c == '@' {
                // An escape or an entity ends an e-mail link, so that an `@` written as one starts a new text.
                let before = self.last.filter(|_| at > 0);
                self.at_sign = Some((before, if is_literal { range.start + at + 1 } else { range.end }));
            }
            self.last = Some(c);
        }
    }

    /// Whether the `@` before `place` is surely part of a link. After an open bracket, GitHub makes no bare links.
    fn in_bare_link(&self, place: usize) -> bool {
        let word = last_word(&self.text[..place]);
        let Some((host, path)) = word.strip_prefix("https://").and_then(|url| url.split_once('/')) else {
            return false;
        };
        let plain = |part: &str, marks: &str| part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
        let is_host = host.starts_with(|c: char| c.is_ascii_alphanumeric()) && host.contains('.') && plain(host, ".-");
        is_host && plain(path, "./-@") && word.len() < MAX_URL_BYTES && self.first_bracket.is_none_or(|at| at > place)
    }
}

/// The edit that makes a live fence an ordinary one.
fn live_info(text: &str, kind: &CodeBlockKind, block: Range<usize>) -> Option<Edit> {
    let CodeBlockKind::Fenced(info) = kind else { return None };
    let info = info.trim().to_ascii_lowercase();
    let line = text[block.clone()].lines().next()?;
    let fence = line.len() - line.trim_start().trim_start_matches(['`', '~']).len();
    LIVE_FENCES
        .iter()
        .any(|live| info.starts_with(live))
        .then_some((block.start + fence..block.start + line.len(), "text"))
}

fn escapes_next(text: &str) -> bool {
    (text.len() - text.trim_end_matches('\\').len()) % 2 == 1
}

fn last_word(text: &str) -> &str {
    let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_URL_BYTES))..];
    &tail[tail.bytes().rposition(|byte| byte.is_ascii_whitespace()).map_or(0, |space| space + 1)..]
}

/// Whether the text's last word may be a bare link. One that is too long to search may be.
pub fn ends_in_url(text: &str) -> bool {
    let word = last_word(text);
    word.contains("://") || word.contains("www.") || word.len() + 4 > MAX_URL_BYTES
}
