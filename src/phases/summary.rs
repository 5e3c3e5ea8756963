//! The job summary, which accounts for the prompt's bytes and for every finding.

use std::fmt::Write;

use super::state::Task;
use crate::context::spend::Skip;
use crate::diff::anchor::Place;
use crate::prompt::budget::cost;
use crate::prompt::review::Prompts;
use crate::prompt::{Ask, Dossier, Usage};
use crate::review::body::scope;
use crate::review::comment::Voice;
use crate::review::outcome::Outcome;
use crate::review::plan::Plan;
use crate::review::triage::{Fate, Item};
use crate::text::{clip, count};

/// Of the body of a finding that is shown nowhere else.
const HELD_BACK_BYTES: usize = 2000;

pub fn skipped(skip: Skip) -> String {
    format!("## No review\n\nSkipped, because {}.\n\n", skip.reason())
}

fn budget(ask: &Ask) -> String {
    let row = |Usage { title, need, share, used }: &Usage| {
        let fate = match share {
            _ if *need == 0 => "empty",
            _ if used >= need => "whole",
            Some(_) => "cut; whole in the context folder",
            None => "in parts, in the context folder",
        };
        format!(
            "| {title} | {need} | {} | {used} | {fate} |\n",
            share.map_or("the rest".into(), |share| share.to_string())
        )
    };
    format!(
        "The prompt takes {} of {} bytes.\n\n| Block | Size | Share | Used | Fate |\n|---|--:|--:|--:|---|\n{}\n",
        cost(&ask.prompt),
        ask.budget,
        ask.usage.iter().map(row).collect::<String>(),
    )
}

pub fn prepared(dossier: &Dossier, prompts: &Prompts, voice: &Voice) -> String {
    let shards = (!prompts.shards.is_empty()).then(|| format!(" Across jobs it has {} shards.", prompts.shards.len()));
    let warnings: String =
        dossier.warnings.iter().map(|warning| format!("- ⚠️ {}\n", voice.sanitiser.title(warning))).collect();
    let (cycle, depth, files) =
        (dossier.cycle, dossier.depth.word(), count(dossier.diff.files().len(), "changed file"));
    format!(
        "## Prepared\n\nReview {cycle}, {depth}, of {files}.{}\n\n{warnings}\n{}",
        shards.unwrap_or_default(),
        budget(&prompts.whole.0)
    )
}

pub fn gated(candidates: usize, proposed: usize, ask: &Ask) -> String {
    format!("## Gate\n\n{candidates} of {} go to the second model step.\n\n{}", count(proposed, "finding"), budget(ask))
}

fn row(item: &Item, voice: &Voice) -> String {
    let (finding, place) = match &item.grounded {
        Some(found) => (&found.finding, found.anchor.place.clone()),
        None => (&item.proposed, Place::file(&item.proposed.file)),
    };
    let cells = [
        finding.severity.label().into(),
        voice.path(&place.to_string()),
        voice.title(&finding.title),
        voice.title(&item.fate.explain()),
    ];
    format!("| {} |\n", cells.join(" | "))
}

pub fn posted(
    result: &str,
    task: &Task,
    outcome: Option<&Outcome>,
    plan: &Plan,
    dry_run: bool,
    voice: &Voice,
) -> String {
    let mut text = task.skip.map_or_else(|| format!("## Review: {result}\n\n"), skipped);
    let (open, blockers, verdict) = (count(plan.open, "finding"), plan.blockers, plan.verdict.word());
    let _ = write!(text, "{open} open, {blockers} blocking. Verdict: `{verdict}`.\n\n");
    if let Some(Outcome { items, coverage, .. }) = outcome {
        let posted = items.iter().filter_map(Item::fresh).count();
        let _ = write!(
            text,
            "{}. {} proposed, {posted} posted.\n\n",
            scope(&task.diff, coverage),
            count(items.len(), "finding")
        );
        if !items.is_empty() {
            let rows: String = items.iter().map(|item| row(item, voice)).collect();
            let _ = write!(text, "| Severity | Place | Finding | Fate |\n|---|---|---|---|\n{rows}\n");
        }
        for Item { proposed, .. } in items.iter().filter(|item| matches!(item.fate, Fate::Ungrounded)) {
            let body = voice.sanitiser.markdown(&clip(&voice.sanitiser.redact(&proposed.body), HELD_BACK_BYTES));
            let _ = write!(text, "### Held back: {}\n\n{body}\n\n", voice.title(&proposed.title));
        }
        if !coverage.unread.is_empty() {
            let paths: Vec<_> = coverage.unread.iter().map(|path| voice.path(path)).collect();
            let _ = write!(text, "### Not read\n\n{}\n\n", paths.join(", "));
        }
    }
    if dry_run {
        let comments = plan.review.iter().flat_map(|review| &review.comments);
        let comments = comments.map(|it| {
            format!("On {}:\n\n{}", voice.path(&Place::lines(&it.path, it.side, it.span).to_string()), it.body)
        });
        let bodies: Vec<_> = plan
            .review
            .iter()
            .map(|review| review.body.clone())
            .chain(comments)
            .chain(plan.spills.iter().cloned())
            .collect();
        let would = if bodies.is_empty() { "Nothing would be posted.".to_owned() } else { bodies.join("\n\n---\n\n") };
        let _ = write!(text, "## Dry run: nothing was written\n\n{would}\n");
    }
    text
}
