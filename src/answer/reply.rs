//! The two answers, read leniently. In doubt, a finding stays and counts.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json::{self, field, keyword};
use super::{MAX_FINDINGS, Why, schema};
use crate::finding::{Confidence, Finding, Severity, Side};
use crate::text::{clip, one_line};

/// The length of a title that is made from the body.
const TITLE_BYTES: usize = 80;

/// Something that a model is asked to answer with.
pub trait Reply: Sized {
    /// The list by which the answer is recognised.
    const KEY: &'static str;

    /// The JSON Schema to give the model. It demands every field.
    fn schema() -> Value;

    /// Reads the model's object, which need not fit the schema.
    fn from_json(object: &Value) -> Result<Self, Why>;
}

/// The reviewer's answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub findings: Vec<Finding>,
    pub threads: Vec<ThreadReport>,
    /// Paths that the model says it did not read.
    pub unreviewed: Vec<String>,
}

/// What the model says of one of our earlier findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThreadReport {
    pub id: String,
    pub status: ThreadStatus,
    pub evidence: Option<String>,
}

/// Whether an earlier finding still stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThreadStatus {
    Open,
    Fixed,
    Withdrawn,
}

/// The gate's answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdicts {
    pub verdicts: Vec<Verdict>,
}

/// The gate's word on one candidate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub id: String,
    pub keep: bool,
    pub severity: Option<Severity>,
    pub reason: String,
}

impl Reply for Answer {
    const KEY: &'static str = "findings";

    fn schema() -> Value {
        schema::answer()
    }

    fn from_json(object: &Value) -> Result<Self, Why> {
        let findings = main_list::<Self>(object)?.iter().zip(1..);
        let findings = findings.map(|(item, n)| finding(item).ok_or(Why::UnreadableFinding(n)));
        let path = |item| json::name(field(item, &["file", "path"])).or_else(|| json::name(item));
        Ok(Self {
            findings: findings.collect::<Result<_, _>>()?,
            threads: json::items(field(object, &["threads"])).iter().filter_map(thread).collect(),
            unreviewed: json::items(field(object, &["unreviewed"])).iter().filter_map(path).collect(),
        })
    }
}

impl Reply for Verdicts {
    const KEY: &'static str = "verdicts";

    fn schema() -> Value {
        schema::verdicts()
    }

    fn from_json(object: &Value) -> Result<Self, Why> {
        Ok(Self { verdicts: main_list::<Self>(object)?.iter().filter_map(verdict).collect() })
    }
}

fn main_list<T: Reply>(object: &Value) -> Result<&[Value], Why> {
    let list = field(object, &[T::KEY]).as_array().ok_or_else(|| Why::WrongShape(T::KEY.to_owned()))?;
    if list.len() > MAX_FINDINGS { Err(Why::TooManyFindings) } else { Ok(list) }
}

fn finding(item: &Value) -> Option<Finding> {
    let body = json::text(field(item, &["body", "description", "message", "comment", "explanation", "details"]));
    let opening = || Some(clip(&one_line(body.as_ref()?.trim().lines().next()?.split(". ").next()?), TITLE_BYTES));
    let title = json::name(field(item, &["title", "summary"])).or_else(opening)?;
    let (first, last) = line_range(field(item, &["line", "line_number", "lines"]));
    let start_line = line_range(field(item, &["start_line", "line_start"])).1.or(first);
    let end_line = line_range(field(item, &["end_line", "line_end"])).1;
    let line = end_line.or(last).or(start_line);
    let on_base = ["left", "old", "base"].contains(&keyword(field(item, &["side"])).as_str());
    Some(Finding {
        file: json::name(field(item, &["file", "path", "file_path", "filename"])).unwrap_or_default(),
        line,
        start_line: start_line.or(end_line.and(last)),
        side: if on_base { Side::Left } else { Side::Right },
        severity: severity(item).unwrap_or(Severity::Blocking),
        confidence: confidence(field(item, &["confidence", "confidence_score"])),
        title,
        body: body.unwrap_or_default(),
        rule: json::name(field(item, &["rule", "rule_id"])),
        evidence: json::text(field(item, &["evidence"])),
        suggestion: json::text(field(item, &["suggestion"])),
        same_as: json::name(field(item, &["same_as"])),
    })
}

/// The start, if there is one, and the end of `12`, `"L12"`, `"10-12"` or `[10, 12]`.
fn line_range(value: &Value) -> (Option<u32>, Option<u32>) {
    if value.is_number() {
        return (None, json::positive(value));
    }
    let text = json::text(value).unwrap_or_default();
    let place = text.split(':').next().unwrap_or_default();
    let mut numbers = place.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).filter(|&n| n > 0);
    let last = numbers.next_back();
    (numbers.next(), last)
}

fn severity(item: &Value) -> Option<Severity> {
    match keyword(field(item, &["severity", "priority", "level"])).as_str() {
        "blocking" | "blocker" | "p0" | "p1" | "critical" | "high" | "major" | "error" => Some(Severity::Blocking),
        "convention" | "p2" | "medium" | "moderate" | "warning" | "nonblocking" => Some(Severity::Convention),
        "nit" | "nitpick" | "p3" | "p4" | "low" | "minor" | "trivial" | "info" | "style" | "suggestion" => {
            Some(Severity::Nit)
        }
        _ => None,
    }
}

fn confidence(value: &Value) -> Confidence {
    // Models count out of 1, 10 or 100.
    let share = json::number(value).map(|n| n / [1.0, 10.0].into_iter().find(|&top| n <= top).unwrap_or(100.0));
    match (share, keyword(value).as_str()) {
        (Some(..0.5), _) | (_, "low" | "verylow") => Confidence::Low,
        (Some(..0.8), _) | (_, "medium" | "moderate") => Confidence::Medium,
        _ => Confidence::High,
    }
}

fn thread(item: &Value) -> Option<ThreadReport> {
    let status = match keyword(field(item, &["status"])).as_str() {
        "fixed" | "resolved" => ThreadStatus::Fixed,
        "withdrawn" => ThreadStatus::Withdrawn,
        _ => ThreadStatus::Open,
    };
    Some(ThreadReport {
        id: json::name(field(item, &["id"]))?,
        status,
        evidence: json::text(field(item, &["evidence"])),
    })
}

fn verdict(item: &Value) -> Option<Verdict> {
    Some(Verdict {
        id: json::name(field(item, &["id"]))?,
        keep: !["false", "no", "drop"].contains(&keyword(field(item, &["keep"])).as_str()),
        severity: severity(item),
        reason: json::text(field(item, &["reason"])).unwrap_or_default(),
    })
}
