//! A ledger survives any text in it and around it, and any line can be tried as a marker.
#![no_main]

use review_action::diff::anchor::{Anchor, Place, Span};
use review_action::finding::{Severity, Side};
use review_action::review::lifecycle::State;
use review_action::review::marker::{Kind, Ledger, MAX_LEDGER_BYTES, Marker, Record, with_ledger, write, write_ledger};

const NAME: &str = "review";

fn record(text: &str) -> Record {
    let place = Place::lines(text, Side::Left, Span::line(text.len() as u32));
    Record {
        id: text.into(),
        severity: Severity::Blocking,
        anchor: Anchor { commit: text.into(), place, hash: Some(text.into()) },
        rule: None,
        state: State::Open,
        waived: false,
        closing: false,
        echo: None,
        title: text.into(),
    }
}

/// Writes the ledger into a body, and reads it back.
fn survives(ledger: &Ledger, body: &str) {
    let line = write_ledger(NAME, ledger);
    assert!(line.len() <= MAX_LEDGER_BYTES && line.matches("--").count() == 2 && !line.contains('\n'));
    let body = with_ledger(body, &line);
    assert_eq!(with_ledger(&body, &line), body);
    let marker = Marker::ledger(&body).expect("the ledger closes the body");
    assert!(marker.is(NAME, Kind::Ledger));
    let read: Ledger = marker.read().expect("the ledger is readable");
    assert_eq!(
        (&read.run, &read.head, read.cycle, read.clean),
        (&ledger.run, &ledger.head, ledger.cycle, ledger.clean)
    );
    assert_eq!(read.findings.len(), ledger.findings.len());
    assert!(ledger.findings.iter().all(|record| read.findings.contains(record)));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for marker in text.lines().filter_map(Marker::parse) {
        assert!(!(marker.is_newer() && marker.read::<serde_json::Value>().is_some()));
    }
    // The fuzzer cannot guess compressed data, so JSON is packed for it.
    let packed = serde_json::from_str::<serde_json::Value>(text).map(|json| write(NAME, Kind::Ledger, &json));
    let forged = Marker::ledger(packed.as_deref().unwrap_or(text)).and_then(|marker| marker.read());
    let made = || Ledger { run: text.into(), findings: vec![record(text)], ..Ledger::default() };
    survives(&forged.unwrap_or_else(made), text);
});
