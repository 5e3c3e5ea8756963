//! Turns what is known of a pull request into blocks.

use std::collections::BTreeSet;

use super::block::{Block, Zone};
use super::budget::Share;
use super::parts::{self, Part};
use super::{Dossier, Progress, Story};
use crate::context::guidelines::Brief;
use crate::diff::since::{Change, Since};
use crate::diff::{Content, Diff, FileDiff, Mark, Status};
use crate::pull::{Check, CheckState, Post, Thread};
use crate::review::lifecycle::State;
use crate::review::marker::Marker;
use crate::review::memory::Earlier;
use crate::text::{clip, count, one_line, short_sha};

/// Of one comment. Bots write pages.
const REMARK_BYTES: usize = 20_000;

/// Somebody's text, with every line marked as a quotation, so that none can pass for a heading of ours.
pub fn quoted(text: &str) -> String {
    text.trim().lines().map(|line| format!("> {line}\n")).collect()
}

fn said(post: &Post) -> String {
    let author = if post.author.login.is_empty() { "a deleted account" } else { &post.author.login };
    let text = post.body.lines().filter(|line| Marker::parse(line).is_none()).collect::<Vec<_>>().join("\n");
    format!("{author} wrote:\n{}", quoted(&clip(&text, REMARK_BYTES)))
}

fn replies(thread: &Thread) -> String {
    let more = (thread.more_replies > 0).then(|| format!("({} later replies are not shown.)\n", thread.more_replies));
    thread.replies.iter().map(said).chain(more).collect()
}

/// The team's instructions, rules and guidelines. The gate has no use for the reviewers.
pub fn team(brief: &Brief, with_reviewers: bool) -> [Block; 2] {
    let scope = |patterns: &[String]| {
        if patterns.is_empty() { String::new() } else { format!(", for {}", patterns.join(", ")) }
    };
    let rules = brief.rules.iter().map(|rule| {
        let severity =
            rule.severity.map(|severity| format!(", {}", severity.label().to_lowercase())).unwrap_or_default();
        format!("### Rule `{}`{severity}{}\n{}", rule.id, scope(rule.paths.patterns()), rule.text)
    });
    let reviewers = brief.reviewers.iter().filter(|_| with_reviewers);
    let reviewers =
        reviewers.map(|it| format!("### Extra lane: {}{}\n{}", it.name, scope(it.paths.patterns()), it.instructions));
    let instructions =
        (!brief.instructions.trim().is_empty()).then(|| format!("### Instructions\n{}", brief.instructions));
    let guidelines =
        brief.guidelines.iter().map(|it| format!("### {}{}\n{}", it.path, scope(it.scope.as_slice()), it.text));
    [
        Block::new("What the team asks of this review", "team.md", Zone::Trusted, Share::Brief(5))
            .with_list(instructions.into_iter().chain(rules).chain(reviewers)),
        Block::new("The team's guidelines", "guidelines.md", Zone::Trusted, Share::Brief(6))
            .or_says("No guideline file was found for these paths.")
            .with_list(guidelines),
    ]
}

pub fn description(title: &str, body: &str) -> Block {
    let body = if body.trim().is_empty() { "(No description.)".to_owned() } else { quoted(body) };
    Block::new("Title and description", "description.md", Zone::Context, Share::Brief(12))
        .with_list([format!("Title: {}\n{body}", one_line(title))])
}

/// A block of the context. `None` stands for entries that could not be read.
fn context(
    title: &'static str,
    file: &'static str,
    share: Share,
    empty: &str,
    entries: Option<Vec<(i64, String)>>,
) -> Block {
    let empty = if entries.is_some() { empty } else { "Not known. Do not take this to mean that there are none." };
    Block::new(title, file, Zone::Context, share).or_says(empty).with(entries.into_iter().flatten())
}

/// Ranks entries so that the last is the last to be cut.
fn newest_first(entries: impl Iterator<Item = String>) -> Vec<(i64, String)> {
    entries.zip(0i64..).map(|(text, age)| (-age, text)).collect()
}

fn checks(checks: &[Check]) -> Vec<(i64, String)> {
    let line = |check: &Check| {
        let (state, details) = match check.state {
            CheckState::Failed => ("FAILED", true),
            CheckState::Running => ("still running, no result yet", false),
            CheckState::Inconclusive => ("skipped or cancelled, no result", false),
            CheckState::Passed => ("passed", false),
        };
        let summary = if details { quoted(&clip(&check.summary, 1000)) } else { String::new() };
        let notes: String = check.annotations.iter().map(|note| quoted(&clip(note, 600))).collect();
        let log = check.log.iter().map(|log| format!("Log excerpt:\n{}", quoted(log))).collect::<String>();
        (check.state as i64, format!("- {}: {state}\n{summary}{notes}{log}", one_line(&check.name)))
    };
    let mut lines: Vec<_> = checks.iter().map(line).collect();
    lines.sort_by_key(|(rank, _)| *rank);
    lines
}

