//! Recalls our earlier work from a pull request's history. A thing is ours only by author and marker together.

use std::collections::{HashMap, HashSet};

use super::comment;
use super::lifecycle::{Handling, State, after_people};
use super::marker::{Kind, Ledger, Marker, Record};
use super::verdict::Standing;
use crate::diff::follow::{Follower, Track};
use crate::finding::Severity;
use crate::pull::{Actor, Dismissal, History, Post, ReviewState, Thread};
use crate::settings::Settings;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("this pull request was reviewed by a later release of review-action: use that release or a later one")]
pub struct TooNew;

/// One of our earlier findings.
#[derive(Clone, Debug)]
pub struct Earlier<'a> {
    pub record: Record,
    /// What its own marker says. `None` when that is gone or cannot be trusted.
    pub posted: Option<Record>,
    pub title: String,
    pub body: &'a str,
    pub url: Option<&'a str>,
    /// Our thread, or the other bot's.
    pub thread: Option<&'a Thread>,
    /// In its thread. A note has none, so there any later comment on the pull request counts.
    pub answered_by_a_person: bool,
}

impl<'a> Earlier<'a> {
    /// The thread that is ours to close.
    pub fn own_thread(&self) -> Option<&'a Thread> {
        self.thread.filter(|_| self.record.echo.is_none())
    }

    /// What has become of its code. One that another finding has replaced is followed no further.
    pub fn track(&self, follower: &Follower) -> Track {
        match self.record.state {
            State::Regressed => Track::Unknown(self.record.anchor.place.clone()),
            _ => follower.follow(&self.record.anchor),
        }
    }
}

/// Whose eyes the history is read with.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint<'a> {
    pub history: &'a History,
    /// The configuration's name.
    pub name: &'a str,
    /// The pull request's author.
    pub author: &'a Actor,
    /// Whether blockers hold up the merge.
    pub binding: bool,
}

impl Viewpoint<'_> {
    fn wrote(&self, post: &Post) -> bool {
        post.author.is(&self.history.viewer)
    }

    fn may_be_the_author(&self, actor: &Actor) -> bool {
        actor.login.is_empty() || actor.is(self.author)
    }

    fn handling(&self, thread: &Thread) -> Handling {
        match &thread.resolved_by {
            None => Handling::Untouched,
            Some(by) if by.is(&self.history.viewer) => Handling::ResolvedByUs,
            Some(by) if self.may_be_the_author(by) => Handling::ResolvedByAuthor,
            // A bot resolves its threads when the author tells it to. An edit can put any marker in any thread.
            Some(by) if by.is(&thread.first.author) || thread.first.tampered => Handling::ResolvedByAuthor,
            Some(_) => Handling::ResolvedByOther,
        }
    }

    /// The state of a finding that `thread` speaks of.
    pub fn state_in(&self, thread: &Thread, state: State, severity: Severity) -> State {
        after_people(state, self.handling(thread), severity == Severity::Blocking, self.binding)
    }
}

#[derive(Debug)]
pub struct Memory<'a> {
    pub viewpoint: Viewpoint<'a>,
    /// The newest ledger that nobody else has edited.
    pub ledger: Ledger,
    /// The review whose ledger a run with nothing to post rewrites.
    pub holder: Option<&'a Post>,
    pub earlier: Vec<Earlier<'a>>,
    pub standing: Standing,
    /// A review that a killed run left unsubmitted.
    pub pending: Option<u64>,
    pub notices: Vec<&'a Post>,
}

/// The findings of a review's or a comment's body: each marker with the text up to the next.
fn notes<'a>(post: &'a Post, name: &str) -> Vec<(Record, &'a str)> {
    let starts: Vec<usize> = post.body.match_indices("<!-- review-action:").map(|(at, _)| at).collect();
    let ends = starts.iter().skip(1).copied().chain([post.body.len()]);
    let note = |(start, end): (&usize, usize)| {
        let (line, text) = post.body[*start..end].split_once('\n')?;
        Some((Marker::parse(line).filter(|marker| marker.is(name, Kind::Finding))?.read()?, text))
    };
    starts.iter().zip(ends).filter_map(note).collect()
}

