//! The command line, and `review-action local` over real repositories and scripted models.

mod desk;
mod models;
mod reports;

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use self::desk::{AFTER, Desk, Ran, blocker, finding};
use crate::support::{Fake, NUMBER, REPOSITORY, TOKEN};

#[test]
fn without_arguments_it_is_a_step_in_actions_and_prints_help_elsewhere() {
    let desk = Desk::new(&[]);
    Ran::of(&mut desk.binary("")).exits(0).says("Usage: review-action");
    Ran::of(desk.binary("").env("GITHUB_ACTIONS", "true")).exits(1).says("::error");
    Ran::of(desk.binary("--version").env("GITHUB_ACTIONS", "true")).exits(0).says(env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish"] {
        Ran::of(&mut desk.binary(&format!("completions {shell}"))).exits(0).says("print-prompt");
    }
    desk.local("--staged --pr 1").exits(2).says("cannot be used with");
}

#[test]
fn each_option_picks_its_changes() {
    let desk = Desk::new(&[(".gitignore", "ignored.py\n"), ("edited.py", "x = 0\n")]);
    desk.write("second.py", "mark_second = 1\n");
    desk.commit("Add a second");
    desk.git("switch main");
    desk.write("later.py", "mark_later = 1\n");
    desk.commit("Move on");
    desk.git("switch topic");
    for name in ["staged", "new", "ignored", "edited"] {
        desk.write(&format!("{name}.py"), format!("mark_{name} = 1\n"));
    }
    desk.git("add staged.py");
    let marks = |prompt: String| {
        let all =
            ["total = sum", "mark_second", "mark_later", "mark_staged", "mark_new", "mark_ignored", "mark_edited"];
        all.into_iter().filter(|mark| prompt.contains(mark)).collect::<Vec<_>>().join(", ").replace("mark_", "")
    };
    assert_eq!(marks(desk.prompt("")), "total = sum, second, staged, new, edited");
    assert_eq!(marks(desk.prompt("--base HEAD~1")), "second, staged, new, edited");
    assert_eq!(marks(desk.prompt("--committed")), "total = sum, second");
    assert_eq!(marks(desk.prompt("--staged")), "staged");
    assert_eq!(marks(desk.prompt("--range HEAD~1..")), "second");
    assert_eq!(marks(desk.prompt("--range topic...main")), "later");
    let mut hook = desk.binary("local --print-prompt --committed");
    assert_eq!(marks(Ran::of(hook.env("PRE_COMMIT_TO_REF", "topic~1")).out), "total = sum");
    assert!(desk.prompt("").contains("Add a second"));
}

#[test]
fn the_repository_stays_as_it_was_and_nothing_is_left() {
    let desk = Desk::new(&[]);
    desk.write("staged.py", "a = 1\n");
    desk.git("add staged.py");
    desk.git("update-index --split-index");
    desk.write("new.py", "b = 1\n");
    desk.model("claude", "", json!({"findings": []}));
    let before = desk.files("repo");
    for words in ["", "--staged", "--committed", "--print-prompt"] {
        desk.local(words).exits(0);
        assert!(desk.files("repo") == before, "{words}");
        assert_eq!(fs::read_dir(desk.at("tmp")).unwrap().count(), 0, "{words}");
    }
}

#[test]
fn the_users_git_settings_and_folder_change_nothing() {
    let desk = Desk::new(&[("größe \"x\".txt", "a\n\nb\n"), ("sub/old.txt", "1\n2\n3\n4\n")]);
    desk.write("größe \"x\".txt", "a\n\nc\r\n");
    desk.git("mv sub/old.txt sub/new.txt");
    let plain = desk.prompt("");
    assert!(plain.contains("größe") && plain.contains("sub/old.txt"));
    desk.write("../home/attributes", "* diff=odd\n");
    let settings = "[diff]\nexternal=false\nnoprefix\nmnemonicPrefix\nrelative\nsuppressBlankEmpty\ncontext=0\n\
        renames=false\nalgorithm=patience\n[diff \"odd\"]\nbinary\ntextconv=false\n[color]\nui=always\n\
        [core]\nquotePath=false\nabbrev=5\nattributesFile=~/attributes\n[log]\nshowSignature\n\
        [i18n]\nlogOutputEncoding=UTF-16\n[status]\nshowUntrackedFiles=no\n";
    desk.write("../home/.gitconfig", settings);
    let mut command = desk.binary("local --print-prompt");
    assert_eq!(Ran::of(command.current_dir(desk.at("repo/sub")).env("GIT_DIFF_OPTS", "-u0")).exits(0).out, plain);
}

