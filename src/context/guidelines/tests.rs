use super::*;
use crate::settings::load;

fn files(entries: &[(&str, &str)]) -> BTreeMap<String, String> {
    entries.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

/// Each guideline as "path [scope] text".
fn told(changed: &[&str], entries: &[(&str, &str)]) -> Vec<String> {
    let show = |one: Guideline| format!("{} [{}] {}", one.path, one.scope.unwrap_or_default(), one.text);
    brief(&Settings::default(), changed, &files(entries)).guidelines.into_iter().map(show).collect()
}

fn team() -> Settings {
    let yaml = "
guidelines: [docs/style.md, gone.md]
rules:
  - {id: money, text: No floats., file: docs/money.md, paths: src/}
  - {id: lost, file: lost.md}
  - {id: web, file: web.md, paths: web/}
reviewers:
  - {name: db, file: agents/db.md, paths: '*.sql'}";
    load(Some(yaml), None).unwrap()
}

#[test]
fn with_a_tree_only_what_exists_and_applies_is_wanted() {
    let expected = [
        "docs/style.md",
        "agents.md",
        ".claude/CLAUDE.md",
        ".cursor/rules/deep/a.mdc",
        ".github/instructions/go.instructions.md",
        "src/.cursor/BUGBOT.md",
        "src/.gitattributes",
        "src/a/Review.MD",
    ];
    let others = ["web.md", "web/AGENTS.md", "src/ab/AGENTS.md", "src/MY_AGENTS.md", "src/x.gitattributes", "İ/a"];
    let tree: Vec<String> = expected.iter().rev().chain(&others).map(|&path| path.into()).collect();
    assert_eq!(wanted(&team(), &["src/a/b.rs"], Some(&tree)), expected);
    let settings = Settings { discover_guidelines: false, ..team() };
    assert_eq!(wanted(&settings, &["src/a/b.rs"], Some(&tree)), ["docs/style.md", "src/.gitattributes"]);
}

#[test]
fn without_a_tree_candidates_are_shallowest_first_and_limited() {
    let few = wanted(&Settings::default(), &["a/b.rs"], None);
    assert_eq!(few[..USUAL.len()], *USUAL);
    assert_eq!(few[USUAL.len()..], NESTED.iter().map(|name| format!("a/{name}")).collect::<Vec<_>>());
    let changed: Vec<String> = (0..3000).map(|n| format!("z/p{n}/a.rs")).collect();
    let many = wanted(&team(), &changed.iter().map(String::as_str).collect::<Vec<_>>(), None);
    assert_eq!(many[..3], ["docs/style.md", "gone.md", "lost.md"]);
    assert_eq!((many.len(), many[3 + USUAL.len()].as_str()), (3 + MAX_DISCOVERED, "z/AGENTS.md"));
}

#[test]
fn named_files_are_appended_or_reported() {
    let base = files(&[
        ("docs/money.md", "\u{feff}Use Decimal.\r\n"),
        ("agents/db.md", "---\nname: db\n---\nCheck locks."),
        ("docs/style.md", "Be brief."),
        ("AGENTS.md", "Not asked for."),
    ]);
    let brief = brief(&Settings { discover_guidelines: false, ..team() }, &["src/a.sql"], &base);
    assert_eq!(brief.rules.iter().map(|rule| &rule.text).collect::<Vec<_>>(), ["No floats.\n\nUse Decimal."]);
    assert_eq!(brief.reviewers[0].instructions, "Check locks.");
    assert_eq!(brief.guidelines.iter().map(|one| &one.text).collect::<Vec<_>>(), ["Be brief."]);
    assert_eq!(brief.missing, ["gone.md", "lost.md"]);
}

#[test]
fn the_same_text_comes_once_with_all_its_scopes() {
    let entries = [
        ("a/AGENTS.md", "Twin."),
        ("b/CLAUDE.md", "Twin.\r\n"),
        ("c/AGENTS.md", "Elsewhere."),
        ("a/REVIEW.md", "Root."),
        ("REVIEW.md", "Root."),
        ("BUGBOT.md", "\n"),
    ];
    assert_eq!(told(&["a/x", "b/y"], &entries), ["REVIEW.md [] Root.", "a/AGENTS.md [a/, b/] Twin."]);
}

#[test]
fn pointers_give_way_to_their_targets() {
    let entries = [
        ("AGENTS.md", "Root."),
        ("CLAUDE.md", "@AGENTS.md\n"),
        (".claude/CLAUDE.md", "../AGENTS.md"),
        ("REVIEW.md", "REVIEW.md"),
        ("BUGBOT.md", "../outside.md"),
        (".cursorrules", "docs/unread.md"),
        ("a/AGENTS.md", "../docs/a.md"),
        ("docs/a.md", "See AGENTS.md"),
    ];
    assert_eq!(told(&["a/x"], &entries), ["AGENTS.md [] Root.", "docs/a.md [a/] See AGENTS.md"]);
    assert_eq!(pointed_at(&files(&entries)), ["docs/unread.md"]);
}

#[test]
fn headers_decide_where_editor_rules_apply() {
    let entries = [
        (".cursor/rules/always.mdc", "---\nglobs: *.py\nalwaysApply: true\n---\nA"),
        (".cursor/rules/manual.mdc", "---\nglobs:\nalwaysApply: false\n---\nB"),
        (".cursor/rules/ts.mdc", "---\nglobs: *.ts,*.tsx\n---\nC"),
        (".github/instructions/all.instructions.md", "---\napplyTo: '**'\n---\nD"),
        (".github/instructions/go.instructions.md", "---\napplyTo: \"**/*.go\"\n---\nE"),
        (".github/instructions/no.instructions.md", "---\napplyTo: '**'\nexcludeAgent: code-review\n---\nF"),
        ("web/.cursor/rules/src.mdc", "---\nglobs: src/**\n---\nG"),
    ];
    let expected = [
        ".cursor/rules/always.mdc [] A",
        ".cursor/rules/ts.mdc [*.ts, *.tsx] C",
        ".github/instructions/all.instructions.md [] D",
        "web/.cursor/rules/src.mdc [src/** in web/] G",
    ];
    assert_eq!(told(&["web/src/a.tsx"], &entries), expected);
}
