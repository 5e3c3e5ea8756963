//! A log's excerpt is small and clean, keeps the first error, and does not depend on how the log arrives.
#![no_main]

use review_action::context::excerpt::Excerpt;

fn excerpt(log: &[u8], chunk: usize) -> String {
    let mut excerpt = Excerpt::default();
    log.chunks(chunk).for_each(|chunk| excerpt.push(chunk));
    excerpt.finish()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [chunk, copies, text @ ..] = data else { return };
    // Copies let a short input fill every share of the excerpt.
    let filler = text.repeat(if *copies == u8::MAX { 20_000 / (text.len() + 1) + 1 } else { 1 });
    let log = [&filler[..], b"\n##[error]exit code 1\n", &filler].concat();

    let whole = excerpt(&log, usize::MAX);
    assert_eq!(excerpt(&log, usize::from(*chunk) + 1), whole);
    assert!(whole.len() <= 12 * 1024);
    assert!(!whole.contains(|c: char| c == '\u{feff}' || (c.is_control() && !"\n\t".contains(c))), "{whole:?}");
    assert!(whole.lines().any(|line| line.starts_with("##[error]")), "{whole:?}");
    assert!(whole.lines().all(|line| !line.trim().is_empty() && line.len() < 512), "{whole:?}");
});