#[test]
fn files_of_every_kind_are_accounted_for() {
    let desk = Desk::new(&[("a-link", "was a file\n"), ("gone.py", "mark_gone = 1\n")]);
    desk.write(".gitattributes", "*.sql -diff\n");
    desk.write("query.sql", "select mark_declared_binary\n");
    desk.write("blob.bin", b"\0mark_binary");
    desk.write("empty", "");
    desk.write("latin.txt", b"mark_latin \xe9\n");
    desk.write("two\nlines.txt", "mark_odd_name\n");
    desk.git("rm a-link gone.py");
    symlink("mark_target", desk.at("repo/a-link")).unwrap();
    let prompt = desk.prompt("");
    for mark in ["mark_gone", "mark_declared_binary", "mark_latin", "mark_odd_name", "mark_target", "blob.bin"] {
        assert!(prompt.contains(mark), "{mark}");
    }
    assert!(!prompt.contains("mark_binary"));
    desk.answer("", json!({"findings": []})).exits(0).says("No issues");

    desk.write("dump.txt", "a line of text\n".repeat(600_000));
    desk.answer("", json!({"findings": []})).exits(3).says("Not read: dump.txt");
}

#[test]
fn settings_and_guidelines_come_from_the_base() {
    let settings = "instructions: Mark of the base\nignore: ['*.gen']\n";
    let desk = Desk::new(&[(".github/review.yml", settings), ("AGENTS.md", "Guideline of the base\n")]);
    desk.write(".github/review.yml", "instructions: Mark of the branch\nignore: ['*.py']\n");
    desk.write("code.gen", "mark_generated\n");
    desk.write("../more.yml", "instructions: Mark of the option\n");
    let prompt = desk.prompt("--config ../more.yml");
    let (trusted, rest) = prompt.rsplit_once("\n<pr_context>\n").unwrap();
    for mark in ["Mark of the base", "Guideline of the base", "Mark of the option"] {
        assert!(trusted.contains(mark), "{mark}");
    }
    assert!(
        !trusted.contains("Mark of the branch") && rest.contains("total = sum") && !rest.contains("mark_generated")
    );

    desk.write(".github/review.yml", "ignor: []\n");
    desk.answer("", json!({"findings": []})).exits(1).says("These review settings do not load");
    desk.commit("Break the settings");
    desk.write(".github/review.yml", "# padding\n".repeat(900_000));
    desk.answer("", json!({"findings": []})).exits(1).says("larger than the limit");
    desk.git("restore .");
    desk.write("stats.py", "x = 1\n");
    desk.local("--base HEAD").exits(2).says("settings are not valid");
}

#[test]
fn what_cannot_be_reviewed_gets_a_plain_message() {
    let desk = Desk::new(&[]);
    desk.local("--base topic").exits(0).says("Nothing to review: there are no changes");
    assert_eq!(desk.prompt("--staged"), "");
    desk.local("--base nowhere").exits(2).says("`nowhere` is not a commit");
    desk.local("--base=--output=x").exits(2).says("is not a commit");
    desk.local("--range topic").exits(2).says("`topic` is not a range");
    desk.local("").exits(2).says("install Claude Code");
    desk.local("--answer missing.json").exits(2).says("missing.json cannot be read");
    let within = |folder: &str| Ran::of(desk.binary("local").current_dir(desk.at(folder))).exits(2);
    within("home").says("not a git repository");
    desk.git(&format!("clone --depth 1 --no-single-branch file://{} ../shallow", desk.at("repo").display()));
    desk.git("-C ../shallow remote set-head origin main");
    within("shallow").says("This clone is shallow");
    desk.git("branch --move main other");
    within("repo").says("name the base with `--base`");
    desk.git("switch --orphan fresh");
    within("repo").says("no commit yet");
}