impl<'a> Memory<'a> {
    pub fn recall(viewpoint: Viewpoint<'a>) -> Result<Self, TooNew> {
        let Viewpoint { history, name, .. } = viewpoint;
        let (drafts, reviews): (Vec<_>, Vec<_>) = history
            .reviews
            .iter()
            .filter(|review| viewpoint.wrote(&review.post))
            .partition(|review| review.state == ReviewState::Pending);
        let ledger_of = |post: &'a Post| Marker::ledger(&post.body).filter(|marker| marker.name == name);
        let ours: Vec<_> = reviews.iter().filter_map(|review| Some((*review, ledger_of(&review.post)?))).collect();
        let trusted = || ours.iter().rev().filter(|(review, _)| !review.post.tampered).map(|(_, marker)| marker);
        if trusted().any(Marker::is_newer) {
            return Err(TooNew);
        }
        let mut ledger: Ledger = trusted().find_map(Marker::read).unwrap_or_default();
        // An edit may have taken the marker away, so any edited review of our login may have been our last.
        let last = reviews.iter().rfind(|review| review.post.tampered || ledger_of(&review.post).is_some());
        if let Some(review) = last.filter(|review| review.post.tampered) {
            ledger.fingerprint = None;
            ledger.clean =
                Marker::ledger(&review.post.body).and_then(|it| it.read()).is_some_and(|it: Ledger| it.clean);
        }
        let opens_with = |post: &Post, kind| {
            viewpoint.wrote(post) && Marker::first(&post.body).is_some_and(|marker| marker.is(name, kind))
        };
        let spills = history.comments.iter().filter(|post| opens_with(post, Kind::Notes));
        let bodies = ours.iter().map(|(review, _)| &review.post).chain(spills).map(|post| (post, None));
        let threads = history.threads.iter().filter(|thread| opens_with(&thread.first, Kind::Finding));
        let places = threads.map(|thread| (&thread.first, Some(thread))).chain(bodies);
        // A person's draft under a personal token is not ours to delete.
        let draft = drafts.iter().find(|draft| history.viewer.is_bot() || ledger_of(&draft.post).is_some());
        Ok(Self {
            earlier: earlier(&viewpoint, &ledger, places),
            standing: Standing::of(&reviews, name),
            // Rewriting an edited request for changes would make it look like our own word again.
            holder: last
                .filter(|review| !(review.post.tampered && review.state == ReviewState::ChangesRequested))
                .map(|review| &review.post)
                .filter(|post| ledger_of(post).is_some()),
            pending: draft.map(|draft| draft.post.id),
            notices: history.comments.iter().filter(|post| opens_with(post, Kind::Notice)).collect(),
            viewpoint,
            ledger,
        })
    }

    /// Our dismissed request for changes, if the ledger does not account for it yet.
    pub fn dismissed_block(&self) -> Option<u64> {
        self.standing.dismissed.filter(|_| self.ledger.blocked)
    }

    /// Takes in who dismissed our last verdict. Anyone who is known not to be the author waives the blockers that
    /// it named.
    pub fn learn(&mut self, dismissal: &Dismissal) {
        let Dismissal::By(by) = dismissal else { return };
        let by_a_person = !by.is(&self.viewpoint.history.viewer);
        if self.dismissed_block().is_none() {
            self.standing.overruled = by_a_person;
        } else if by_a_person && !self.viewpoint.may_be_the_author(by) {
            let named: HashSet<_> = self.ledger.findings.iter().filter(|r| r.blocks()).map(|r| &r.id).collect();
            for earlier in self.earlier.iter_mut().filter(|earlier| named.contains(&earlier.record.id)) {
                earlier.record.waived = true;
            }
        }
    }

