//! The runner's side: a workspace, an event, and steps that run the real binary.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::TempDir;

use super::event::Event;
use super::repo::Commit;
use super::server::Fake;
use super::step::{Env, Step};
use super::world::{REPOSITORY, REPOSITORY_ID, TOKEN};

const STATE_DIR: &str = ".review-action";

/// A step's `with:`.
pub type Inputs<'a> = &'a [(&'a str, &'a str)];

/// One job of a workflow run. Its folders are deleted when it is dropped.
pub struct Job {
    /// The variables that every step gets. Tests may change them.
    pub vars: Env,
    dir: TempDir,
    head: Arc<Commit>,
    binary: Option<PathBuf>,
}

/// A one-pass review. `post` runs even when `prepare` skips or fails, as in the workflow.
#[derive(Clone, Debug)]
pub struct Run {
    pub prepare: Step,
    pub post: Step,
}

fn serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(9_000_000_001);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> String {
    fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the folder can be made");
    fs::write(path, &contents).expect("the file can be written");
    // The fake keeps no modes, and a model takes a script that cannot be run for a defect.
    if contents.as_ref().starts_with(b"#!/") {
        fs::set_permissions(path, PermissionsExt::from_mode(0o755)).expect("the mode can be set");
    }
    path.display().to_string()
}

impl Fake {
    /// A job for the pull request's last event: `opened`, or `synchronize` after a push.
    pub fn job(&self) -> Job {
        let pushed = self.world().pr.before.is_some();
        self.job_for(Event::PullRequest(if pushed { "synchronize" } else { "opened" }))
    }

    /// A job of a new run. Its payload and its checkout are those of this moment.
    pub fn job_for(&self, event: Event) -> Job {
        let mut world = self.world();
        let trigger = event.trigger(&mut world);
        let vars = [
            ("CI", "true"),
            ("GITHUB_ACTIONS", "true"),
            ("GITHUB_ACTOR", &trigger.actor),
            ("GITHUB_API_URL", self.url()),
            ("GITHUB_BASE_REF", if trigger.name.starts_with("pull_request") { &world.pr.base_ref } else { "" }),
            ("GITHUB_EVENT_NAME", trigger.name),
            ("GITHUB_GRAPHQL_URL", &format!("{}/graphql", self.url())),
            ("GITHUB_JOB", "review"),
            ("GITHUB_REF", &trigger.git_ref),
            ("GITHUB_REPOSITORY", REPOSITORY),
            ("GITHUB_REPOSITORY_ID", &REPOSITORY_ID.to_string()),
            ("GITHUB_RUN_ATTEMPT", "1"),
            ("GITHUB_RUN_ID", &serial().to_string()),
            ("GITHUB_SERVER_URL", "https://github.com"),
            ("GITHUB_SHA", &trigger.sha),
            ("GITHUB_WORKFLOW", "Review"),
            ("RUNNER_OS", "Linux"),
            ("INPUT_GITHUB_TOKEN", TOKEN),
            ("INPUT_DEBOUNCE_SECONDS", "0"),
        ]
        .map(|(name, value)| (name.to_string(), value.to_string()));
        let binary = option_env!("CARGO_BIN_EXE_review-action").map(PathBuf::from);
        Job::new(vars.into(), &trigger.payload.to_string(), world.repo.at(&world.pr.head), binary)
    }

    /// Reviews the head in a new job, with default inputs.
    pub fn review(&self, answer: impl ToString) -> Run {
        self.job().review(answer)
    }
}

impl Job {
    fn new(mut vars: Env, payload: &str, head: Arc<Commit>, binary: Option<PathBuf>) -> Self {
        let dir = tempfile::tempdir().expect("a temporary folder");
        for (name, folder) in [("GITHUB_WORKSPACE", "workspace"), ("RUNNER_TEMP", "temp"), ("HOME", "home")] {
            fs::create_dir(dir.path().join(folder)).expect("the folder can be made");
            vars.insert(name.into(), dir.path().join(folder).display().to_string());
        }
        vars.insert("GITHUB_EVENT_PATH".into(), write(&dir.path().join("event.json"), payload));
        let job = Self { vars, dir, head, binary };
        job.write(".git/HEAD", format!("{}\n", job.head.oid));
        job
    }

    /// Another job of the same run, in a new workspace, with this job's `.review-action/` as its artifact.
    pub fn next_job(&self) -> Self {
        let payload = self.read(&self.vars["GITHUB_EVENT_PATH"]);
        let job = Self::new(self.vars.clone(), &payload, self.head.clone(), self.binary.clone());
        job.download_from(self);
        job
    }