#[test]
fn commits_on_the_default_branch_are_reviewed_against_its_upstream() {
    let desk = Desk::new(&[]);
    desk.git("branch pushed main");
    desk.git("switch --force-create main");
    desk.local("--committed").exits(0);
    desk.git("update-ref refs/remotes/work/main pushed");
    desk.local("--committed").exits(2).says("`main` has no upstream");
    desk.git("branch --set-upstream-to pushed");
    desk.answer("--committed", json!({"findings": [blocker()]})).exits(1);
}

#[test]
fn a_linked_work_tree_is_reviewed_and_a_saved_answer_is_no_part_of_it() {
    let desk = Desk::new(&[]);
    desk.git("worktree add --detach ../linked topic");
    let invented = finding("blocking", "Invented", "this code is nowhere but in the answer");
    desk.write("../linked/answer.json", json!({"findings": [invented]}).to_string());
    let mut command = desk.binary("local --answer answer.json");
    Ran::of(command.current_dir(desk.at("linked"))).exits(3).says("1 file reviewed");
}

#[test]
fn a_pull_request_is_read_at_its_head_and_nothing_is_written() {
    let (desk, fake) = (Desk::new(&[("AGENTS.md", "Guideline of the base\n")]), Fake::start());
    desk.write("../secret", "outside");
    symlink(desk.at("secret"), desk.at("repo/link")).unwrap();
    desk.commit("Title of the pull request");
    let head = desk.git("rev-parse topic");
    {
        let mut world = fake.world();
        let imported = world.open_from_git(&desk.at("repo"), "main..topic").unwrap();
        world.repo.copy_as(&imported, &head);
        world.pr.head = head;
    }
    desk.git(&format!("update-ref refs/pull/{NUMBER}/head topic"));
    desk.git("clone --no-local --single-branch --branch main . ../clone");
    let before = desk.files("clone");
    let run = |words: &str| {
        let mut command = desk.binary(&format!("local --pr {NUMBER} {words}"));
        command.current_dir(desk.at("clone")).env("GITHUB_API_URL", fake.url()).env("GITHUB_REPOSITORY", REPOSITORY);
        command
    };

    let answer = json!({"findings": [blocker()]});
    desk.model("claude", r#"cat stats.py link >"$HOME/seen"; echo "$GH_TOKEN" >"$HOME/token""#, &answer);
    Ran::of(&mut run("")).exits(2).says("needs a token");
    Ran::of(run("").env("GH_TOKEN", TOKEN)).exits(1).says("stats.py:3:5").says("acme/widgets#7");
    assert_eq!(desk.left("seen"), format!("{AFTER}{}", desk.at("secret").display()));
    assert_eq!(desk.left("token"), "\n");
    assert!(["Title of the pull request", "Guideline of the base"].iter().all(|it| desk.left("prompt").contains(it)));

    // A command of the user's own must not start among a stranger's files.
    desk.script("gh", &format!("echo {TOKEN}"));
    desk.model("own", r#"test -e stats.py && exit 1; cat head/stats.py >"$HOME/seen""#, &answer);
    Ran::of(&mut run("--model-command own")).exits(1);
    assert_eq!(desk.left("seen"), AFTER);
    assert!(desk.left("prompt").starts_with(&format!("Take {}/head ", desk.left("folder").trim())));

    assert!(desk.files("clone") == before && desk.files("tmp").is_empty());
    assert!(fake.world().traffic.writes().is_empty());
}
