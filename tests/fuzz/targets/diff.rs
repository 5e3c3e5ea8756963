//! The input is an old text, a new text and a quote, divided by form feeds. It is also tried as a patch.
#![no_main]

use review_action::diff::anchor::{Place, Span};
use review_action::diff::sources::{Key, Source, Sources};
use review_action::diff::{Content, Diff, FileDiff, Mark, Patch, Status};
use review_action::finding::{Confidence, Finding, Severity, Side};
use review_action::review::ground::Ground;
use review_action::text::squash;

const PATH: &str = "file";

fn lines(text: &str) -> Vec<&str> {
    text.split_terminator('\n').map(|line| line.strip_suffix('\r').unwrap_or(line)).collect()
}

/// The old lines with the patch applied. Each row must bear its true numbers.
fn apply<'a>(patch: &'a Patch, old: &[&'a str]) -> Vec<&'a str> {
    let (mut new, mut done) = (Vec::new(), 0);
    for row in patch.rows() {
        new.extend(&old[done..row.old as usize - 1]);
        done = row.old as usize - 1;
        assert_eq!(row.new as usize, new.len() + 1);
        if row.mark != Mark::Added {
            assert_eq!(old[done], row.text);
            done += 1;
        }
        new.extend((row.mark != Mark::Removed).then_some(row.text));
    }
    [&new, &old[done..]].concat()
}

fn diff_of(patch: &Patch) -> Diff {
    let count = |mark| patch.rows().filter(|row| row.mark == mark).count();
    let (additions, deletions, content) = (count(Mark::Added), count(Mark::Removed), Content::Patch(patch.clone()));
    let file = FileDiff {
        path: PATH.into(),
        previous: None,
        status: Status::Modified,
        additions,
        deletions,
        blob: None,
        content,
    };
    Diff::new(vec![file], 0)
}

fn quoting(quote: &str, side: Side, line: u32) -> Finding {
    Finding {
        file: PATH.into(),
        line: Some(line),
        start_line: None,
        side,
        severity: Severity::Blocking,
        confidence: Confidence::High,
        title: "Title".into(),
        body: "Body".into(),
        rule: None,
        evidence: Some(quote.into()),
        suggestion: Some("replacement".into()),
        same_as: None,
    }
}

fn side_of(mark: Mark) -> Side {
    if mark == Mark::Removed { Side::Left } else { Side::Right }
}

fn compare(old: &str, new: &str, quote: &str) {
    let patch = Patch::parse(Patch::between(old, new).as_str().into()).expect("our own patch parses");
    assert_eq!(apply(&patch, &lines(old)), lines(new));
    assert_eq!(patch.rows().next().is_none(), old == new);

    let (diff, mut sources) = (diff_of(&patch), Sources::default());
    sources.extend([(Key::new("head", PATH), Source::new(new.into()))]);
    let ground = Ground::new("head", &diff, &sources);

    // A true quote of a line is found on that line.
    for row in patch.rows().filter(|row| !squash(row.text).is_empty()).take(8) {
        let found = ground.finding(&quoting(row.text, side_of(row.mark), row.line())).expect("a true quote is found");
        let (place, wanted) = (&found.anchor.place, Span::line(row.line()));
        assert!(
            place.side == side_of(row.mark) && place.span.is_some_and(|span| span.holds(wanted)),
            "{row:?} {place}"
        );
    }

    // Whatever is quoted, the place holds the code that we show, and GitHub would take the comment.
    let Some(found) = ground.finding(&quoting(quote, Side::Right, quote.len() as u32 % 16)) else { return };
    let Place { side, span: Some(Span(first, last)), .. } = found.anchor.place else { return };
    let there = lines(if side == Side::Left { old } else { new })[first as usize - 1..last as usize].concat();
    assert!(side == Side::Left || squash(&there) == squash(&found.code), "{there:?} {found:?}");
    if let Some(Span(first, last)) = found.inline {
        let hunk_of = |line| {
            let mut hunk = 0;
            let mut rows = patch.rows().inspect(|row| hunk += usize::from(row.heading.is_some()));
            assert!(rows.any(|row| side_of(row.mark) == side && row.line() == line), "{found:?} is outside the diff");
            hunk
        };
        assert!(first <= last && hunk_of(first) == hunk_of(last), "{found:?}");
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut fields = text.splitn(3, '\x0c');
    let [old, new, quote] = [(); 3].map(|()| fields.next().unwrap_or_default());
    compare(old, new, quote);

    if let Ok(patch) = Patch::parse(old.into()) {
        let listed = old.split('\n').filter(|line| line.starts_with([' ', '+', '-'])).count();
        assert_eq!(patch.rows().count(), listed);
        assert!(patch.rows().next().is_none_or(|row| row.heading.is_some()));
        let (diff, sources) = (diff_of(&patch), Sources::default());
        Ground::new("head", &diff, &sources).finding(&quoting(new, Side::Right, 1));
    }
});
