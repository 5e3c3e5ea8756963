//! Decides whether a model is called at all.

use serde::{Deserialize, Serialize};

use super::depth::Depth;
use crate::diff::Diff;
use crate::pull::Pull;
use crate::review::marker::Ledger;
use crate::review::verdict::Mode;
use crate::settings::Settings;
use crate::text::short_digest;

/// Why no model is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    MergeGroup,
    NoCommand,
    Commenter,
    Closed,
    Superseded,
    Fork,
    Draft,
    BotAuthor,
    MostReviews,
    NothingToRead,
    Unchanged,
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Self::MergeGroup => "a merge queue's changes were reviewed as pull requests",
            Self::NoCommand => "the comment is not a /review command on a pull request",
            Self::Commenter => "the commenter may not write to the repository",
            Self::Closed => "the pull request is closed",
            Self::Superseded => "the head has moved since this run began",
            Self::Fork => "the pull request comes from a fork",
            Self::Draft => "the pull request is a draft",
            Self::BotAuthor => "the author is a bot that is not in `allowed_bots`",
            Self::MostReviews => "the pull request has had its `max_reviews`",
            Self::NothingToRead => "no changed file has text to review: all are ignored, generated or binary",
            Self::Unchanged => "this patch was already reviewed in full",
        }
    }
}

/// The skips that the pull request alone decides. `commanded`: a person with write access asked for it.
pub fn by_pull(pull: &Pull, event_head: Option<&str>, settings: &Settings, commanded: bool) -> Option<Skip> {
    let skips = [
        (!pull.open, Skip::Closed),
        (event_head.is_some_and(|head| head != pull.head), Skip::Superseded),
        (pull.fork, Skip::Fork),
        (pull.draft && !settings.drafts && !commanded, Skip::Draft),
        (pull.author.is_bot() && !settings.allows_bot(&pull.author.login) && !commanded, Skip::BotAuthor),
    ];
    skips.into_iter().find_map(|(holds, skip)| holds.then_some(skip))
}

/// The skips that need the diff and the memory.
pub fn by_patch(diff: &Diff, fingerprint: &str, ledger: &Ledger, settings: &Settings, force: bool) -> Option<Skip> {
    let skips = [
        (diff.files().iter().all(|file| file.patch().is_none()), Skip::NothingToRead),
        (!force && ledger.fingerprint.as_deref() == Some(fingerprint), Skip::Unchanged),
        (!force && ledger.cycle >= settings.max_reviews, Skip::MostReviews),
    ];
    skips.into_iter().find_map(|(holds, skip)| holds.then_some(skip))
}

/// Equal for two runs that would review the same thing in the same way.
pub fn fingerprint(diff: &Diff, base: &str, settings: &Settings, mode: Mode, depth: Depth) -> String {
    let how = serde_json::to_string(&(base, settings, mode, depth)).unwrap_or_default();
    short_digest([diff.fingerprint(), how], 32)
}
