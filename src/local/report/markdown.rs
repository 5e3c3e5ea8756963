//! The report as Markdown, with each finding as it would be posted.

use super::Report;
use crate::review::comment::Voice;
use crate::review::entry::record_of;
use crate::review::sanitise::Sanitiser;

pub fn render(report: &Report, sanitiser: &Sanitiser) -> String {
    let voice = Voice { name: String::new(), sanitiser: sanitiser.clone(), files: None };
    let mut paragraphs = vec![format!("## Review of {}", voice.title(&report.name)), format!("{}.", report.summary())];
    paragraphs.extend(report.gaps(|text| voice.path(text)).iter().map(|gap| format!("> [!WARNING]\n> {gap}")));
    for shown in &report.shown {
        let note = voice.note(&record_of(&shown.found, ""), &shown.found).join("\n\n");
        // The first line is a marker, which means nothing outside our own comments.
        paragraphs.extend(note.split_once('\n').map(|(_, text)| text.trim_end().to_owned()));
    }
    paragraphs.extend(report.omissions().iter().map(|omission| format!("{omission}.")));
    paragraphs.join("\n\n") + "\n"
}
