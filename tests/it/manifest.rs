//! `action.yml`, the binary, the docs and the examples name the same things.

#![allow(clippy::unwrap_used, reason = "a helper's panic fails its test")]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex::Regex;
use review_action::action::{inputs, outputs};
use review_action::answer::{Answer, Reply, Usage, Verdicts};
use review_action::settings::{self, Settings};
use serde_json::{Value, json};

use crate::support::Fake;

const REFERENCE: &str = "docs/reference.md";
const REUSABLE: &str = ".github/workflows/review.yml";

/// A file of this repository.
pub fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn yaml(path: &str) -> Value {
    serde_yaml::from_str(&read(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The paths of the files in a folder of this repository.
pub fn files(folder: &str) -> BTreeSet<String> {
    let found = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let found: BTreeSet<_> = found.map(|file| format!("{folder}/{}", file.unwrap().file_name().display())).collect();
    assert!(!found.is_empty());
    found
}

pub fn entries(map: &Value) -> impl Iterator<Item = (&str, &Value)> {
    map.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A list, or a lone value as a list of one.
pub fn items(list: &Value) -> &[Value] {
    match list {
        Value::Null => &[],
        Value::Array(items) => items,
        lone => std::slice::from_ref(lone),
    }
}

fn keys(map: &Value) -> BTreeSet<String> {
    set(entries(map).map(|(key, _)| key))
}

fn set<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    names.into_iter().map(str::to_owned).collect()
}

/// The code spans of a text.
fn spans(text: &str) -> BTreeSet<String> {
    set(text.split('`').skip(1).step_by(2))
}

/// The rows of the table whose header starts with this cell.
fn table(page: &str, first: &str) -> Vec<Vec<String>> {
    let page = read(page);
    let rows = page.lines().skip_while(|line| !line.starts_with(&format!("| {first} |"))).skip(2);
    rows.take_while(|row| row.starts_with('|')).map(|row| row.split('|').skip(1).map(str::to_owned).collect()).collect()
}

/// The names in that table's first column.
fn listed(page: &str, first: &str) -> BTreeSet<String> {
    table(page, first).iter().flat_map(|row| spans(&row[0])).collect()
}

/// The outputs that the reference gives to a phase.
fn outputs_of(phase: &str) -> BTreeSet<String> {
    table(REFERENCE, "Output").iter().filter(|row| row[1].contains(phase)).flat_map(|row| spans(&row[0])).collect()
}

fn workflows() -> Vec<String> {
    files("examples/workflows").into_iter().chain([REUSABLE.to_owned()]).collect()
}

#[test]
fn the_manifest_the_binary_the_docs_and_the_examples_have_the_same_inputs_and_outputs() {
    for manifest in ["action.yml", ".github/actions/review/action.yml"].map(yaml) {
        assert_eq!(keys(&manifest["inputs"]), set(inputs::NAMES));
        assert_eq!(keys(&manifest["outputs"]), set(outputs::NAMES));
    }
    assert_eq!(listed(REFERENCE, "Input"), set(inputs::NAMES));
    assert_eq!(listed(REFERENCE, "Output"), set(outputs::NAMES));

    let mention = Regex::new(r"steps\.([a-z_]+)\.outputs\.([A-Za-z_-]+)").unwrap();
    for path in workflows() {
        for (name, job) in entries(&yaml(&path)["jobs"]).filter(|(_, job)| job["steps"].is_array()) {
            let is_ours = |uses: &str| uses.starts_with("OWNER/review-action@") || uses.starts_with("$/");
            let ours: Vec<_> =
                items(&job["steps"]).iter().filter(|step| step["uses"].as_str().is_some_and(is_ours)).collect();
            assert!(!ours.is_empty(), "{path}: {name}");
            for step in &ours {
                assert!(keys(&step["with"]).is_subset(&set(inputs::NAMES)), "{path}: {step}");
            }
            for (whole, [id, output]) in mention.captures_iter(&job.to_string()).map(|found| found.extract()) {
                assert!(items(&job["steps"]).iter().any(|step| step["id"] == id), "{path}: {whole}");
                if let Some(step) = ours.iter().find(|step| step["id"] == id) {
                    assert!(outputs_of(step["with"]["phase"].as_str().unwrap()).contains(output), "{path}: {whole}");
                }
            }
        }
    }
    let call = &yaml(REUSABLE)["on"]["workflow_call"];
    assert_eq!(listed("docs/organisation.md", "Input"), keys(&call["inputs"]));
    assert!(keys(&call["outputs"]).is_subset(&outputs_of("post")));
}

#[test]
fn each_phase_sets_the_outputs_and_writes_the_fields_that_the_reference_lists() {
    let fake = Fake::with_pr([("a.py", "x = 1\n")], [("a.py", "x = 1 / 0\n")]);
    let job = fake.job();
    let finding = json!({"file": "a.py", "line": 1, "evidence": "x = 1 / 0", "title": "Division by zero"});
    let steps = [
        ("prepare", job.step("prepare", &[("passes", "2")])),
        ("load", job.step("load", &[("shard", "1")])),
        ("collect", job.answer("collect", json!({"findings": [finding]}))),
        ("gate", job.step("gate", &[])),
        ("post", job.answer("post", json!({"verdicts": []}))),
    ];
    assert_eq!(listed(REFERENCE, "Phase"), set(steps.iter().map(|(phase, _)| *phase)));
    for (phase, step) in steps.clone() {
        let mut promised = outputs_of(phase);
        promised.remove("skip_reason");
        assert_eq!(step.ok().outputs.into_keys().collect::<BTreeSet<_>>(), promised, "{phase}");
    }

    let file = |output| serde_json::from_str::<Value>(&job.read(steps[4].1.output(output))).unwrap();
    let (usage, mut fields) = (file("usage_file"), listed(REFERENCE, "Finding field"));
    assert_eq!(fields, keys(&Answer::schema()["properties"]["findings"]["items"]["properties"]));
    fields.insert("fate".into());
    assert_eq!(fields, keys(&file("findings_file")["findings"][0]));
    assert_eq!(
        listed(REFERENCE, "Verdict field"),
        keys(&Verdicts::schema()["properties"]["verdicts"]["items"]["properties"])
    );
    assert_eq!(listed(REFERENCE, "Usage key"), keys(&usage));
    assert_eq!(listed(REFERENCE, "Count"), keys(&usage["findings"]));
    assert_eq!(listed(REFERENCE, "Pass key"), keys(&json!(Usage::default())));
}

#[test]
fn every_sample_of_settings_loads() {
    let mut samples: Vec<_> = files("examples/settings").iter().map(|path| read(path)).collect();
    samples.push(read(settings::FILE));
    let in_files = samples.len();
    for workflow in workflows().iter().map(|path| yaml(path)) {
        let callers = entries(&workflow["jobs"]).flat_map(|(_, job)| items(&job["steps"]).iter().chain([job]));
        let configs = callers.filter_map(|caller| caller["with"]["config"].as_str());
        samples.extend(configs.filter(|config| !config.contains("${{")).map(str::to_owned));
    }
    assert!(samples.len() > in_files);
    let page = read("docs/organisation.md");
    for block in page.split("```yaml\n").skip(1).filter(|block| block.starts_with("config:")) {
        let inputs: Value = serde_yaml::from_str(block.split("```").next().unwrap()).unwrap();
        samples.push(inputs["config"].as_str().unwrap().to_owned());
    }
    for sample in samples {
        assert_ne!(settings::load(Some(&sample), None).unwrap(), Settings::default(), "{sample}");
    }
}

#[test]
fn the_reusable_workflow_s_caller_is_at_most_fifteen_lines() {
    assert!(read("examples/workflows/reusable.yml").lines().count() <= 15);
}
