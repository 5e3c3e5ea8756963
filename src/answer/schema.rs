//! The answers' schemas, in the subset that every provider's strict mode accepts.
//!
//! They travel in a command line, so descriptions are short and hold no apostrophe.

use serde_json::{Map, Value, json};

const SEVERITIES: &[&str] = &["blocking", "convention", "nit"];

pub fn answer() -> Value {
    let finding = object([
        ("file", required("string", "Path from the repository root")),
        ("line", optional("integer", "Last line of the problem; null for the whole file")),
        ("start_line", optional("integer", "First line, if there are several")),
        ("side", choice(&["RIGHT", "LEFT"], "LEFT only for deleted lines")),
        ("severity", choice(SEVERITIES, "How much it matters if true")),
        ("confidence", choice(&["high", "medium", "low"], "How sure you are that it is true")),
        ("title", required("string", "The problem in one short line")),
        ("body", required("string", "What goes wrong, when, and how to fix it")),
        ("rule", optional("string", "Id of the rule that it breaks")),
        ("evidence", optional("string", "Exact code of start_line through line, without numbers or diff markers")),
        ("suggestion", optional("string", "Code that replaces exactly those lines, indented to fit")),
        ("same_as", optional("string", "Id of the earlier finding that this repeats")),
    ]);
    let thread = object([
        ("id", required("string", "Id of an earlier finding")),
        ("status", choice(&["open", "fixed", "withdrawn"], "withdrawn: a reply showed it to be wrong")),
        ("evidence", optional("string", "Exact current code that shows the status")),
    ]);
    object([
        ("findings", list(finding, "Empty if nothing is wrong")),
        ("threads", list(thread, "The state of earlier findings")),
        ("unreviewed", list(json!({"type": "string"}), "Changed files that you did not read in full")),
    ])
}

pub fn verdicts() -> Value {
    let verdict = object([
        ("id", required("string", "Id of the candidate")),
        ("reason", required("string", "What the code shows, in one sentence")),
        ("keep", required("boolean", "Whether to post it")),
        ("severity", choice(SEVERITIES, "As proposed, or lower")),
    ]);
    object([("verdicts", list(verdict, "One for each candidate"))])
}

fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let names: Vec<_> = fields.iter().map(|(name, _)| *name).collect();
    let properties: Map<_, _> = fields.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({"type": "object", "properties": properties, "required": names, "additionalProperties": false})
}

fn required(kind: &str, description: &str) -> Value {
    json!({"type": kind, "description": description})
}

fn optional(kind: &str, description: &str) -> Value {
    json!({"type": [kind, "null"], "description": description})
}

fn choice(words: &[&str], description: &str) -> Value {
    json!({"type": "string", "enum": words, "description": description})
}

fn list(items: Value, description: &str) -> Value {
    json!({"type": "array", "items": items, "description": description})
}
