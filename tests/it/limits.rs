//! Input past each limit of `docs/limits.md`, with the binary's memory and processor time capped.
//!
//! The inputs are large, so these run only with `cargo test limits -- --ignored`.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::scene::{answer, division, ends, finding, shows, small_pr};
use crate::support::{Change, Fake, Fault, Job, Log};

const MIB: usize = 1 << 20;

/// A job whose steps get this many MiB of address space, and a minute of the processor.
fn capped(fake: &Fake, mebibytes: usize) -> Job {
    let (job, binary) = (fake.job(), env!("CARGO_BIN_EXE_review-action"));
    job.write("capped", format!("#!/bin/sh\nulimit -v {} && ulimit -t 60 && exec '{binary}'\n", mebibytes * 1024));
    let script = job.path("capped");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).expect("a mode");
    job.binary(script)
}

/// Makes a file this long without taking room on the disk.
fn stretch(path: impl AsRef<std::path::Path>, mebibytes: usize) {
    File::options()
        .write(true)
        .open(path)
        .expect("a longer file")
        .set_len((mebibytes * MIB) as u64)
        .expect("a longer file");
}

#[test]
#[ignore = "large inputs"]
fn answers_logs_and_state() {
    let fake = small_pr();
    let job = capped(&fake, 256);
    job.step("prepare", &[]).ok();
    let endless = job.answer_file("{\"type\":\"system\",\"subtype\":\"init\"}\n{\"type\":\"user\",\"text\":\"");
    stretch(&endless, 2000);
    let files = [
        (job.answer_file(answer([json!({"title": "x".repeat(40 * MIB)})])), "larger than 4 MiB"),
        (job.answer_file(answer(vec![json!({"title": "x"}); 1001])), "more than 1000 findings"),
        (job.answer_file(json!({"findings": [], "more": vec![0; 200_000]})), "100000 JSON values"),
        (job.answer_file(format!("{{\"findings\":{}", "[".repeat(MIB))), "no usable answer"),
        (endless, "larger than 512 MiB"),
    ];
    for (file, why) in files {
        let post = job.step("post", &[("answer_file", &file)]);
        ends(&post, "failed", 1);
        shows(&post.log, &[why]);
    }
    stretch(job.path(".review-action/state.json"), 300);
    shows(&job.answer("post", division()).log, &["state.json is not a file that review-action wrote"]);
    stretch(&job.vars["GITHUB_EVENT_PATH"], 2000);
    shows(&job.step("prepare", &[]).log, &["payload is larger than 32 MiB"]);
}

#[test]
#[ignore = "large inputs"]
fn the_most_findings_that_an_answer_may_have() {
    let fake = Fake::with_pr([("base", "")], (0..1000).map(|n| (format!("f{n}.py"), "go()\n")).collect::<Change>());
    let one = |n| finding(&format!("f{n}.py"), 1, "go()", &format!("Problem {n} {}", "word ".repeat(40)));
    ends(&capped(&fake, 256).review(answer((0..1000).map(one))).post, "findings", 0);
    assert_eq!(fake.world().times_visible("Details of"), 1000);
}

#[test]
#[ignore = "large inputs"]
fn settings() {
    let aliases: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let texts = [
        format!("instructions: {}", "x".repeat(MIB)),
        format!("instructions: {}", "x".repeat(9 * MIB)),
        format!("a0: &a0 [x]\n{aliases}"),
        format!("ignore: {}", "[".repeat(100_000)),
        format!("ignore: [{}]", "a,".repeat(1001)),
    ];
    for text in texts {
        let fake = Fake::with_pr([(".github/review.yml", text)], [("a.py", "x = 1\n")]);
        let prepare = capped(&fake, 256).step("prepare", &[]);
        assert_eq!(prepare.code, 1);
        shows(&prepare.log, &["settings are not valid"]);
        println!("{}", prepare.log);
    }
}

#[test]
#[ignore = "large inputs"]
fn replies_and_pages() {
    let fake = small_pr();
    fake.world().inject(Fault::html(200, &" ".repeat(300 * MIB)).on("GET", "/files").times(1));
    let post = capped(&fake, 256).review(division()).post;
    ends(&post, "failed", 0);
    shows(&post.log, &["a reply from GitHub is past the limit"]);

    (0..1001).for_each(|n| _ = fake.world().check(&format!("job {n}")));
    fake.world().check("job 0").conclude("failure").log(Log::new("").padded(600 * MIB));
    fake.world().check("job 1").conclude("failure").log(Log::raw(vec![b'x'; 200 * MIB]));
    let prepare = capped(&fake, 256).step("prepare", &[]).ok();
    shows(prepare.output("prompt"), &["1,000 checks is past the limit", "bytes of this log were read"]);

    let fake = small_pr();
    fake.job().review_with(&[("mode", "verdict")], division());
    let block = fake.world().our_reviews()[0].id;
    fake.world().dismiss("maintainer", block, "Not now.");
    fake.world().pr.labels = (0..2000).map(|n| n.to_string()).collect();
    shows(&capped(&fake, 256).review_with(&[("mode", "verdict")], division()).post.log, &["2,000 events is past"]);
}

#[test]
#[ignore = "large inputs"]
fn history() {
    let fake = small_pr();
    (0..5001).for_each(|_| _ = fake.world().comment("someone", "A remark."));
    let prepare = capped(&fake, 256).step("prepare", &[]);
    assert_eq!(prepare.code, 1);
    shows(&prepare.log, &["over 5,000 threads, reviews or comments"]);
}

#[test]
#[ignore = "large inputs"]
fn diffs_and_blobs() {
    let text = |n: usize, kilobytes| format!("{n:04}{}\n", "\"".repeat(995)).repeat(kilobytes);
    // Too large a file. Then patches left out, whose texts outgrow first one reply and then the total.
    for (count, kilobytes) in [(1, 9000), (100, 501)] {
        let files = (0..count).map(|n| (format!("f{n:03}.txt"), text(n, kilobytes)));
        let fake = Fake::with_pr([("base", "")], files.chain([("z.py".into(), "x = 1\n".into())]).collect::<Change>());
        let run = capped(&fake, 1024).review(answer([]));
        assert_eq!(run.prepare.code, 0, "{}", run.prepare.log);
        ends(&run.post, "partial", 0);
        shows(&fake.world().our_reviews()[0].body, &[&format!("f{:03}.txt", count - 1)]);
    }
    // Patches that outgrow their total, and the blobs' after that.
    let files = (0..700).map(|n| (format!("f{n:03}.txt"), text(n, 100).replace('"', "x")));
    let fake = Fake::with_pr([("base", "")], files.collect::<Change>());
    let run = capped(&fake, 1024).review(answer([]));
    assert_eq!(run.prepare.code, 0, "{}", run.prepare.log);
    ends(&run.post, "partial", 0);
}
