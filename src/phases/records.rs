//! The JSON files that later steps may read.

use serde::Serialize;
use serde_json::{Value, json};

use super::answers::Spent;
use crate::finding::Finding;
use crate::prompt::gate;
use crate::review::ground::Grounded;
use crate::review::lifecycle::State;
use crate::review::memory::Memory;
use crate::review::outcome::Outcome;
use crate::review::sanitise::Sanitiser;
use crate::review::triage::Item;

/// Takes the secrets out of every string.
pub fn redact(value: &mut Value, sanitiser: &Sanitiser) {
    match value {
        Value::String(text) => *text = sanitiser.redact(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, sanitiser)),
        Value::Object(fields) => fields.values_mut().for_each(|field| redact(field, sanitiser)),
        _ => {}
    }
}

/// A finding with one more field.
pub fn entry(finding: &Finding, key: &str, value: &str) -> Value {
    let mut entry = json!(finding);
    entry[key] = json!(value);
    entry
}

fn file(findings: impl Iterator<Item = (Finding, &'static str, String)>, sanitiser: &Sanitiser) -> String {
    let entry = |(finding, key, value): (Finding, &str, String)| entry(&finding, key, &value);
    let mut file = json!({"findings": findings.map(entry).collect::<Vec<_>>()});
    redact(&mut file, sanitiser);
    format!("{file:#}\n")
}

pub fn candidates(candidates: &[(usize, &Grounded)], sanitiser: &Sanitiser) -> String {
    file(candidates.iter().map(|(index, found)| (found.placed(), "id", gate::id(*index))), sanitiser)
}

/// Every finding with its fate.
pub fn findings(items: &[Item], sanitiser: &Sanitiser) -> String {
    let finding = |item: &Item| item.grounded.as_ref().map_or_else(|| item.proposed.clone(), Grounded::placed);
    file(items.iter().map(|item| (finding(item), "fate", item.fate.word().to_owned())), sanitiser)
}

#[derive(Debug, Default, Serialize)]
pub struct Counts {
    proposed: usize,
    dropped: usize,
    posted: usize,
    /// By this push.
    fixed: usize,
    /// Resolved, waived or talked down by people, over the life of the pull request.
    dismissed: usize,
}

impl Counts {
    pub fn of(memory: &Memory, outcome: Option<&Outcome>) -> Self {
        let (items, settled) = outcome.map_or((&[][..], &[][..]), |outcome| (&outcome.items, &outcome.earlier));
        let posted = items.iter().filter_map(Item::fresh).count();
        let records = || {
            memory
                .earlier
                .iter()
                .enumerate()
                .map(|(at, was)| (&was.record, settled.get(at).map_or(&was.record, |now| &now.0)))
        };
        Self {
            proposed: items.len(),
            dropped: items.len() - posted,
            posted,
            fixed: records().filter(|(was, now)| was.is_open() && now.state.is_fixed()).count(),
            dismissed: records()
                .filter(|(_, now)| now.waived || matches!(now.state, State::Resolved | State::Withdrawn))
                .count(),
        }
    }
}

/// Numbers and words of fixed vocabularies, and no text from any transcript.
pub fn usage(result: &str, spent: &Spent, counts: &Counts) -> String {
    format!("{:#}\n", json!({"result": result, "findings": counts, "passes": spent, "total": spent.total()}))
}
