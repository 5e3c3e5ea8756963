//! Has a model review the cases of `tests/evals/`, and scores what was posted. The README there is the manual.

mod bare;
#[path = "../common/mod.rs"]
mod common;
mod model;
mod score;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use common::case::Case;
use common::posted::{self, Remark};
use model::{Model, Question};
use review_action::text::{clip, count, one_line};
use score::Tally;

const CASES: &str = "tests/evals/cases";
const MAX_SHOWN_BYTES: usize = 200;

/// Has a model review labelled pull requests, and scores precision and recall by line.
#[derive(Parser)]
#[command(name = "evals")]
struct Args {
    #[command(flatten)]
    model: Model,
    /// 2 adds the gate
    #[arg(long, default_value = "1", value_parser = ["1", "2"])]
    passes: String,
    /// The baseline: a two-line request and a plain diff, without the product
    #[arg(long, conflicts_with = "passes")]
    bare: bool,
    /// Another folder of cases
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Only the cases with one of these in their name
    filter: Vec<String>,
}

/// How the review of one case ended.
enum Outcome {
    Reviewed(Vec<Remark>),
    /// It counts as a review that found nothing.
    Unusable(String),
    /// It cannot be scored.
    Unanswered(String),
}

fn main() -> Result<ExitCode> {
    common::action_or(|| run(&Args::parse()))
}

fn run(args: &Args) -> Result<ExitCode> {
    let mut cases = load(&args.cases.clone().unwrap_or_else(|| common::in_project(CASES)))?;
    cases.retain(|case| args.filter.is_empty() || args.filter.iter().any(|part| case.name().contains(part)));
    ensure!(!cases.is_empty(), "no case matches");
    args.model.write.as_deref().map(common::require_empty).transpose()?;

    let (mut total, mut unanswered) = (Tally::default(), 0);
    for case in &cases {
        match review(case, args).with_context(|| case.name())? {
            Outcome::Reviewed(remarks) => report(case, &remarks, &mut total),
            Outcome::Unusable(why) => {
                report(case, &[], &mut total);
                println!("  unusable answer: {}", one_line(&why));
            }
            Outcome::Unanswered(why) => {
                unanswered += 1;
                println!("{}: {why}", case.name());
            }
        }
    }
    if args.model.write.is_some() {
        println!("\nHave a model answer each prompt from within checkout/. Then score with --answers.");
        return Ok(ExitCode::SUCCESS);
    }
    if unanswered > 0 {
        println!("\nNo total: {unanswered} of {} still unanswered.", count(cases.len(), "case"));
        return Ok(ExitCode::FAILURE);
    }
    println!("\n{}: {total}", count(cases.len(), "case"));
    Ok(ExitCode::SUCCESS)
}

fn load(folder: &Path) -> Result<Vec<Case>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.sort();
    folders.iter().filter(|path| path.is_dir()).map(|path| Case::load(path)).collect()
}

fn review(case: &Case, args: &Args) -> Result<Outcome> {
    let fake = case.serve()?;
    let job = common::job(&fake)?;
    let ask = |prefix, prompt: &str| args.model.ask(&Question { case: &case.name(), prefix, prompt, job: &job });
    if args.bare {
        let prompt = bare::prompt(&mut fake.world());
        return Ok(ask("", &prompt)?.map_or_else(Outcome::Unanswered, |answer| {
            let unusable = || Outcome::Unusable("it holds no JSON of the requested form".into());
            bare::remarks(&String::from_utf8_lossy(&answer)).map_or_else(unusable, Outcome::Reviewed)
        }));
    }

    // Each phase takes the answer to the prompt of the phase before it.
    let phases = if args.passes == "2" { &[("", "gate"), ("gate-", "post")][..] } else { &[("", "post")] };
    let mut step = common::prepare(&job, &[("passes", &args.passes)])?;
    for (prefix, phase) in phases {
        step = match common::asks(&step).then(|| ask(prefix, step.output("prompt"))).transpose()? {
            Some(Ok(answer)) => common::answer(&job, phase, &answer)?,
            Some(Err(why)) => return Ok(Outcome::Unanswered(why)),
            None => job.step(phase, &[]),
        };
    }
    Ok(match step.output("result") {
        "failed" | "" => Outcome::Unusable(common::log(&step)),
        _ => Outcome::Reviewed(posted::remarks(&fake.world())),
    })
}

/// Prints a case's hits, misses and extras, and adds them up.
fn report(case: &Case, remarks: &[Remark], total: &mut Tally) {
    let holders = score::pair(&remarks.iter().map(|remark| &remark.place).collect::<Vec<_>>(), &case.defects);
    let hits = holders.iter().flatten().count();
    println!("{}: {hits} of {} found, {} extra", case.name(), case.defects.len(), remarks.len() - hits);
    for (at, remark) in remarks.iter().enumerate() {
        let label = if holders.contains(&Some(at)) { "hit  " } else { "extra" };
        println!("  {label} {}", clip(&one_line(&format!("{} {}", remark.place, remark.title)), MAX_SHOWN_BYTES));
    }
    for (defect, _) in case.defects.iter().zip(&holders).filter(|(_, holder)| holder.is_none()) {
        println!("  miss  ({}) {}", defect.severity.label(), defect.what);
    }
    total.hits += hits;
    total.findings += remarks.len();
    total.defects += case.defects.len();
}

#[cfg(test)]
mod tests {
    use review_action::finding::Side;

    use super::*;

    #[test]
    fn every_label_names_real_lines_and_stays_out_of_the_checkout() {
        let cases = load(&common::in_project(CASES)).unwrap();
        assert!(cases.len() >= 12);
        for case in cases {
            let fake = case.serve().unwrap();
            let world = fake.world();
            assert!(world.file("case.yml").is_none());
            for place in case.defects.iter().flat_map(|defect| &defect.places) {
                let commit = world.repo.at(if place.side == Side::Left { &world.pr.base } else { &world.pr.head });
                let length = commit.tree.get(place.file.as_str()).map_or(0, |blob| blob.text().lines().count());
                let (first, last) = place.lines;
                assert!(0 < first && first <= last && last as usize <= length, "{}: {place:?}", case.name());
            }
        }
    }
}
