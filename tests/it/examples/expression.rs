//! The part of GitHub's expression language that the examples use. Anything else panics.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// The contexts by name. The entry `failed` is what the status functions go by.
pub struct Scope(pub Value);

/// A value as a step receives it.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn truthy(value: &Value) -> bool {
    !(value.is_null() || value == false || value == "" || value == 0)
}

impl Scope {
    /// Fills in each `${{ }}`. A text that is one expression keeps its type.
    pub fn fill(&self, value: &Value) -> Value {
        let template = match value {
            Value::String(template) => template,
            Value::Object(map) => return map.iter().map(|(key, value)| (key.clone(), self.fill(value))).collect(),
            other => return other.clone(),
        };
        let mut pieces = template.split("${{");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (source, after) = piece.split_once("}}").expect("the expression is closed");
            if source.len() + "${{}}".len() == template.len() {
                return self.evaluate(source);
            }
            filled += &(text(&self.evaluate(source)) + after);
        }
        filled.into()
    }

    /// An `if:`. Without a status function it also needs `success()`.
    pub fn allows(&self, condition: &Value) -> bool {
        let source = condition.as_str().unwrap_or("success()").trim_start_matches("${{").trim_end_matches("}}");
        let has_status = ["success()", "failure()", "cancelled()", "always()"].iter().any(|call| source.contains(call));
        (has_status || self.0["failed"] != true) && truthy(&self.evaluate(source))
    }

    fn evaluate(&self, source: &str) -> Value {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"'[^']*'|[A-Za-z0-9_.-]+|&&|\|\||[=!]=|[!-~]").expect("a valid pattern"));
        let mut rest: Vec<_> = TOKEN.find_iter(source).map(|token| token.as_str()).collect();
        rest.reverse();
        let value = self.binary(&mut rest, 0);
        assert!(rest.is_empty(), "{source:?} is not understood");
        value
    }

    fn binary(&self, rest: &mut Vec<&str>, level: usize) -> Value {
        const LEVELS: [&[&str]; 3] = [&["||"], &["&&"], &["==", "!="]];
        let Some(operators) = LEVELS.get(level) else { return self.operand(rest) };
        let mut left = self.binary(rest, level + 1);
        while let Some(operator) = rest.pop_if(|token| operators.contains(token)) {
            let right = self.binary(rest, level + 1);
            left = match operator {
                "==" | "!=" => (text(&left).eq_ignore_ascii_case(&text(&right)) == (operator == "==")).into(),
                _ if truthy(&left) == (operator == "||") => left,
                _ => right,
            };
        }
        left
    }

    fn operand(&self, rest: &mut Vec<&str>) -> Value {
        match rest.pop().expect("an operand") {
            "!" => (!truthy(&self.operand(rest))).into(),
            literal if literal.starts_with('\'') => literal.trim_matches('\'').into(),
            name if rest.pop_if(|token| *token == "(").is_some() => {
                let mut arguments = Vec::new();
                while rest.pop_if(|token| *token == ")").is_none() {
                    arguments.push(text(&self.binary(rest, 0)));
                    rest.pop_if(|token| *token == ",");
                }
                match (name, &arguments[..]) {
                    ("cancelled", []) => false.into(),
                    ("success", []) => (self.0["failed"] != true).into(),
                    ("contains", [whole, part]) => whole.to_lowercase().contains(&part.to_lowercase()).into(),
                    ("fromJSON", [json]) => serde_json::from_str(json).expect("fromJSON is given JSON"),
                    _ => panic!("{name}() is not understood"),
                }
            }
            path => {
                let context = path.split('.').next().unwrap_or_default();
                assert!(self.0.get(context).is_some(), "the context of {path:?} is not available here");
                path.split('.').fold(&self.0, |value, key| &value[key]).clone()
            }
        }
    }
}

#[test]
fn conditions_follow_the_runner() {
    let scope = |failed| Scope(serde_json::json!({"failed": failed, "env": {"a": "TRUE", "list": "[1,2]"}}));
    for (condition, passing, failing) in [
        ("env.a == 'true'", true, false),
        ("${{ !cancelled() && env.b != '' }}", false, false),
        ("${{ !cancelled() && env.b || contains(env.a, 'ru') }}", true, true),
    ] {
        assert_eq!([false, true].map(|failed| scope(failed).allows(&condition.into())), [passing, failing]);
    }
    assert_eq!(scope(false).fill(&"${{ fromJSON(env.list) }}".into()), serde_json::json!([1, 2]));
    assert_eq!(scope(false).fill(&"${{ env.b || 'x' }}-${{ env.a }}".into()), "x-TRUE");
}