    /// Whether an earlier finding would be open as a blocker, which its author cannot resolve away.
    pub fn would_block(&self, at: usize) -> bool {
        let Earlier { record, thread, .. } = &self.earlier[at];
        let in_thread = |thread| self.viewpoint.state_in(thread, record.state, Severity::Blocking);
        thread.map_or(record.state, in_thread) == State::Open
    }

    /// The threads of other review bots, each with the bot's name.
    pub fn other_bots<'s>(&self, settings: &'s Settings) -> Vec<(&'s str, &'a Thread)> {
        let named = |thread: &'a Thread| {
            let author = &thread.first.author;
            let bot = settings.other_bots.iter().find(|bot| author.is_bot() && bot.wrote(&author.login))?;
            Some((bot.name.as_str(), thread))
        };
        self.viewpoint
            .history
            .threads
            .iter()
            .filter(|thread| !self.viewpoint.wrote(&thread.first))
            .filter_map(named)
            .collect()
    }
}

/// Lays the ledger over what each finding's own marker says, and people's actions over both.
fn earlier<'a>(
    viewpoint: &Viewpoint<'a>,
    ledger: &Ledger,
    places: impl Iterator<Item = (&'a Post, Option<&'a Thread>)>,
) -> Vec<Earlier<'a>> {
    let mut unplaced: HashMap<&str, &Record> =
        ledger.findings.iter().map(|record| (record.id.as_str(), record)).collect();
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    let by_a_person = |post: &&Post| !post.author.is_bot() && Marker::first(&post.body).is_none();
    let last_comment = viewpoint.history.comments.iter().rfind(by_a_person).map(|post| post.created.as_str());
    let answered = |thread: Option<&Thread>, since: &str| match thread {
        Some(thread) => thread.replies.iter().any(|reply| by_a_person(&reply)),
        None => last_comment.is_some_and(|at| at >= since),
    };
    for (post, thread) in places {
        // Our own edit hides an earlier one by someone else. So a marker can end a finding only where every edit
        // of ours writes it anew: on the first line of a thread.
        let (most, may_end) = if thread.is_some() { (1, !post.tampered) } else { (usize::MAX, false) };
        let found = notes(post, viewpoint.name).into_iter().take(most);
        for (posted, text) in found.filter(|(posted, _)| seen.insert(posted.id.clone())) {
            let listed = unplaced.remove(posted.id.as_str()).cloned();
            let mut record =
                listed.unwrap_or_else(|| Record { state: State::Open, waived: false, echo: None, ..posted.clone() });
            if may_end && posted.state.ended_by_us() && !record.state.ended_by_us() {
                record.state = posted.state;
            }
            let (title, body) = comment::read(text);
            let posted = (!post.tampered).then_some(posted);
            all.push(Earlier {
                record,
                posted,
                title,
                body,
                url: Some(&post.url),
                thread,
                answered_by_a_person: answered(thread, &post.created),
            });
        }
    }
    for record in ledger.findings.iter().filter(|record| unplaced.contains_key(record.id.as_str())) {
        let thread = record.echo.as_ref().and_then(|node| viewpoint.history.threads.iter().find(|t| t.node == *node));
        let (body, url) =
            thread.map_or(("", None), |thread| (thread.first.body.as_str(), Some(thread.first.url.as_str())));
        // Without its words, a fixed finding could only come back as an empty comment.
        if !(record.state.is_fixed() && record.title.is_empty() && body.is_empty()) {
            all.push(Earlier {
                record: record.clone(),
                posted: None,
                title: record.title.clone(),
                body,
                url,
                thread,
                answered_by_a_person: thread.is_some() && answered(thread, ""),
            });
        }
    }
    for Earlier { record, thread, url, .. } in &mut all {
        let gone = if url.is_none() { Handling::Deleted } else { Handling::Untouched };
        let handling = thread.map_or(gone, |thread| viewpoint.handling(thread));
        record.state = after_people(record.state, handling, record.severity == Severity::Blocking, viewpoint.binding);
    }
    all
}
