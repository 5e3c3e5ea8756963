//! One two-pass review across jobs, so that it has every phase.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::content::{Source, Writer};
use crate::measure::{self, Cost};
use crate::support::{AUTHOR, Change, Fake, Fault, Inputs, Job, Step};
use crate::workload::Workload;

/// The most inline comments of one review.
const INLINE: usize = 50;

/// The cost of each phase. For `load` and `collect` it is that of the first shard, which has the findings.
pub fn run(work: &Workload, latency: Duration) -> Result<Vec<(&'static str, Cost)>> {
    let fake = stage(work);
    let before = fake.world().our_threads().len();
    fake.world().traffic.latency = latency;
    let (arrived, arrivals) = mpsc::channel();
    fake.world().inject(Fault::hook(move |_| arrived.send(Instant::now()).unwrap_or_default()));
    let (job, mut costs) = (fake.job(), Vec::new());
    let mut step = |phase: &'static str, inputs: Inputs| {
        let env = job.env(phase, inputs);
        let (cost, log) = measure::run(&job.workspace(), &[], &env)?;
        let times: Vec<_> = arrivals.try_iter().collect();
        if costs.iter().all(|(measured, _)| *measured != phase) {
            costs.push((phase, Cost { requests: times.len(), round_trips: longest_chain(times, latency), ..cost }));
        }
        anyhow::Ok(Step::read(&env, cost.code, log).ok())
    };

    let prepare = step("prepare", &[("passes", "2")])?;
    for shard in serde_json::from_str::<Vec<usize>>(prepare.output("shards"))? {
        let (findings, bytes) = if shard == 1 { (&work.findings[..], work.size.execution_log) } else { (&[][..], 0) };
        let shard = shard.to_string();
        let load = step("load", &[("shard", &shard)])?;
        let log = execution_log(&job, load.output("prompt"), work, findings, bytes)?;
        step("collect", &[("shard", &shard), ("answer_file", &log)])?;
    }
    let gate = step("gate", &[])?;
    let candidates: Value = serde_json::from_str(&job.read(gate.output("candidates_file")))?;
    let keep = |found: &Value| json!({"id": found["id"], "keep": true, "severity": "blocking", "reason": "It holds."});
    let verdicts: Vec<_> = candidates["findings"].as_array().into_iter().flatten().map(keep).collect();
    let post = step("post", &[("answer_file", &job.answer_file(json!({"verdicts": verdicts})))])?;

    // A run that gave up early would look fast.
    ensure!(post.output("result") == "findings", "the review is not whole: {}", post.log);
    // Among many threads, a few findings land beside one that says the same.
    let usage: Value = serde_json::from_str(&job.read(post.output("usage_file")))?;
    let new = usage["findings"]["posted"].as_u64().unwrap_or_default() as usize;
    ensure!(new * 2 > work.findings.len(), "only {new} findings were new");
    let posted = fake.world().our_threads().len() - before;
    ensure!(posted == new.min(INLINE), "{posted} of {new} findings were posted inline");
    Ok(costs)
}

/// The most requests in a row that each came after the reply to the one before.
fn longest_chain(mut arrivals: Vec<Instant>, latency: Duration) -> usize {
    arrivals.dedup_by(|next, last| *next < *last + latency);
    arrivals.len()
}

/// The pull request as the measured run finds it. Our own threads come from real reviews of an earlier head.
fn stage(work: &Workload) -> Fake {
    let (mut writer, [base, earlier, head]) = (Writer::new(), versions(work));
    let fake = if work.discussed.is_empty() {
        Fake::with_pr(base, head)
    } else {
        let fake = Fake::with_pr(base, earlier);
        let (ours, others) = work.discussed.split_at(work.discussed.len() / 3);
        for spots in ours.chunks(INLINE) {
            let findings = spots.iter().map(|at| writer.finding(&at.path, Source::earlier_line(at.line), &at.code));
            fake.job().review_with(&[("force", "true")], json!({"findings": findings.collect::<Value>()})).post.ok();
        }
        let mut world = fake.world();
        for (at, who) in others.iter().zip(["maintainer", "linter[bot]"].iter().cycle()) {
            let (title, body) = writer.problem();
            let thread = world.comment_on(who, &at.path, Source::earlier_line(at.line), &format!("{title}\n\n{body}"));
            world.reply(AUTHOR, thread, &writer.fill("I think `V_N` covers that, since the N has no N yet."));
        }
        world.push(head);
        drop(world);
        fake
    };
    if let Some(log) = &work.ci_log {
        fake.world().check("test").conclude("failure").log(log.clone());
    }
    fake
}

fn versions(work: &Workload) -> [Change; 3] {
    [
        work.version(|it| &it.base).collect(),
        work.version(|it| &it.earlier).collect(),
        work.version(|it| &it.head).collect(),
    ]
}

/// A log in Claude's form. The model reads what the prompt lists, and then source files until there are `bytes`.
fn execution_log(job: &Job, prompt: &str, work: &Workload, findings: &[Value], bytes: usize) -> Result<String> {
    let path = job.answer_file("");
    let mut log = BufWriter::new(File::create(&path)?);
    write!(log, "[{}", json!({"type": "system", "subtype": "init", "cwd": job.workspace()}))?;

    let words = prompt.split(|c: char| c.is_whitespace() || "`(),:".contains(c));
    let listed = words.filter(|word| word.starts_with(".review-action/")).map(|word| word.trim_end_matches('.'));
    let listed: Vec<_> = listed.filter_map(|name| Some((name, fs::read_to_string(job.path(name)).ok()?))).collect();
    let sources = work.sources.iter().map(|source| (source.path.as_str(), &source.head)).cycle();
    let mut written = 0;
    for (call, (name, text)) in listed.iter().map(|(name, text)| (*name, text)).chain(sources).enumerate() {
        if call >= listed.len() && written >= bytes {
            break;
        }
        let entries = read_call(&format!("toolu_{call}"), &job.path(name).to_string_lossy(), text);
        written += entries.len();
        log.write_all(entries.as_bytes())?;
    }
    let answer = json!({"findings": findings, "threads": [], "unreviewed": []});
    write!(
        log,
        ",\n{}]",
        json!({"type": "result", "subtype": "success", "num_turns": 9, "structured_output": answer})
    )?;
    log.flush()?;
    Ok(path)
}

fn read_call(id: &str, path: &str, text: &str) -> String {
    let numbered: String = text.split('\n').zip(1..).map(|(line, number)| format!("{number}\t{line}\n")).collect();
    let lines = text.split('\n').count();
    let call = json!({"type": "tool_use", "id": id, "name": "Read", "input": {"file_path": path}});
    let result = json!({"type": "tool_result", "tool_use_id": id, "content": numbered});
    let file = json!({"filePath": path, "content": text, "startLine": 1, "numLines": lines, "totalLines": lines});
    format!(
        ",\n{:#},\n{:#}",
        json!({"type": "assistant", "message": {"role": "assistant", "content": [call]}}),
        json!({"type": "user", "message": {"content": [result]}, "tool_use_result": {"type": "text", "file": file}}),
    )
}
