//! Runs the real phases against a fake GitHub on loopback, and prints the review as it was posted.

#[path = "../common/mod.rs"]
mod common;

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::Style;
use anyhow::Result;
use clap::Parser;
use common::case::Case;
use common::posted;
use common::support::{Fake, Job, Step, World, visible};
use review_action::text::{count, printable};

const SAMPLE: &str = "examples/demo/sample";
const BOLD: Style = Style::new().bold();
/// GitHub shows this many lines above the last one of a comment.
const LINES_ABOVE: usize = 3;

/// Reviews a pull request on a fake GitHub, with no token and no key. Without arguments, a sample.
#[derive(Parser)]
#[command(name = "demo")]
struct Args {
    /// A git repository to take the pull request from
    #[arg(requires = "range")]
    repository: Option<PathBuf>,
    /// Its commits, such as main..topic
    range: Option<String>,
    /// A model's answer to the prompt, as JSON or an execution log
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Stop after prepare, and leave the checkout and the prompt in this new folder
    #[arg(long, value_name = "DIR", conflicts_with = "answer")]
    out: Option<PathBuf>,
}

fn main() -> Result<ExitCode> {
    common::action_or(|| {
        let mut page = String::new();
        let code = demo(&Args::parse(), &mut page);
        // A reader that stops early, such as `head`, is no error.
        anstream::stdout().write_all(page.as_bytes()).ok();
        code
    })
}

fn demo(args: &Args, page: &mut String) -> Result<ExitCode> {
    let fake = match args.repository.as_ref().zip(args.range.as_ref()) {
        Some((repository, range)) => {
            let fake = Fake::start();
            fake.world().open_from_git(repository, range)?;
            fake
        }
        None => Case::load(&common::in_project(SAMPLE))?.serve()?,
    };
    page.push_str(&section("Pull request", &describe(&mut fake.world())));

    let job = common::job(&fake)?;
    let prepare = common::prepare(&job, &[])?;
    if !common::asks(&prepare) {
        page.push_str(&section("prepare", &format!("No model is needed: {}.", prepare.output("skip_reason"))));
        return Ok(ExitCode::SUCCESS);
    }
    let (bytes, depth) = (prepare.output("prompt").len(), prepare.output("depth"));
    let prepared = format!("A prompt of {bytes} bytes, for a {depth} review.\n{}", common::log(&prepare));
    page.push_str(&section("prepare", &prepared));

    let (answer, source) = match &args.answer {
        Some(file) => (file.clone(), format!("The answer in {}.", file.display())),
        None if args.repository.is_none() && args.out.is_none() => (
            common::in_project(SAMPLE).join("answer.json"),
            format!("No model runs here. {SAMPLE}/answer.json is a recorded, model-written answer to that prompt."),
        ),
        None => {
            page.push_str(&section("Your turn", &hand_over(args, &job, &prepare)?));
            return Ok(ExitCode::SUCCESS);
        }
    };
    let post = common::answer(&job, "post", &common::read(&answer)?)?;
    page.push_str(&section("The model step", &source));
    page.push_str(&section("post", &common::log(&post)));
    page.push_str(&review(&fake.world())?);
    Ok(if post.output("result") == "failed" { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// A heading and its text. A repository's own text cannot steer the terminal.
fn section(heading: &str, text: &str) -> String {
    let lines: String = text.trim_end().lines().map(|line| printable(line) + "\n").collect();
    format!("{BOLD}== {}{BOLD:#}\n{lines}\n", printable(heading))
}

fn describe(world: &mut World) -> String {
    let diff = world.diff();
    let (added, removed) = diff.iter().fold((0, 0), |sum, file| (sum.0 + file.additions, sum.1 + file.deletions));
    format!("{} ({}, +{added} -{removed})", world.pr.title, count(diff.len(), "file"))
}

/// Leaves the checkout for a model, and says how to go on.
fn hand_over(args: &Args, job: &Job, prepare: &Step) -> Result<String> {
    let folder = match &args.out {
        Some(folder) => folder.clone(),
        None => tempfile::Builder::new().prefix("review-action-demo-").tempdir()?.keep(),
    };
    common::require_empty(&folder)?;
    common::keep_workspace(job, &folder)?;
    let given = args.repository.iter().filter_map(|path| path.to_str()).chain(args.range.as_deref());
    let again = shlex::try_join(given.chain(["--answer", "FILE"]))?;
    Ok(format!(
        "Checkout: {}\nPrompt:   {}\n\n\
         Give the prompt to a model that works in the checkout, and save its answer. Then run:\n\n  \
         cargo run --example demo -- {again}",
        folder.display(),
        folder.join(prepare.output("prompt_file")).display(),
    ))
}

/// All that was posted, without the hidden markers. Each inline comment stands under its code.
fn review(world: &World) -> Result<String> {
    let mut page: String =
        posted::bodies(world).iter().map(|body| section("Posted on the pull request", visible(body).trim())).collect();
    for thread in world.our_threads() {
        let (anchor, mut text) = (&thread.anchor, String::new());
        let first = anchor.start_line.unwrap_or(anchor.line.saturating_sub(LINES_ABOVE));
        for (number, line) in (1..=anchor.line).zip(anchor.blob.text().lines()).filter(|(number, _)| *number >= first) {
            writeln!(text, "{number:>5} | {line}")?;
        }
        write!(text, "\n{}", visible(thread.body()).trim())?;
        page += &section(&format!("Inline comment on {}", posted::place_of(&thread)), &text);
    }
    Ok(page)
}
