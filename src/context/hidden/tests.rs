use std::process::Command;

use proptest::prelude::*;

use super::*;

fn hider(yaml: &str, entries: &[(&str, &str)]) -> Hider {
    let files = entries.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    Hider::new(&settings::load(Some(yaml), None).unwrap(), &files)
}

#[test]
fn nothing_is_hidden_on_a_guess() {
    let hider = hider("", &[]);
    for path in ["vendor/a.go", "node_modules/a.js", "a.min.js", "a.pb.go", "my.lock", "Cargo.lock/a.rs", "", "a/"] {
        assert_eq!(hider.reason(path), None, "{path}");
    }
    assert_eq!(hider.reason("web/yarn.lock"), Some(Hidden::Lock));
}

#[test]
fn the_settings_file_is_always_shown() {
    let hider = hider("ignore: '**'", &[(ATTRIBUTES, "* linguist-generated")]);
    assert_eq!((hider.reason(settings::FILE), hider.reason("a")), (None, Some(Hidden::Ignored)));
}

#[test]
fn an_explicit_false_shows_a_lock_file() {
    let text = "\u{feff}go.sum -linguist-generated\r\nuv.lock linguist-generated=false\r\n\
        yarn.lock !linguist-generated\r\nlib/** linguist-vendored=true\r\n*.pb linguist-generated\r\n";
    let hider = hider("", &[(ATTRIBUTES, text)]);
    assert_eq!(
        ["go.sum", "uv.lock", "yarn.lock", "lib/a/b.c", "a.pb"].map(|path| hider.reason(path)),
        [None, None, Some(Hidden::Lock), Some(Hidden::Vendored), Some(Hidden::Generated)]
    );
}

const PATHS: &[&str] =
    &["a.js", "b.c", "gen/a.js", "gen/x/b.c", "sub/a.js", "sub/gen/b.c", "sub/gen/x/a.js", "a b.c", "é.c", "a.{c,js}"];

fn attributes() -> impl Strategy<Value = String> {
    let patterns = r#"*|*.js|/a.js|gen|gen/|gen/*|gen/**|**/gen/**|**/x/*.c|!a.js|#a.js|*.{c,js}|[ab].c|?.js|"a b.c"|"\303\251.c"|a[[:space:]]b.c"#;
    let words = "G|-G|!G|G=false|G=true|text|built|G -G|-G text G".replace('G', "linguist-generated");
    let pick = |options: &str| proptest::sample::select(options.split('|').map(String::from).collect::<Vec<_>>());
    let line = (pick(patterns), pick(&words)).prop_map(|(pattern, words)| format!("{pattern}\t{words}\n"));
    proptest::collection::vec(line, 0..8).prop_map(|lines| lines.concat())
}

/// What git says of each of `PATHS`.
fn ask_git(entries: &[(&str, &str)]) -> Vec<State> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    for (path, text) in entries {
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&folder);
        String::from_utf8(git.args(args).output().unwrap().stdout).unwrap()
    };
    git(&["init", "--template="]);
    let answer = git(&[&["check-attr", "linguist-generated", "--"], PATHS].concat());
    let values = answer.lines().filter_map(|line| line.rsplit(' ').next());
    values.map(|value| (value != "unspecified").then_some(matches!(value, "set" | "true"))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded() })]

    #[test]
    fn attributes_agree_with_git(root in attributes(), nested in attributes()) {
        let root = format!("[attr]built linguist-generated -diff\n{root}");
        let entries = [(ATTRIBUTES, root.as_str()), ("sub/.gitattributes", &nested)];
        let ours = hider("", &entries).generated;
        prop_assert_eq!(PATHS.iter().map(|path| ours.state(path)).collect::<Vec<_>>(), ask_git(&entries));
    }
}
