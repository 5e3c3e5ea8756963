//! The baseline: the same pull request, with none of the product's prompts or checks.

use review_action::diff::anchor::{Place, Span};
use review_action::finding::Side;
use serde::Deserialize;

use crate::common::posted::Remark;
use crate::common::support::{FileDiff, World};

const REQUEST: &str = "Review this pull request. Its head is checked out in the working folder.\n\
    Answer with JSON only: {\"findings\": [{\"file\": path, \"line\": number in the new file, \"comment\": text}]}";

#[derive(Deserialize)]
struct Answer {
    findings: Vec<Comment>,
}

#[derive(Deserialize)]
struct Comment {
    file: String,
    line: Option<u32>,
    comment: String,
}

/// The request, the title, the description and a plain diff.
pub fn prompt(world: &mut World) -> String {
    let patch = |file: &FileDiff| {
        let old = file.old.as_ref().map(|_| format!("a/{}", file.previous_path.as_ref().unwrap_or(&file.path)));
        let new = file.new.as_ref().map(|_| format!("b/{}", file.path));
        let [old, new] = [old, new].map(|name| name.unwrap_or_else(|| "/dev/null".into()));
        format!("--- {old}\n+++ {new}\n{}\n", file.patch)
    };
    let diff: String = world.diff().iter().map(patch).collect();
    format!("{REQUEST}\n\nTitle: {}\n\n{}\n\n{diff}", world.pr.title, world.pr.body.trim())
}

/// The comments of the last JSON answer in the text, where the model put them.
pub fn remarks(text: &str) -> Option<Vec<Remark>> {
    let answer_at = |(at, _)| Answer::deserialize(&mut serde_json::Deserializer::from_str(&text[at..])).ok();
    let remark = |Comment { file, line, comment }| {
        let path = String::from(file.strip_prefix("./").unwrap_or(&file));
        Remark { place: Place { path, side: Side::Right, span: line.map(Span::line) }, title: comment }
    };
    Some(text.rmatch_indices('{').find_map(answer_at)?.findings.into_iter().map(remark).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_found_amid_prose_and_prose_alone_is_none() {
        let text = r#"Here {it} is: ```json
            {"findings": [{"file": "./a.py", "line": 3, "comment": "Use {}"}]} ```"#;
        let found = remarks(text).unwrap();
        assert_eq!((found.len(), found[0].place.path.as_str(), found[0].place.span), (1, "a.py", Some(Span(3, 3))));
        assert!(remarks(r#"{"findings": []}"#).unwrap().is_empty());
        assert!(remarks("Looks good to me.").is_none());
    }
}
