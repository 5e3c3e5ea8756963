//! `init` and `check`, through the binary, in new git repositories.

#![allow(clippy::unwrap_used, reason = "a helper's panic fails its test")]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::manifest::{files, read};

const PIN: &str = "acme/review-action@0123456789abcdef0123456789abcdef01234567";
const WORKFLOW: &str = ".github/workflows/review.yml";
const SETTINGS: &str = ".github/review.yml";

struct Repository(TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        assert!(repository.command("git", "").args(["init", "-q"]).status().unwrap().success());
        repository
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn command(&self, program: &str, folder: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path(folder)).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("GIT_CEILING_DIRECTORIES", self.0.path().parent().unwrap());
        command
    }

    /// The exit code, and all that was printed.
    fn run_in(&self, folder: &str, arguments: &[&str]) -> (i32, String) {
        let done = self.command(env!("CARGO_BIN_EXE_review-action"), folder).args(arguments).output().unwrap();
        (done.status.code().unwrap(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
    }

    #[track_caller]
    fn run(&self, arguments: &[&str], code: i32) -> String {
        let (actual, said) = self.run_in("", arguments);
        assert_eq!(actual, code, "{said}");
        said
    }
}

fn pinned(example: &str) -> String {
    let text = read(&format!("examples/workflows/{example}.yml"));
    text.replace("OWNER/", "acme/").replace(&"0".repeat(40), PIN.split_once('@').unwrap().1)
}

#[test]
fn init_writes_every_example_pinned_and_check_accepts_it() {
    for path in files("examples/workflows") {
        let (name, repository) = (path.rsplit('/').next().unwrap().trim_end_matches(".yml"), Repository::new());
        let said = repository.run(&["init", "--workflow", name, "--action", &format!("uses: {PIN} # v1")], 0);
        let written = said.lines().next().unwrap().strip_prefix("Wrote ").unwrap();
        assert_eq!(fs::read_to_string(repository.path(written)).unwrap(), pinned(name));
        assert_eq!(said.matches("_API_KEY\n").count(), 1, "{said}");
        assert_eq!(said.contains("gh variable set REVIEW_APP_CLIENT_ID"), name == "verdict-app");
        assert!(repository.run(&["check"], 0).contains(&format!("{written}: no problem")));
    }
}

#[test]
fn check_accepts_this_repository_s_own_files() {
    let repository = Repository::new();
    files(".github/workflows")
        .iter()
        .map(String::as_str)
        .chain([SETTINGS])
        .for_each(|it| repository.write(it, read(it)));
    assert_eq!(repository.run(&["check"], 0).matches("review.yml: no problem").count(), 2);
}

#[test]
fn without_a_pin_init_says_what_is_left_and_check_finds_it() {
    let repository = Repository::new();
    repository.write("src/a.py", "");
    let (code, said) = repository.run_in("src", &["init"]);
    match option_env!("REVIEW_ACTION_SOURCE") {
        None => {
            assert!(code == 0 && said.contains("cannot run yet"), "{said}");
            assert_eq!(repository.run(&["check"], 1).matches("still the placeholder").count(), 2);
        }
        Some(source) => assert!(fs::read_to_string(repository.path(WORKFLOW)).unwrap().contains(source)),
    }
}

#[test]
fn init_overwrites_nothing_and_refuses_what_can_move() {
    let repository = Repository::new();
    for action in ["acme/review-action@v1", "acme/review-action", &PIN[5..], &format!("a: b\n{PIN}")] {
        repository.run(&["init", "--action", action], 2);
    }
    assert!(!repository.path(".github").exists());
    repository.write(WORKFLOW, "mine");
    std::os::unix::fs::symlink("elsewhere", repository.path(SETTINGS)).unwrap();
    assert_eq!(repository.run(&["init", "--action", PIN], 0).matches("Kept").count(), 2);
    assert_eq!(fs::read_to_string(repository.path(WORKFLOW)).unwrap(), "mine");
    assert!(!repository.path(".github/elsewhere").exists());

    fs::remove_dir_all(repository.path(".git")).unwrap();
    assert!(repository.run(&["init"], 2).contains("inside a git repository"));
}

#[test]
fn check_names_each_fault_of_wiring_at_its_line() {
    let always = "        if: ${{ !cancelled() }}\n";
    let codex_upload = "      - if: ${{ !cancelled() }}\n        uses: actions/upload";
    let post_after_codex = format!("      - {{ uses: {PIN}, with: {{ phase: collect, answer: x }} }}\n{codex_upload}");
    let repository = Repository::new();
    for (example, old, new, at, problem) in [
        ("claude", "pull-requests: write", "pull-requests: read", "  review:", "`pull-requests: write`, which `post`"),
        ("claude", "      checks: read\n", "", "  review:", "lacks `checks: read`, so"),
        ("claude", "contents: read", "contents: write", "  review:", "runs a model has `contents: write`"),
        ("claude", "  pull_request:", "  pull_request_target:", "actions/checkout", "a fork's code"),
        ("claude", "@3d3c42e5aac5ba805825da76410c181273ba90b1", "@v7", "@v7", "`actions/checkout@v7` can change"),
        ("claude", " --model claude-opus-5", "", "id: model", "give `--model`"),
        ("claude", "--model claude-opus-5", "--model=Opus", "id: model", "give `--model`"),
        ("claude", always, "", "id: post", "`post` is skipped"),
        ("claude", "!cancelled()", "always() && steps.prepare.outputs.should_review", "id: post", "`post` is skipped"),
        ("claude", "!cancelled()", "always() && steps.model.outcome != 'skipped'", "id: post", "`post` is skipped"),
        ("claude", "!cancelled()", "always() && !failure()", "id: post", "`post` is skipped"),
        ("claude", "${{ steps.prepare.outputs.claude_args }} ", "", "id: model", "can run commands"),
        ("claude", "phase: post", "phase: post\n          mode: verdict", "mode: verdict", "no effect here"),
        ("claude", "phase: post", "phase: gate", "id: prepare", "no step has `phase: post`"),
        ("claude", "phase: prepare", "phase: prepare\n          passes: 2", "id: prepare", "no step has `phase: gate`"),
        ("claude", "phase: prepare", "phase: prepare\n          fail-on: blocking", "fail-on", "no input `fail-on`"),
        ("claude", "phase: prepare", "phase: perpare", "id: prepare", "`phase` must be"),
        ("claude", "answer_file:", "# answer_file:", "id: post", "answer is not passed on"),
        ("claude", "actions/checkout@", "actions/cache@", "id: prepare", "needs actions/checkout"),
        ("claude", "    runs-on", "\truns-on", "runs-on", "not tabs"),
        ("required", " drafts: true", " draft: true", "config: |", "did you mean `drafts`"),
        ("gemini", "gemini-3.1-pro-preview", "gemini-pro-latest", "id: model", "give `gemini_model`"),
        (
            "codex",
            "    needs: review\n    if: ${{ !cancelled() }}\n",
            "    needs: review\n",
            "  post:",
            "this job runs `post`",
        ),
        ("codex", codex_upload, &post_after_codex, "phase: collect", "taken Docker away"),
        ("codex", "include-hidden-files: true", "", "- if: ${{", "is hidden"),
        (
            "verdict-app",
            "permission-actions: read\n          permission-checks",
            "permission-checks",
            "id: app",
            "`permission-actions: read`",
        ),
        ("reusable", "contents: write", "contents: read", "  review:", "does not start"),
        ("reusable", "anthropic_api_key:", "key:", "  review:", "gets no key"),
    ] {
        let text = pinned(example).replacen(old, new, 1);
        let line = text.lines().position(|line| line.contains(at)).unwrap() + 1;
        for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            repository.write(WORKFLOW, saved);
            let said = repository.run(&["check"], 1);
            let found = said.lines().any(|it| it.starts_with(&format!("{WORKFLOW}:{line}: ")) && it.contains(problem));
            assert!(found && said.ends_with("\n1 problem.\n"), "{new}: line {line}: {said}");
        }
    }
}