    /// Copies another job's `.review-action/` over ours. As in an artifact, only the files' contents travel.
    pub fn download_from(&self, other: &Self) {
        let files = ignore::WalkBuilder::new(other.path(STATE_DIR)).standard_filters(false).build();
        for file in files.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()) {
            let relative = file.strip_prefix(other.workspace()).expect("the file is in the workspace");
            write(&self.path(relative), fs::read(&file).expect("the file can be read"));
        }
    }

    /// Names the binary. Tests and benchmarks get the crate's own without this; examples do not.
    pub fn binary(self, path: impl Into<PathBuf>) -> Self {
        Self { binary: Some(path.into()), ..self }
    }

    /// Writes out the head's files. Without this, the workspace holds only `.git/HEAD`.
    pub fn checkout(self) -> Self {
        for (path, blob) in &self.head.tree {
            self.write(path, &blob.bytes);
        }
        self
    }

    /// Removes `.git`, as in a job that checks nothing out.
    pub fn without_checkout(self) -> Self {
        fs::remove_dir_all(self.path(".git")).expect("there is a checkout");
        self
    }

    /// Uses the paths of GitHub Enterprise Server.
    pub fn enterprise(mut self) -> Self {
        let origin = self.vars["GITHUB_API_URL"].clone();
        self.vars.insert("GITHUB_API_URL".into(), format!("{origin}/api/v3"));
        self.vars.insert("GITHUB_GRAPHQL_URL".into(), format!("{origin}/api/graphql"));
        self
    }

    /// The workspace.
    pub fn workspace(&self) -> PathBuf {
        self.dir.path().join("workspace")
    }

    /// A path as the steps would resolve it.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.workspace().join(path)
    }

    /// Reads a file, such as one that an output names.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("cannot read {path:?}: {error}"))
    }

    /// Writes a file into the workspace.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        write(&self.path(path), contents);
    }

    /// Stands for a model step: writes `answer` to a new file in `RUNNER_TEMP`, and returns its path.
    pub fn answer_file(&self, answer: impl ToString) -> String {
        write(&Path::new(&self.vars["RUNNER_TEMP"]).join(format!("answer-{}.json", serial())), answer.to_string())
    }

    /// Every variable of a new step, with empty files for its outputs and summary. See [`Step::read`].
    pub fn env(&self, phase: &str, inputs: Inputs) -> Env {
        let mut env = self.vars.clone();
        for name in ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"] {
            env.insert(name.into(), write(&self.dir.path().join(format!("{name}-{}", serial())), ""));
        }
        for (name, value) in [("phase", phase)].iter().chain(inputs) {
            env.insert(format!("INPUT_{}", name.to_uppercase().replace(' ', "_")), value.to_string());
        }
        env
    }

    /// The binary, set to run in the workspace with `env` and no other variable.
    pub fn command(&self, env: &Env) -> Command {
        let mut command = Command::new(self.binary.as_ref().expect("Job::binary names the binary"));
        command.env_clear().envs(env).current_dir(self.workspace()).stdin(Stdio::null());
        command
    }

    /// Runs one phase of the real binary.
    pub fn step(&self, phase: &str, inputs: Inputs) -> Step {
        let env = self.env(phase, inputs);
        let log_path = self.dir.path().join(format!("log-{}", serial()));
        let log = File::create(&log_path).expect("a log file");
        let status = self.command(&env).stdout(log.try_clone().expect("a second handle")).stderr(log).status();
        let code = status.expect("the binary starts").code().unwrap_or(-1);
        Step::read(&env, code, String::from_utf8_lossy(&fs::read(log_path).expect("the log")).into())
    }

    /// Runs `gate`, `collect` or `post` on a model's answer.
    pub fn answer(&self, phase: &str, answer: impl ToString) -> Step {
        self.step(phase, &[("answer_file", &self.answer_file(answer))])
    }

    /// Runs `prepare` and `post`. The model gives `answer`, if `prepare` asks for it.
    pub fn review(&self, answer: impl ToString) -> Run {
        self.review_with(&[], answer)
    }

    /// The same, with inputs for `prepare`.
    pub fn review_with(&self, inputs: Inputs, answer: impl ToString) -> Run {
        let prepare = self.step("prepare", inputs);
        let asked = prepare.output("should_review") == "true";
        Run { post: if asked { self.answer("post", answer) } else { self.step("post", &[]) }, prepare }
    }
}