pub fn story(story: &Story) -> [Block; 3] {
    let issues = story.issues.as_ref().map(|issues| {
        issues
            .iter()
            .map(|issue| (0, format!("- Issue {}: {}\n{}", issue.number, one_line(&issue.title), quoted(&issue.body))))
            .collect()
    });
    let commits = story.commits.as_ref().map(|commits| {
        let earlier = (story.earlier_commits > 0)
            .then(|| format!("- ({} not listed.)", count(story.earlier_commits, "earlier commit")));
        let listed = commits.iter().map(|commit| {
            let (subject, rest) = commit.message.split_once('\n').unwrap_or((&commit.message, ""));
            format!("- {} {subject}\n{}", short_sha(&commit.sha), quoted(rest))
        });
        newest_first(earlier.into_iter().chain(listed))
    });
    [
        context("Linked issues", "issues.md", Share::Brief(16), "None.", issues),
        context("Commits", "commits.md", Share::Rest(8), "None.", commits),
        context(
            "CI",
            "ci.md",
            Share::Rest(8),
            "No check has reported on this commit. That is not a pass.",
            story.checks.as_deref().map(checks),
        ),
    ]
}

pub fn warnings(warnings: &[String]) -> Block {
    Block::new("Context warnings", "warnings.md", Zone::Context, Share::Brief(32))
        .with_list(warnings.iter().map(|warning| format!("- {}", one_line(warning))))
}

pub fn conversation(dossier: &Dossier) -> Block {
    let history = dossier.memory.viewpoint.history;
    let is_ours = |post: &Post| {
        post.author.is(&history.viewer) && Marker::first(&post.body).or(Marker::ledger(&post.body)).is_some()
    };
    let posts = history.comments.iter().chain(history.reviews.iter().map(|review| &review.post));
    let mut posts: Vec<&Post> = posts.filter(|post| !post.body.trim().is_empty() && !is_ours(post)).collect();
    posts.sort_by_key(|post| &post.created);
    // People before bots, and then the newest.
    let rank = |(age, post): (i64, &Post)| {
        (i64::from(post.author.is_bot()) * i64::from(u32::MAX) - age, format!("- {}", said(post)))
    };
    context(
        "Conversation",
        "conversation.md",
        Share::Rest(8),
        "Nobody has commented.",
        Some((0..).zip(posts).map(rank).collect()),
    )
}

/// `mine`: the paths that this reviewer answers for.
pub fn files(diff: &Diff, mine: &BTreeSet<&str>) -> Block {
    let line = |file: &FileDiff| {
        let (rank, note) = match &file.content {
            Content::Patch(_) if mine.contains(file.path.as_str()) => (1, String::new()),
            Content::Patch(_) => (2, "; another reviewer has it".into()),
            Content::NoLines => (0, "; binary, or no line changed".into()),
            Content::Hidden(reason) => (0, format!("; {reason}, not shown")),
            Content::Missing => (2, "; left out for size".into()),
        };
        (rank, format!("- {} ({}{note})", parts::path(&file.path), parts::describe(file)))
    };
    let unlisted = (diff.unlisted > 0).then(|| (-1, format!("- ({} more that GitHub does not list.)", diff.unlisted)));
    context(
        "Changed files",
        "files.md",
        Share::Rest(8),
        "None.",
        Some(diff.files().iter().map(line).chain(unlisted).collect()),
    )
}

pub fn part_index(parts: &[Part]) -> Block {
    let line = |part: &Part| {
        let ends = [part.paths.first(), part.paths.last().filter(|_| part.paths.len() > 1)];
        let ends: Vec<_> = ends.into_iter().flatten().map(|path| parts::path(path)).collect();
        format!("- {} ({}): {}", part.file, count(part.paths.len(), "file"), ends.join(" … "))
    };
    Block::new("Parts of the diff", "parts.md", Zone::Context, Share::Brief(8)).with_list(parts.iter().map(line))
}

/// Every change since the last review, in full.
pub fn since_in_full(since: &Since, diff: &Diff) -> impl Iterator<Item = (String, String)> {
    let shown = since.0.iter().filter(|(path, _)| !diff.file(path).is_some_and(FileDiff::is_hidden));
    shown.map(|(path, change)| (path.clone(), parts::render_change(path, change, true)))
}

