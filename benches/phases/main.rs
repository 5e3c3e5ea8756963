//! Times every phase and `local` of the release binary against the fake GitHub, and prints a Markdown table.

mod action;
mod content;
mod local;
mod measure;
#[path = "../../tests/support/mod.rs"]
mod support;
mod workload;

use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use content::Writer;
use measure::Cost;
use workload::{Size, Workload};

const LATENCY: Duration = Duration::from_millis(100);

/// Each figure is a median. Round trips are the longest chain of requests in turn, at 100 ms of latency.
/// Wall time includes the fake's own work. CPU time and memory do not.
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Args {
    /// Only the runs with one of these in their name, such as `huge`, `local` or `small/action`
    filter: Vec<String>,
    /// How often each is run
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// How many times the usual number of files, lines, threads and findings
    #[arg(long, default_value_t = 10)]
    scale: usize,
    /// `cargo bench` passes this, and `cargo test --all-targets` does not
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    if let [_, first, report, args @ ..] = &std::env::args_os().collect::<Vec<_>>()[..]
        && first == measure::GO_BETWEEN
    {
        return measure::go_between(report.as_ref(), args);
    }
    let args = Args::parse();
    if !args.bench {
        return Ok(());
    }
    println!("| Input | Phase | Wall, ms | At 100 ms latency | Round trips | Requests | CPU, ms | Peak memory, MB |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for (name, size, has_local) in workload::sizes(args.scale) {
        bench(&args, &name, size, has_local).context(name)?;
    }
    Ok(())
}

fn bench(args: &Args, name: &str, size: Size, has_local: bool) -> Result<()> {
    let wanted = |kind| args.filter.is_empty() || args.filter.iter().any(|it| format!("{name}/{kind}").contains(it));
    let (action, local) = (wanted("action"), has_local && wanted("local"));
    if !action && !local {
        return Ok(());
    }
    let work = Workload::new(size, &mut Writer::new())?;
    if action {
        let runs = |latency| (0..args.runs).map(|_| action::run(&work, latency)).collect::<Result<Vec<_>>>();
        let (near, far) = (runs(Duration::ZERO)?, runs(LATENCY)?);
        for (at, (phase, _)) in near[0].iter().enumerate() {
            let [near, far] = [&near, &far].map(|runs| runs.iter().map(|run| run[at].1).collect::<Vec<_>>());
            row(name, phase, &near, &far);
        }
    }
    if local {
        row(name, "local", &local::run(&work, args.runs.into())?, &[]);
    }
    Ok(())
}

fn median(costs: &[Cost], figure: fn(&Cost) -> f64) -> f64 {
    let mut figures: Vec<_> = costs.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// `near` are the runs without latency, and `far` those with it.
fn row(name: &str, phase: &str, near: &[Cost], far: &[Cost]) {
    let (wall, requests) = (median(near, |it| it.wall_ms), median(near, |it| it.requests as f64));
    let network = if requests > 0.0 {
        format!("{:.0} | {}", median(far, |it| it.wall_ms), median(far, |it| it.round_trips as f64))
    } else {
        "- | 0".to_owned()
    };
    // Replies that arrive together take more memory than those that arrive in turn.
    let peak = [near, far].into_iter().filter(|runs| !runs.is_empty()).map(|runs| median(runs, |it| it.peak_mb));
    let (cpu, peak) = (median(near, |it| it.cpu_ms), peak.fold(0.0, f64::max));
    println!("| {name} | {phase} | {wall:.0} | {network} | {requests} | {cpu:.0} | {peak:.1} |");
}
