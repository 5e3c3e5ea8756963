//! Lays new findings out: inline where GitHub takes them, and the rest in full as notes.

use super::comment::{MAX_BODY_BYTES, Voice};
use super::ground::Grounded;
use super::marker::{self, Kind, MAX_LEDGER_BYTES, Record};
use super::plan::Comment;
use crate::text::short_digest;

const NOTES: &str = "### Additional notes";
const SPILLED: &str = "More findings did not fit here. They stand in full just above, under \"Additional notes\".";

pub struct Layout {
    /// The review's body, without its ledger.
    pub body: String,
    pub comments: Vec<Comment>,
    /// Comments on the pull request, for the notes that the body has no room for.
    pub spills: Vec<String>,
}

/// `fresh` has the most severe first.
pub fn lay_out(mut body: String, fresh: &[(Record, &Grounded)], max_inline: usize, voice: &Voice) -> Layout {
    let (mut comments, mut overflow, mut heading) = (Vec::new(), Vec::new(), Some(NOTES));
    let room = MAX_BODY_BYTES - MAX_LEDGER_BYTES - SPILLED.len();
    for (record, found) in fresh {
        let span = found.inline.filter(|_| comments.len() < max_inline);
        if let Some((span, text)) = span.and_then(|span| Some((span, voice.inline(record, found)?))) {
            let place = &found.anchor.place;
            comments.push(Comment { path: place.path.clone(), side: place.side, span, body: text });
            continue;
        }
        let note = voice.note(record, found);
        match body.len() + note.iter().map(|piece| piece.len() + 2).sum::<usize>() <= room {
            true => heading
                .take()
                .into_iter()
                .chain(note.iter().map(String::as_str))
                .for_each(|text| body += &format!("\n\n{text}")),
            false => overflow.extend(note),
        }
    }
    let mut pages: Vec<String> = Vec::new();
    for piece in overflow {
        match pages.last_mut().filter(|page| page.len() + piece.len() <= MAX_BODY_BYTES) {
            Some(page) => *page += &format!("\n\n{piece}"),
            None => pages.push(piece),
        }
    }
    if !pages.is_empty() {
        body = body.replacen("\n\n", &format!("\n\n{SPILLED}\n\n"), 1);
    }
    let spill = |page: &String| {
        format!("{}\n{NOTES}\n\n{page}", marker::write(&voice.name, Kind::Notes, &short_digest([page], 8)))
    };
    Layout { body, comments, spills: pages.iter().map(spill).collect() }
}
