//! The report for programs: our own JSON, and SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Report, Shown};
use crate::diff::anchor::Span;
use crate::finding::{Finding, Severity, Side};
use crate::local::terminal::steers;
use crate::phases::records::{entry, redact};
use crate::review::sanitise::Sanitiser;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// JSON without secrets. It may be shown on a terminal, so more is escaped than JSON demands.
pub fn print(mut value: Value, sanitiser: &Sanitiser) -> String {
    redact(&mut value, sanitiser);
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if steers(c) { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    text
}

pub fn json(report: &Report) -> Value {
    json!({
        "result": report.result(),
        "findings": report.shown.iter().map(|shown| shown.found.placed()).collect::<Vec<_>>(),
        "dropped": report.dropped.iter().map(|(finding, fate)| entry(finding, "fate", fate)).collect::<Vec<_>>(),
        "coverage": report.coverage,
        "warnings": report.warnings,
        "usage": report.usage,
    })
}

fn rule(finding: &Finding) -> &str {
    finding.rule.as_deref().filter(|rule| !rule.trim().is_empty()).unwrap_or("review")
}

/// In SARIF's plain text, square brackets make a link.
fn message(text: &str) -> Value {
    json!({"text": text.trim().replace('[', "\\[").replace(']', "\\]")})
}

fn sarif_result(Shown { found, .. }: &Shown) -> Value {
    let (finding, place) = (&found.finding, &found.anchor.place);
    let level = match finding.severity {
        Severity::Blocking => "error",
        Severity::Convention => "warning",
        Severity::Nit => "note",
    };
    let text = format!("{}\n\n{}", finding.title, finding.body);
    let mut result = json!({"ruleId": rule(finding), "level": level, "message": message(&text)});
    let file = json!({"uri": utf8_percent_encode(&place.path, ESCAPED_IN_URI).to_string(), "uriBaseId": "%SRCROOT%"});
    let region = |Span(first, last)| json!({"startLine": first, "endLine": last});
    if !place.path.is_empty() {
        result["locations"] = json!([{"physicalLocation": {"artifactLocation": file}}]);
        // A removed line has no number in the file as it is now.
        if let Some(span) = place.span.filter(|_| place.side == Side::Right) {
            result["locations"][0]["physicalLocation"]["region"] = region(span);
        }
    }
    if let Some((span, code)) = found.inline.filter(|_| found.applies).zip(finding.suggestion.as_ref()) {
        let replacement = json!({"deletedRegion": region(span), "insertedContent": {"text": code}});
        result["fixes"] = json!([{"artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}]}]);
    }
    result
}

pub fn sarif(report: &Report) -> Value {
    let rules: BTreeSet<&str> = report.shown.iter().map(|shown| rule(&shown.found.finding)).collect();
    let rules: Vec<_> = rules.into_iter().map(|id| json!({"id": id})).collect();
    let notification = |gap: &String| json!({"level": "error", "message": message(gap)});
    let gaps: Vec<_> = report.gaps(str::to_owned).iter().map(notification).collect();
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": {"driver": {"name": "review-action", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": report.coverage.is_complete(), "toolExecutionNotifications": gaps}],
            "results": report.shown.iter().map(sarif_result).collect::<Vec<_>>(),
        }],
    })
}
