use proptest::prelude::*;

use super::*;

/// Sets every key to something other than its default.
const FULL: &str = r#"name: security
instructions: |
  Prices need a currency.
  Größe matters.
ignore: ["*.snap", docs/]
approve: false
rules:
  - id: 1.10
    text: No floats.
    paths: src/**/*.rs
    severity: Blocking
    file: ./docs/money.md
reviewers:
  - name: Database
    paths: [migrations/]
    instructions: Check locks.
    file: agents/db.md
guidelines: docs/style.md
discover_guidelines: no
min_confidence: HIGH
deep_lines: "100"
deep_files: 5
max_inline: 0
other_bots:
  - { name: Lint, app_ids: 7, logins: "lint[bot]", status: lint/review }
wait_for_bots_seconds: 0
allowed_bots:
  - Renovate[bot]
drafts: True
max_reviews: 2
max_shards: 32
"#;

fn file(text: &str) -> Settings {
    load(Some(text), None).unwrap()
}

fn refusal(text: &str) -> String {
    load(Some(text), None).unwrap_err().to_string()
}

#[test]
fn an_anchor_that_is_defined_twice_is_refused() {
    let text = "ignore: &a [x]\nguidelines: &a [y]\nallowed_bots: &b [z]\nrules: [{id: r, text: t, paths: *a}]\n";
    assert_eq!(load(Some(text), None).unwrap_err().line, Some(2));
    assert!(load(Some("instructions: Take &str, never &str in a Box or *str.\n"), None).is_ok());
}

#[test]
fn every_key_is_read_and_survives_json() {
    let settings = file(FULL);
    let (set, default) = (serde_json::to_value(&settings).unwrap(), serde_json::to_value(file("")).unwrap());
    for (key, value) in default.as_object().unwrap() {
        assert_ne!(&set[key], value, "{key}");
    }
    assert_eq!(
        set["rules"][0],
        serde_json::json!({
            "id": "1.10", "text": "No floats.", "paths": ["src/**/*.rs"], "severity": "blocking", "file": "docs/money.md"
        })
    );
    let back: Settings = serde_json::from_value(set).unwrap();
    assert_eq!(back, settings);
    assert!(back.ignore.matches("a/b.snap") && back.rules[0].applies("src/a.rs") && !back.rules[0].applies("a.rs"));
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for text in [format!("\u{feff}{FULL}"), FULL.replace('\n', "\r\n"), format!("---\n{FULL}---\n")] {
        assert_eq!(file(&text), file(FULL));
    }
    for text in ["", "\u{feff}", "# nothing\n", "---\n", "~", "{}", "approve:\nrules: null\nignore:\n  -\n"] {
        assert_eq!(file(text), Settings::default(), "{text}");
    }
    assert_eq!(file("ignore: |\n  *.snap\n  # why\n  docs/\n").ignore, file(FULL).ignore);
    let shared = file("ignore: &both [a, b]\nrules: [{id: a, text: b, paths: *both}]");
    assert_eq!(shared.rules[0].paths.patterns(), ["a", "b"]);
}

