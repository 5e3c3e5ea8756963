//! The sizes that are measured, and a pull request of each.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::content::{Source, Writer};
use crate::support::Log;

const MB: usize = 1_000_000;

/// How much of each input a run gets.
#[derive(Clone, Copy)]
pub struct Size {
    pub files: usize,
    /// New lines in each file. A tenth as many are rewritten.
    pub lines: usize,
    /// With any, this is a second review. A third each are ours, another bot's and people's.
    pub threads: usize,
    pub findings: usize,
    pub ci_log: usize,
    /// The model reads on until its execution log has this many bytes.
    pub execution_log: usize,
}

/// Each size by name, and whether `local` runs on it too. From `usual`, one input at a time grows by `scale`.
pub fn sizes(scale: usize) -> Vec<(String, Size, bool)> {
    let small = Size { files: 6, lines: 20, threads: 0, findings: 3, ci_log: 0, execution_log: 0 };
    let usual = Size { files: 30, lines: 50, threads: 30, findings: 20, ci_log: MB / 10, ..small };
    vec![
        ("small".into(), small, true),
        ("medium".into(), Size { files: 120, findings: 20, ..small }, true),
        ("huge".into(), Size { files: 2900, findings: 50, ..small }, true),
        ("1000-lines".into(), Size { files: 20, lines: 50, findings: 10, ..small }, true),
        ("usual".into(), usual, true),
        (format!("files-x{scale}"), Size { files: usual.files * scale, ..usual }, true),
        (format!("lines-x{scale}"), Size { lines: usual.lines * scale, ..usual }, true),
        (format!("threads-x{scale}"), Size { threads: usual.threads * scale, ..usual }, false),
        (format!("findings-x{scale}"), Size { findings: usual.findings * scale, ..usual }, true),
        ("ci-log-200MB".into(), Size { ci_log: 200 * MB, ..small }, false),
        ("execution-log-200MB".into(), Size { execution_log: 200 * MB, ..small }, false),
    ]
}

/// An added line.
pub struct Spot {
    pub path: String,
    pub line: usize,
    pub code: String,
}

/// The input of every run of one size.
pub struct Workload {
    pub size: Size,
    pub sources: Vec<Source>,
    /// Where the threads stand.
    pub discussed: Vec<Spot>,
    pub findings: Vec<Value>,
    pub ci_log: Option<Log>,
}

impl Workload {
    pub fn new(size: Size, writer: &mut Writer) -> Result<Self> {
        let sources: Vec<_> = (0..size.files).map(|number| writer.source(number, size.lines)).collect();
        let spots_of = |source: &Source| {
            let spot =
                |(line, code): &(usize, String)| Spot { path: source.path.clone(), line: *line, code: code.clone() };
            source.added.iter().map(spot).collect::<Vec<_>>()
        };
        let mut spots: Vec<_> = sources.iter().flat_map(spots_of).collect();
        ensure!(spots.len() >= size.findings + size.threads, "there are more comments than lines to put them on");
        fastrand::Rng::with_seed(1).shuffle(&mut spots);
        let findings = spots.drain(..size.findings).map(|at| writer.finding(&at.path, at.line, &at.code)).collect();
        spots.truncate(size.threads);
        let ci_log = (size.ci_log > 0).then(|| writer.ci_log(size.ci_log)).transpose()?.map(Log::raw);
        Ok(Self { size, sources, discussed: spots, findings, ci_log })
    }

    /// Every file's path, and one version of its text.
    pub fn version(&self, text: fn(&Source) -> &String) -> impl Iterator<Item = (&String, &String)> {
        self.sources.iter().map(move |source| (&source.path, text(source)))
    }
}