#[test]
fn check_leaves_other_workflows_alone() {
    let repository = Repository::new();
    repository.write(
        WORKFLOW,
        "on: pull_request_target\njobs:\n  a:\n    steps:\n      - uses: actions/dependency-review-action@v4\n",
    );
    repository.write(".github/workflows/broken.yml", "on: [");
    assert!(repository.run(&["check"], 0).contains("no workflow uses this action"));
}

#[test]
fn check_shows_what_applies_to_a_path() {
    let repository = Repository::new();
    repository.write(SETTINGS, read("examples/settings/monorepo.yml"));
    repository.write("AGENTS.md", "Be brief.");
    repository.write("services/billing/CLAUDE.md", "Use cents.");
    repository.write("apps/AGENTS.md", "Use hooks.");
    repository.write(".gitattributes", "*.pb.go linguist-generated\n");
    let (code, said) = repository.run_in("services", &["check", "billing/pay.py", "../third_party/a.c", "./a.pb.go"]);
    let heads: Vec<_> = said.lines().skip(3).map(|line| line.split(": ").next().unwrap()).collect();
    let billing = [
        "services/billing/pay.py",
        "  instructions",
        "  rule service-boundaries (convention)",
        "  reviewer payments",
        "  guideline AGENTS.md",
        "  guideline services/billing/CLAUDE.md (services/billing/)",
        "",
    ];
    assert_eq!((code, &heads[..7]), (0, &billing[..]), "{said}");
    assert!(said.contains("\nthird_party/a.c\n  listed, but not reviewed: ignored\n"), "{said}");
    assert!(said.contains("\nservices/a.pb.go\n  listed, but not reviewed: generated\n"), "{said}");
    assert!(repository.run(&["check", "../a.py"], 2).contains("outside the repository"));
    assert!(repository.run(&["check", "apps"], 2).contains("is a folder"));
}

#[test]
fn check_names_faults_of_the_settings() {
    let repository = Repository::new();
    assert!(repository.run(&["check"], 0).contains("the defaults hold"));
    repository.write("other.yml", "drafts: true\nignroe: a\n");
    assert!(repository.run(&["check", "--settings", "other.yml"], 1).starts_with("other.yml:2: unknown key `ignroe`"));
    assert!(repository.run(&["check", "--settings", "none.yml"], 2).contains("none.yml cannot be read"));
    repository.write(SETTINGS, "guidelines: docs/style.md\n");
    repository.write(".github/review.yaml", "");
    let said = repository.run(&["check"], 1);
    assert!(
        said.contains("`docs/style.md` is not a file") && said.contains("review.yaml: this is never read"),
        "{said}"
    );
}
