//! The image, run as the runner runs it. `scripts/container-test.sh` builds it and starts these tests.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, chown};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use serde_json::json;

use crate::support::{Env, Event, Fake, Inputs, Job, ReviewState, Step};

/// The user and the group of a hosted runner.
const RUNNER: (u32, u32) = (1001, 118);
/// The folders in `RUNNER_TEMP`, the innermost first, and where the container sees them.
const MOUNTS: [(&str, &str); 4] = [
    ("_github_home", "/github/home"),
    ("_github_workflow", "/github/workflow"),
    ("_runner_file_commands", "/github/file_commands"),
    ("", "/github/runner_temp"),
];

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run scripts/container-test.sh"))
}

fn engine() -> Command {
    let line = setting("CONTAINER_ENGINE");
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().expect("an engine is named"));
    command.args(words).stdin(Stdio::null());
    command
}

fn pull_request() -> Fake {
    Fake::with_pr([("mean.py", "def mean(xs):\n    pass\n")], [("mean.py", "def mean(xs):\n    return sum(xs) / 0\n")])
}

/// A job whose folders are laid out as on a runner, in a workspace that root does not own.
struct Runner {
    job: Job,
    temp: PathBuf,
}

impl Runner {
    fn new(job: Job) -> Self {
        let (mut job, id) = (job.checkout(), rustix::process::geteuid());
        let temp = PathBuf::from(&job.vars["RUNNER_TEMP"]);
        MOUNTS.iter().for_each(|(folder, _)| fs::create_dir_all(temp.join(folder)).expect("a new folder"));
        let event = temp.join("_github_workflow/event.json");
        fs::rename(&job.vars["GITHUB_EVENT_PATH"], &event).expect("the event moves");
        job.vars.insert("GITHUB_EVENT_PATH".into(), event.display().to_string());
        job.vars.insert("HOME".into(), temp.join("_github_home").display().to_string());
        if id.is_root() {
            chown(job.workspace(), Some(RUNNER.0), Some(RUNNER.1)).expect("root may give a folder away");
        }
        Self { job, temp }
    }

    /// A step's variables, with the host's paths. The inputs that it leaves out arrive empty.
    fn env(&self, phase: &str, inputs: Inputs) -> Env {
        let mut env = self.job.env(phase, inputs);
        let action: serde_json::Value = serde_yaml::from_str(include_str!("../../action.yml")).expect("YAML");
        for name in action["inputs"].as_object().expect("the action has inputs").keys() {
            env.entry(format!("INPUT_{}", name.to_uppercase())).or_default();
        }
        for name in ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"] {
            let file = self.temp.join(format!("_runner_file_commands/{phase}-{name}"));
            fs::write(&file, "").expect("a new file");
            env.insert(name.into(), file.display().to_string());
        }
        env
    }

    /// Like the runner, it names no user and no init, and translates a value that starts with a mounted path.
    /// Unlike the runner, it shares the host's network to reach the fake, and does not mount Docker's socket.
    fn container(&self, name: &str, env: &Env) -> Command {
        let mounts = MOUNTS.map(|(folder, inside)| (self.temp.join(folder), inside));
        let mounts = [&mounts[..], &[(self.job.workspace(), "/github/workspace")]].concat();
        let mut command = engine();
        command.args(["run", "--rm", "--pull", "never", "--network", "host", "--workdir", "/github/workspace"]);
        command.args(["--name", name]).args(setting("CONTAINER_FLAGS").split_whitespace());
        for (host, inside) in &mounts {
            command.args(["--volume", &format!("{}:{inside}", host.display())]);
        }
        for (name, value) in env {
            let translated = mounts.iter().find_map(|(host, inside)| {
                let path = Path::new(inside).join(Path::new(value).strip_prefix(host).ok()?);
                Some(path.components().as_path().display().to_string())
            });
            command.args(["--env", &format!("{name}={}", translated.as_ref().unwrap_or(value))]);
        }
        command.arg(setting("CONTAINER_IMAGE"));
        command
    }

    fn step(&self, phase: &str, inputs: Inputs) -> Step {
        let (env, started) = (self.env(phase, inputs), Instant::now());
        let output = self.container(&unique(phase), &env).output().expect("the engine starts");
        println!("{phase} took {} ms, with the container's start and removal", started.elapsed().as_millis());
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into();
        Step::read(&env, output.status.code().unwrap_or(-1), log).ok()
    }
}

fn unique(name: &str) -> String {
    format!("review-action-test-{}-{name}", std::process::id())
}

#[test]
#[ignore = "needs the image: run scripts/container-test.sh"]
fn the_image_posts_a_review_and_leaves_its_files_to_the_workspaces_owner() {
    let fake = pull_request();
    let runner = Runner::new(fake.job());
    let prepare = runner.step("prepare", &[]);
    assert!(prepare.output("prompt").contains("return sum(xs) / 0"), "{prepare:?}");
    assert_eq!(runner.job.read(prepare.output("prompt_file")), prepare.output("prompt"));

    let answer = runner.job.answer_file(json!({"findings": [{
        "file": "mean.py", "line": 2, "severity": "blocking", "evidence": "return sum(xs) / 0",
        "title": "Division by zero", "body": "Every call raises.",
    }]}));
    let post = runner.step("post", &[("answer_file", &answer)]);
    assert_eq!(post.output("result"), "findings");
    assert!(post.summary.contains("Division by zero"), "{post:?}");
    let states: Vec<_> = fake.world().our_reviews().iter().map(|review| review.state).collect();
    assert_eq!(states, [ReviewState::Commented]);
    let anchor = fake.world().our_thread("Division by zero").anchor;
    assert_eq!((anchor.path.as_str(), anchor.line), ("mean.py", 2));

    let owner = |path: &Path| fs::symlink_metadata(path).map(|found| (found.uid(), found.gid())).unwrap();
    let written = ignore::WalkBuilder::new(runner.job.path(".review-action")).standard_filters(false).build();
    let written: Vec<_> = written.map(|entry| entry.unwrap().into_path()).collect();
    assert!(written.contains(&runner.job.path(post.output("findings_file"))));
    for path in written {
        assert_eq!(owner(&path), owner(&runner.job.workspace()), "{}", path.display());
    }
}

#[test]
#[ignore = "needs the image: run scripts/container-test.sh"]
fn as_process_one_it_stops_on_a_signal_during_the_debounce() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let fake = pull_request();
        let runner = Runner::new(fake.job_for(Event::PullRequest("synchronize")));
        let (name, env) = (unique(signal), runner.env("prepare", &[("debounce_seconds", "60")]));
        let mut client = runner.container(&name, &env).stdout(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(client.stdout.take().unwrap()).lines();
        assert!(log.any(|line| line.unwrap().starts_with("Waiting")), "prepare did not wait");
        assert!(engine().args(["kill", "--signal", signal, &name]).output().unwrap().status.success());
        // A process that ignored the signal would sit the debounce out, ask GitHub, and exit with 0.
        assert_eq!(client.wait().unwrap().code(), Some(code), "after SIG{signal}");
        assert!(fake.world().traffic.requests.is_empty());
    }
}