/// Beside an inline diff, added lines are named and not repeated.
fn since_in_brief(path: &str, change: &Change, file: Option<&FileDiff>) -> String {
    let (Change::Edits(edits), Some(file)) = (change, file) else { return parts::render_change(path, change, false) };
    let in_diff: BTreeSet<u32> = file.rows().filter(|row| row.mark == Mark::Added).map(|row| row.new).collect();
    let (named, rest): (Vec<_>, Vec<_>) = edits
        .iter()
        .cloned()
        .partition(|edit| edit.mark == Mark::Added && edit.line.is_some_and(|line| in_diff.contains(&line)));
    let lines: Vec<u32> = named.iter().filter_map(|edit| edit.line).collect();
    let runs = lines.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(u32::to_string).collect(),
    });
    let added = match lines.len() {
        0 => String::new(),
        n if file.status == Status::Added && n == file.additions => "New since then: the whole file.".to_owned(),
        _ => format!("New since then, in the diff below: lines {}.", runs.collect::<Vec<_>>().join(", ")),
    };
    parts::render_change(path, &Change::Edits(rest), false) + &added
}

pub fn since(dossier: &Dossier, concerns: &dyn Fn(&str) -> bool, inline: bool) -> Block {
    let block = Block::new("Changes since the last review", "since-cut.md", Zone::Context, Share::Rest(3));
    let since = match dossier.progress {
        Progress::First => return block.or_says("There has been no full review yet, so all of the diff is new."),
        Progress::Unknown => {
            return block.or_says("They cannot be worked out, so treat all of the diff as possibly new.");
        }
        Progress::Since(since) => since,
    };
    let entries = since_in_full(since, dossier.diff).filter(|(path, _)| concerns(path));
    let entries =
        entries.map(
            |(path, full)| if inline { since_in_brief(&path, &since.0[&path], dossier.diff.file(&path)) } else { full },
        );
    block.or_says("None in the files under review.").with_list(entries)
}

fn at(thread: &Thread) -> String {
    let line = thread.line.map_or(" (outdated, or about the whole file)".to_owned(), |line| format!(":{line}"));
    format!("{}{line}", parts::path(&thread.path))
}

fn earlier_finding(earlier: &Earlier) -> Option<(i64, String)> {
    let Earlier { record, title, body, thread, .. } = earlier;
    let (rank, state) = match record.state {
        State::Open => (-(record.severity as i64), "OPEN"),
        State::Resolved => (1, "closed by a person; never report it again"),
        State::Withdrawn => (1, "withdrawn; never report it again"),
        _ => return None,
    };
    let place = match thread.filter(|thread| thread.line.is_some()) {
        Some(thread) => at(thread),
        None => format!(
            "{} as of commit {}",
            parts::path(&record.anchor.place.to_string()),
            short_sha(&record.anchor.commit)
        ),
    };
    let (id, severity) = (one_line(&record.id), record.severity.label().to_lowercase());
    let text = quoted(&format!("{title}\n{}", clip(body, REMARK_BYTES)));
    Some((
        rank,
        format!("- id {id} ({state}), {severity}, at {place}\n{text}{}", thread.map(replies).unwrap_or_default()),
    ))
}

/// Our findings, other threads, and the skip-list. Together they take at most half.
pub fn threads(dossier: &Dossier, concerns: &dyn Fn(&str) -> bool) -> [Block; 3] {
    let memory = dossier.memory;
    let bots = memory.other_bots(dossier.settings);
    let ours = memory.earlier.iter().filter_map(Earlier::own_thread);
    let listed: BTreeSet<&str> =
        ours.chain(bots.iter().map(|(_, thread)| *thread)).map(|thread| thread.node.as_str()).collect();
    let others =
        memory.viewpoint.history.threads.iter().filter(|t| !listed.contains(t.node.as_str()) && concerns(&t.path));
    let entry = |(age, thread): (i64, &Thread)| {
        let (rank, state) = if thread.resolved_by.is_some() { (i64::from(u32::MAX), "resolved") } else { (0, "open") };
        (rank - age, format!("- At {}, {state}. {}{}", at(thread), said(&thread.first), replies(thread)))
    };
    let block =
        |title, file, divisor, empty| Block::new(title, file, Zone::Threads, Share::Threads(divisor)).or_says(empty);
    let earlier = memory.earlier.iter().filter(|earlier| concerns(&earlier.record.anchor.place.path));
    [
        block("Your earlier findings", "findings.md", 4, "None.").with(earlier.filter_map(earlier_finding)),
        block("Other review threads", "threads.md", 6, "None.").with((0..).zip(others).map(entry)),
        block("Already reported by other bots", "other-bots.md", 12, "Nothing.")
            .with((0..).zip(bots.iter().map(|(_, thread)| *thread).filter(|thread| concerns(&thread.path))).map(entry)),
    ]
}