#[test]
fn config_adds_instructions_and_rules_and_replaces_the_rest() {
    let base = "instructions: A\nignore: [a]\ndrafts: true\nrules: [{id: x, text: old}, {id: y, text: kept}]";
    let settings = load(Some(base), Some("instructions: B\nignore: []\ndrafts:\nrules: [{id: X, text: new}]")).unwrap();
    assert_eq!(settings.instructions, "A\n\nB");
    assert!(settings.ignore.is_empty() && settings.drafts);
    assert_eq!(settings.rules.iter().map(|rule| &rule.text).collect::<Vec<_>>(), ["kept", "new"]);
    let fault = load(Some(base), Some("\nignroe: a")).unwrap_err();
    assert_eq!(fault.to_string(), "the `config` input, line 2: unknown key `ignroe`; did you mean `ignore`?");
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, cause) in [
        ("drafts: true\nApprove: false", 2, "`Approve`; did you mean `approve`?"),
        ("maxInline: 3", 1, "did you mean `max_inline`?"),
        ("zzz:", 1, "the keys here are"),
        ("rules:\n  - id: a\n    path: b", 3, "did you mean `paths`?"),
        ("drafts: true\n\ndrafts: false", 3, "duplicate key `drafts`, first set on line 1"),
        ("ignore:\n  - a\n  - 'src/[a'", 3, "bad glob `src/[a`"),
        ("ignore: |\n  a\n  {b\n", 3, "bad glob `{b`"),
        ("ignore:\n  - *.snap", 2, "put quotes"),
        ("ignore:\n  - a\n  - !keep\n\n  - b", 3, "`- !keep`; put quotes"),
        ("ignore: '!keep'", 1, "nothing before it"),
        ("ignore: a.txt, b.txt", 1, "its own list entry"),
        ("ignore: docs\\gen", 1, "separate folders"),
        ("ignore:\n  a.txt\n  docs/", 2, "its own list entry"),
        ("name:\u{a0}a\ndrafts: true", 1, "no-break space"),
        ("```yml\ndrafts: true\n```", 1, "code fence"),
        ("ignore: “a”", 1, "quotes"),
        ("ignore:\n\t- a", 2, "tabs"),
        ("max_inline: 51", 1, "from 0 to 50, not `51`"),
        ("max_shards: 0", 1, "from 1 to 32"),
        ("wait_for_bots_seconds: 5m", 1, "from 0 to 300"),
        ("approve: never", 1, "true or false"),
        ("name: a--b", 1, "`name` takes"),
        ("name: Review", 1, "`name` takes"),
        ("guidelines:\n  - a.md\n  - a/../../b.md", 3, "inside the repository"),
        ("rules:\n  - id: a\n    file: /a.md", 3, "inside the repository"),
        ("rules:\n  - id: a", 2, "without `text` or `file`"),
        ("rules:\n  - {id: a, text: b}\n  - {id: a, text: c}", 3, "`a` twice"),
        ("reviewers:\n  - instructions: a", 2, "without `name`"),
        ("allowed_bots: a,b", 1, "one login an entry"),
        ("other_bots: [{name: a, app_ids: [15368]}]", 1, "Actions itself"),
        ("drafts: true\n---\napprove: false", 3, "second YAML document"),
        ("# größe\n# größe\nignore: |\n  a\n  {b\n", 5, "bad glob `{b`"),
        ("deep_lines: 7\ndrafts: true\nmax_inline: 1.5", 3, "not `1.5`"),
        ("drafts: true\ninstructions: a\x1b", 2, "control characters"),
        ("- a", 1, "not a list"),
        ("drafts: true\ninstructions: caf\u{fffd}", 2, "UTF-8"),
    ] {
        let message = refusal(text);
        assert!(message.starts_with(&format!("{FILE}, line {line}: ")) && message.contains(cause), "{text}: {message}");
    }
    assert!(refusal("\u{fffd}\u{fffd}a\0:\0").contains("UTF-16"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let laughs = format!("a0: &a0 lol\n{}", (1..10).map(level).collect::<String>());
    assert!(refusal(&laughs).contains("once they are expanded"));
    let wide = format!("a: &a {}\nignore: [{}]", "b".repeat(100_000), "*a,".repeat(40_000));
    assert!(refusal(&wide).contains("256 KB once they are expanded"));
    for opener in ["[", "{a: ", "- ", "? ", "[']',"] {
        assert!(refusal(&opener.repeat(200)).contains("128 levels"), "{opener}");
        let limit = if opener.contains(['[', '{']) { "2000 opening brackets" } else { "128 levels" };
        assert!(refusal(&opener.repeat(50_000)).contains(limit), "{opener}");
    }
    assert!(refusal(&"#".repeat(256 * 1024 + 1)).contains("256 KB"));
    assert!(refusal(&format!("ignore: [{}]", "a,".repeat(1001))).contains("1000 entries"));
    assert!(refusal(&format!("ignore: {}", "a".repeat(513))).contains("512 bytes"));
    assert!(refusal("ignore: &a [*a]").contains("holds itself"));
}

#[test]
fn the_last_matching_glob_decides() {
    let globs =
        Globs::new(["*.snap", "docs/", "./gen", "src/**/*.{rs,c}", "!keep", "!docs/api/", "docs/api/x"]).unwrap();
    for path in ["a/b.snap", "docs/a/b", "a/docs/b", "gen/a", "src/a.c", "src/a/b.rs", "docs/api/x", ".//docs/a"] {
        assert!(globs.matches(path), "{path}");
    }
    for path in ["docs", "a/gen/b", "a/src/b.rs", "docs/keep", "keep/a.snap", "docs/api/y", "", "/", "../.."] {
        assert!(!globs.matches(path), "{path}");
    }
}

#[test]
fn bots_are_known_by_any_spelling() {
    let known = Settings::default().other_bots;
    for login in ["cursor", "Cursor[bot]", "Copilot", "copilot-pull-request-reviewer"] {
        assert!(known.iter().any(|bot| bot.wrote(login)), "{login}");
    }
    assert!(!known.iter().any(|bot| bot.wrote("github-actions[bot]") || bot.runs(Some(15368), "CodeRabbit")));
    assert!(known.iter().any(|bot| bot.runs(None, "CodeRabbit")) && known.iter().any(|bot| bot.runs(Some(12637), "")));
    assert!(file(FULL).allows_bot("renovate") && !file(FULL).allows_bot("dependabot[bot]"));
    assert!(file("allowed_bots: '*'").allows_bot("any") && !file("").allows_bot("any"));
}

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/review.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, schema()).unwrap();
    }
    let published = plain(&std::fs::read_to_string(path).unwrap());
    assert!(published == schema(), "review.schema.json is stale: run `UPDATE_SCHEMA=1 cargo test --lib settings`");
}

#[test]
fn the_reference_page_has_every_key_and_valid_examples() {
    let page = plain(include_str!("../../docs/settings.md"));
    for key in serde_json::to_value(Settings::default()).unwrap().as_object().unwrap().keys() {
        assert!(page.contains(&format!("| `{key}` |")), "{key}");
    }
    for example in page.split("```yaml\n").skip(1) {
        assert_ne!(file(example.split("```").next().unwrap()), Settings::default());
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_file_round_trips_or_gets_a_one_line_fault(at in 0..FULL.len(), cut in 0..9usize, new in "[ -~\n\té]{0,6}") {
        let (start, end) = (FULL.floor_char_boundary(at), FULL.floor_char_boundary(at + cut));
        match load(Some(&format!("{}{new}{}", &FULL[..start], &FULL[end..])), None) {
            Ok(settings) => prop_assert_eq!(file(&serde_json::to_string(&settings).unwrap()), settings),
            Err(fault) => prop_assert!(fault.line.is_some() && !fault.message.contains('\n')),
        }
    }

    #[test]
    fn a_final_negation_wins_on_any_path(path in "[ab./\\\\*é\n]{0,12}") {
        let named = path.split('/').any(|part| !matches!(part, "" | "."));
        prop_assert!(!Globs::new(["a", "b/", "!**"]).unwrap().matches(&path));
        prop_assert_eq!(Globs::new(["**"]).unwrap().matches(&path), named);
    }
}
