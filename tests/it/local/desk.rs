//! A developer's machine: a repository, a home, a temporary folder, and a PATH with no model on it.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BEFORE: &str = "def mean(xs):\n    if not xs:\n        return 0\n    return sum(xs) / len(xs)\n";
pub const AFTER: &str = "def mean(xs):\n    total = sum(xs)\n    return total / len(xs)\n";

pub fn finding(severity: &str, title: &str, evidence: &str) -> Value {
    json!({"file": "stats.py", "line": 1, "severity": severity, "title": title, "body": "", "evidence": evidence})
}

pub fn blocker() -> Value {
    finding("blocking", "An empty list divides by zero", "return total / len(xs)")
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).expect("UTF-8"));
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.out.contains(text) || self.err.contains(text), "no {text:?} in:\n{}\n{}", self.out, self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).expect("JSON")
    }
}

pub struct Desk {
    _folder: TempDir,
    top: PathBuf,
}

impl Desk {
    /// `main` has `stats.py` and `files`. The branch `topic` is checked out, and changes `stats.py`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let desk = Self { top: folder.path().canonicalize().expect("its path"), _folder: folder };
        for name in ["repo", "home", "tmp", "bin"] {
            fs::create_dir(desk.at(name)).expect("a folder");
        }
        let path = std::env::var_os("PATH").expect("a PATH");
        for tool in ["git", "sh", "cat", "sleep"] {
            let found = std::env::split_paths(&path).map(|folder| folder.join(tool)).find(|file| file.is_file());
            symlink(found.expect(tool), desk.at("bin").join(tool)).expect("a link");
        }
        desk.git("init --initial-branch=main --template=");
        files.iter().chain([&("stats.py", BEFORE)]).for_each(|(path, text)| desk.write(path, text));
        desk.commit("Start");
        desk.git("switch --create topic");
        desk.write("stats.py", AFTER);
        desk.commit("Simplify");
        desk
    }

    pub fn at(&self, path: &str) -> PathBuf {
        self.top.join(path)
    }

    /// `path` starts from the repository.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.at("repo").join(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("its folder");
        fs::write(path, bytes).expect("a file");
    }

    /// A file that a script has left in the home.
    pub fn left(&self, name: &str) -> String {
        fs::read_to_string(self.at("home").join(name)).expect(name)
    }

    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(words).expect("words")).current_dir(self.at("repo")).stdin(Stdio::null());
        command.env_clear().env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", &self.top);
        command.envs([("PATH", "bin"), ("HOME", "home"), ("TMPDIR", "tmp")].map(|(name, at)| (name, self.at(at))));
        command
    }

    #[track_caller]
    pub fn git(&self, words: &str) -> String {
        let words = format!("-c user.name=test -c user.email=test@example.com -c maintenance.auto=false {words}");
        Ran::of(&mut self.command(self.at("bin/git"), &words)).exits(0).out.trim().to_owned()
    }

    pub fn commit(&self, message: &str) {
        self.git("add --all");
        self.git(&format!("commit --message '{message}'"));
    }

    /// Puts a shell script on the PATH.
    pub fn script(&self, name: &str, text: &str) {
        // Another process writes it. A file that we held open could be busy in a child of another test.
        let mut write = self.command(self.at("bin/sh"), r##"-c 'printf "#!/bin/sh\n%s\n" "$1" >"$0"'"##);
        let path = self.at("bin").join(name);
        Ran::of(write.arg(&path).arg(text)).exits(0);
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).expect("a mode");
    }

    /// A model that leaves its prompt, arguments and folder in the home, runs `more`, and prints `answer`.
    pub fn model(&self, name: &str, more: &str, answer: impl ToString) {
        self.write(&format!("../home/{name}.answer"), answer.to_string());
        let record = r#"cat >"$HOME/prompt"; printf '%s\n' "$@" >"$HOME/arguments"; pwd >"$HOME/folder""#;
        self.script(name, &format!("{record}\n{more}\ncat \"$HOME/{name}.answer\""));
    }

    pub fn binary(&self, words: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_review-action"), words)
    }

    pub fn local(&self, words: &str) -> Ran {
        Ran::of(&mut self.binary(&format!("local {words}")))
    }

    #[track_caller]
    pub fn prompt(&self, words: &str) -> String {
        self.local(&format!("--print-prompt {words}")).exits(0).out
    }

    pub fn answer(&self, words: &str, answer: Value) -> Ran {
        self.write("../answer.json", answer.to_string());
        self.local(&format!("--answer ../answer.json {words}"))
    }

    /// Every file below a folder, with its bytes.
    pub fn files(&self, folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = fs::read_dir(self.top.join(folder)).expect("a folder").flatten().map(|entry| entry.path());
        let below = |path: PathBuf| match path.is_dir() {
            true => self.files(&path),
            false => BTreeMap::from([(path.clone(), fs::read(path).unwrap_or_default())]),
        };
        entries.flat_map(below).collect()
    }
}
