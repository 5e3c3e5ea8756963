//! One finding as Markdown, and the way back.

use pulldown_cmark::{Event, Parser, TagEnd};
use reqwest::Url;

use super::ground::Grounded;
use super::lifecycle::State;
use super::marker::{self, Kind, Record};
use super::sanitise::{Sanitiser, code_span, fenced, with_breaks};
use crate::diff::anchor::Place;
use crate::finding::{Finding, Severity, Side};
use crate::text::{clip, short_sha};

/// GitHub takes 65,536 characters. Counting bytes is safe, and the rest is room for a marker and a later edit.
pub const MAX_BODY_BYTES: usize = 64_000;
const MAX_TITLE_BYTES: usize = 240;
const MAX_PATH_BYTES: usize = 400;

/// How we write.
#[derive(Clone, Debug)]
pub struct Voice {
    /// The configuration's name, for markers.
    pub name: String,
    pub sanitiser: Sanitiser,
    /// The page of the head's files, for links.
    pub files: Option<Url>,
}

impl Voice {
    pub fn title(&self, title: &str) -> String {
        self.sanitiser.title(&clip(&self.sanitiser.redact(title), MAX_TITLE_BYTES))
    }

    /// For a code block or a marker.
    pub fn plain(&self, text: &str) -> String {
        clip(&self.sanitiser.plain(text), MAX_TITLE_BYTES)
    }

    pub fn path(&self, path: &str) -> String {
        code_span(&self.bare_path(path))
    }

    pub fn bare_path(&self, path: &str) -> String {
        clip(&self.sanitiser.redact(path), MAX_PATH_BYTES)
    }

    /// A place, linked when it is known to exist at the head.
    fn linked(&self, place: &Place) -> String {
        let link = || {
            let (mut url, span) = (self.files.clone()?, place.span.filter(|_| place.side == Side::Right)?);
            url.path_segments_mut().ok()?.extend(place.path.split('/'));
            url.set_fragment(Some(&format!("L{}-L{}", span.0, span.1)));
            Some(url).filter(|url| url.as_str().len() < 4 * MAX_PATH_BYTES)
        };
        let text = self.path(&place.to_string());
        link().map_or_else(|| text.clone(), |url| format!("[{text}](<{url}>)"))
    }

    fn heading(&self, record: &Record, title: &str) -> String {
        let label = [format!("{}:", record.severity.label()), self.title(title)].join(" ");
        format!("{}\n**{}**", marker::write(&self.name, Kind::Finding, record), label.trim_end())
    }

    /// The finding's text and its suggestion, in pieces of at most half a body.
    fn pieces(&self, found: &Grounded, button: bool) -> Vec<String> {
        let (finding, mut pieces) = (&found.finding, Vec::new());
        let title = if finding.title.len() > MAX_TITLE_BYTES { finding.title.as_str() } else { "" };
        let body = self.sanitiser.redact(format!("{title}\n\n{}", finding.body).trim());
        split(&body, &|text| self.sanitiser.markdown(text), &mut pieces);
        if let Some(code) = &finding.suggestion {
            let safe = self.sanitiser.redact(code);
            // Applying it would commit what we changed in it.
            let intact = with_breaks(&safe) == *code && code.len() < MAX_BODY_BYTES / 4;
            match button && intact {
                true => pieces.push(fenced("suggestion", code)),
                false => split(&safe, &|code| format!("Suggested:\n\n{}", fenced("", code)), &mut pieces),
            }
        }
        pieces
    }

    /// An inline comment, unless it would be too long.
    pub fn inline(&self, record: &Record, found: &Grounded) -> Option<String> {
        let body = [vec![self.heading(record, &found.finding.title)], self.pieces(found, found.applies)].concat();
        Some(body.join("\n\n")).filter(|body| body.len() <= MAX_BODY_BYTES)
    }

    /// A note, as paragraphs that each fit a body.
    pub fn note(&self, record: &Record, found: &Grounded) -> Vec<String> {
        let heading = format!("{} · {}", self.heading(record, &found.finding.title), self.linked(&found.anchor.place));
        let mut pieces = self.pieces(found, false).into_iter();
        [format!("{heading}\n\n{}", pieces.next().unwrap_or_default())].into_iter().chain(pieces).collect()
    }

