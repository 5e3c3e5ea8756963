//! The findings that stand on the fake's pull request, as opposed to those that a model proposed.

use review_action::diff::anchor::{Place, Span};
use review_action::finding::Side;
use review_action::review::comment;
use review_action::review::marker::{Kind, Marker, Record};

use super::support::{self, Thread, World};

/// One comment of a review.
#[derive(Debug)]
pub struct Remark {
    pub place: Place,
    pub title: String,
}

/// Where GitHub shows a thread.
pub fn place_of(thread: &Thread) -> Place {
    let anchor = &thread.anchor;
    let side = if anchor.side == support::Side::Left { Side::Left } else { Side::Right };
    let span = Span(anchor.start_line.unwrap_or(anchor.line) as u32, anchor.line as u32);
    Place { path: anchor.path.clone(), side, span: Some(span) }
}

/// The text of our reviews, and of the comments in the conversation that they spilled into.
pub fn bodies(world: &World) -> Vec<String> {
    let reviews = world.our_reviews().into_iter().map(|review| review.body);
    reviews.chain(world.our_comments().into_iter().map(|comment| comment.body)).collect()
}

/// The inline comments, and then the additional notes.
pub fn remarks(world: &World) -> Vec<Remark> {
    let inline = |thread: &Thread| Remark { place: place_of(thread), title: comment::read(thread.body()).0 };
    let mut remarks: Vec<_> = world.our_threads().iter().map(inline).collect();
    for body in bodies(world) {
        remarks.extend(body.lines().zip(body.lines().skip(1)).filter_map(|(marker, heading)| {
            let record: Record = Marker::parse(marker).filter(|marker| marker.kind == Kind::Finding)?.read()?;
            Some(Remark { place: record.anchor.place, title: comment::read(heading).0 })
        }));
    }
    remarks
}
