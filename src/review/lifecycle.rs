//! The life of a finding. People move it between runs, and a review moves it during one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Open,
    /// Fixed by a change to its own lines.
    Rewritten,
    /// Fixed by a change elsewhere.
    Fixed,
    /// The model took it back after a person's reply.
    Withdrawn,
    /// A person resolved its thread, or deleted its comment.
    Resolved,
    /// It was fixed and came back. A new finding has taken its place.
    Regressed,
}

impl State {
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Rewritten | Self::Fixed)
    }

    /// Whether we ended it, so that its thread is ours to close.
    pub fn ended_by_us(self) -> bool {
        !matches!(self, Self::Open | Self::Resolved)
    }
}

/// What has been done to the place where a finding was said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handling {
    /// An unresolved thread, or a note, which has no thread.
    Untouched,
    Deleted,
    ResolvedByUs,
    /// By the pull request's author, or in a way that the author may be behind.
    ResolvedByAuthor,
    ResolvedByOther,
}

/// The state once people have had their say. An author cannot waive what `binds` them: a blocker that holds
/// up the merge.
pub fn after_people(state: State, handling: Handling, blocking: bool, binds: bool) -> State {
    use Handling::*;
    match handling {
        _ if state.ended_by_us() => state,
        Untouched => State::Open,
        Deleted if blocking => state,
        // We record a fix before we resolve. So this is another workflow's doing, under our login.
        ResolvedByUs | ResolvedByAuthor if blocking && binds => State::Open,
        ResolvedByUs => State::Fixed,
        Deleted | ResolvedByAuthor | ResolvedByOther => State::Resolved,
    }
}

/// What the model said of a finding, as far as that could be verified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Word {
    #[default]
    Silence,
    /// After a person's reply.
    Withdrawn,
    /// With a quote of code that has changed.
    Fixed,
    /// It said so, or it reported the problem again.
    Open,
}

/// What one review learnt about a finding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Observation {
    pub word: Word,
    /// Its lines no longer stand as they were, and its file was read.
    pub rewritten: bool,
    /// It has been posted anew.
    pub reposted: bool,
}

pub fn after_review(state: State, seen: Observation) -> State {
    match (state, seen.word) {
        (State::Open, Word::Open) => State::Open,
        (State::Open, Word::Withdrawn) => State::Withdrawn,
        (State::Open, _) if seen.rewritten => State::Rewritten,
        (State::Open, Word::Fixed) => State::Fixed,
        _ if state.is_fixed() && seen.reposted => State::Regressed,
        _ => state,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_alone_ends_nothing_and_a_report_outweighs_a_rewrite() {
        let seen = |word, rewritten| after_review(State::Open, Observation { word, rewritten, reposted: false });
        assert_eq!(seen(Word::Silence, false), State::Open);
        assert_eq!(seen(Word::Silence, true), State::Rewritten);
        assert_eq!(seen(Word::Open, true), State::Open);
        assert_eq!(seen(Word::Fixed, false), State::Fixed);
    }

    #[test]
    fn only_a_fix_can_regress() {
        let again = Observation { word: Word::Open, rewritten: false, reposted: true };
        let states = [State::Rewritten, State::Fixed, State::Resolved, State::Withdrawn];
        let expected = [State::Regressed, State::Regressed, State::Resolved, State::Withdrawn];
        assert_eq!(states.map(|state| after_review(state, again)), expected);
    }

    #[test]
    fn an_author_cannot_waive_what_binds_them() {
        let handled = |handling, binds| after_people(State::Open, handling, true, binds);
        assert_eq!(handled(Handling::ResolvedByAuthor, true), State::Open);
        assert_eq!(handled(Handling::Deleted, true), State::Open);
        assert_eq!(handled(Handling::ResolvedByOther, true), State::Resolved);
        assert_eq!(handled(Handling::ResolvedByAuthor, false), State::Resolved);
        assert_eq!(after_people(State::Resolved, Handling::Untouched, true, true), State::Open);
    }
}