    /// A posted comment with a later report's explanation, unless it has that already or has no room.
    pub fn joined(&self, body: &str, found: &Grounded) -> Option<String> {
        let Finding { title, body: explanation, .. } = &found.finding;
        let words = self.sanitiser.markdown(if explanation.trim().is_empty() { title } else { explanation });
        let line = found.anchor.place.span.map(|span| format!(", on line {}", span.1)).unwrap_or_default();
        let joined = format!("{body}\n\n**From the review of {}{line}:**\n\n{words}", short_sha(&found.anchor.commit));
        (!body.contains(&words) && joined.len() <= MAX_BODY_BYTES).then_some(joined)
    }

    /// A posted comment, changed to show that its finding has ended.
    pub fn ended(&self, body: &str, record: &Record, head: &str) -> String {
        let banner = match record.state {
            State::Withdrawn => "↩️ **Withdrawn** after the reply below.".to_owned(),
            _ => format!("✅ **Fixed** as of {}.", short_sha(head)),
        };
        let record = Record { closing: false, title: String::new(), ..record.clone() };
        let text = body.split_once('\n').map_or("", |(_, text)| text);
        format!("{}\n{banner}\n\n{text}", marker::write(&self.name, Kind::Finding, &record))
    }
}

/// Renders `text`, halving it until each piece fits. Every piece is sanitised on its own, since a cut may end
/// a code block and expose what was harmless inside it.
fn split(text: &str, render: &dyn Fn(&str) -> String, pieces: &mut Vec<String>) {
    let limit = MAX_BODY_BYTES * 7 / 8;
    match Some(text).filter(|text| text.len() <= limit).map(render).filter(|piece| piece.len() <= limit) {
        Some(piece) => pieces.push(piece),
        None => {
            let half = text.floor_char_boundary(text.len() / 2);
            let gap = ['\n', ' '].into_iter().find_map(|gap| text[..half].rfind(gap).filter(|at| *at > half / 2));
            let (first, second) = text.split_at(gap.map_or(half, |at| at + 1));
            split(first, render, pieces);
            split(second, render, pieces);
        }
    }
}

fn opening(severity: Severity) -> String {
    format!("**{}:", severity.label())
}

/// The first label in `text`, and where it starts.
fn first_label(text: &str) -> Option<(usize, Severity)> {
    let all = [Severity::Blocking, Severity::Convention, Severity::Nit];
    all.into_iter().filter_map(|severity| Some((text.find(&opening(severity))?, severity))).min()
}

/// A posted comment with the label of a blocker, unless it has that already.
pub fn raised(body: &str) -> Option<String> {
    let (_, shown) = first_label(body).filter(|(_, shown)| *shown < Severity::Blocking)?;
    Some(body.replacen(&opening(shown), &opening(Severity::Blocking), 1))
}

/// The title and the body in the text that follows a finding's marker.
pub fn read(text: &str) -> (String, &str) {
    let Some((start, _)) = first_label(text) else { return (String::new(), text) };
    let (heading, body) = text[start..].split_once('\n').unwrap_or((&text[start..], ""));
    let words =
        Parser::new(heading).take_while(|event| *event != Event::End(TagEnd::Strong)).map(|event| match event {
            Event::Text(text) => text.into_string(),
            Event::Code(code) => format!("`{code}`"),
            _ => String::new(),
        });
    let labelled: String = words.collect();
    (labelled.split_once(':').map_or("", |(_, title)| title).trim().to_owned(), body.trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::Diff;
    use crate::diff::sources::Sources;
    use crate::review::entry::record_of;
    use crate::review::ground::{Ground, quoting};

    fn note(title: &str, body: &str) -> Vec<String> {
        let finding = Finding { title: title.into(), body: body.into(), evidence: None, ..quoting("a**b", 1, "") };
        let found = Ground::new("head", &Diff::default(), &Sources::default()).finding(&finding).unwrap();
        let voice = Voice { name: "review".into(), sanitiser: Sanitiser::new(Vec::new()), files: None };
        voice.note(&record_of(&found, ""), &found)
    }

    #[test]
    fn a_title_and_a_body_are_read_back() {
        let title = "`a ** b`: Vec<T> is *not* [safe]";
        assert_eq!(read(&note(title, "One.\n\nTwo.")[0]), (title.to_owned(), "One.\n\nTwo."));
    }

    #[test]
    fn a_long_body_is_split_and_nothing_is_lost() {
        let pieces = note("Long", &"größe word ".repeat(20_000));
        assert!(pieces.iter().all(|piece| piece.len() <= MAX_BODY_BYTES));
        assert_eq!(pieces.iter().map(|piece| piece.matches("größe").count()).sum::<usize>(), 20_000);
    }
}
