//! The second pass's prompt: each candidate beside its code.

use super::assemble::{DiffForms, Layout};
use super::block::{Block, Zone};
use super::budget::Share;
use super::model_step::ModelStep;
use super::prose::{SHARED, fill};
use super::{Ask, CONTEXT_FOLDER, cut_folder, parts, sections};
use crate::answer::{Reply, Verdicts};
use crate::context::guidelines::Brief;
use crate::diff::anchor::Span;
use crate::diff::sources::Sources;
use crate::diff::{Diff, Mark};
use crate::finding::Side;
use crate::review::ground::Grounded;
use crate::review::sanitise::Sanitiser;
use crate::text::{clip, one_line};

pub const NAME: &str = "gate";
/// Lines shown on each side of a candidate's code.
const SURROUNDING_LINES: u32 = 8;
const LINE_BYTES: usize = 400;

/// All that the gate is told.
pub struct Docket<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub diff: &'a Diff,
    pub brief: &'a Brief,
    /// Each with the index of its finding in the first answer.
    pub candidates: &'a [(usize, &'a Grounded)],
    pub sources: &'a Sources,
    pub folder: &'a str,
    pub allowed_bots: &'a str,
    /// The prompt is printed in the job's log, and the first model may have repeated a secret.
    pub sanitiser: &'a Sanitiser,
}

/// The id by which the gate knows the finding with this index.
pub fn id(index: usize) -> String {
    format!("c{}", index + 1)
}

/// The code around a candidate, from the diff where it has it.
fn code(docket: &Docket, found: &Grounded) -> String {
    let place = &found.anchor.place;
    let Some(span) = place.span else { return String::new() };
    let near = |line: u32| span.distance(Span::line(line)) <= SURROUNDING_LINES;
    let numbered =
        |number: u32, mark: Mark, text: &str| format!("{number}{} {}\n", mark.symbol(), clip(text, LINE_BYTES));
    match docket.diff.file(&place.path).filter(|_| found.inline.is_some()) {
        Some(file) => {
            let rows = file.rows().filter(|row| near(if place.side == Side::Left { row.old } else { row.new }));
            rows.map(|row| numbered(row.line(), row.mark, row.text)).collect()
        }
        None => {
            let text = docket.sources.get(&found.anchor.commit, &place.path).text().map_or("", |text| &text.raw);
            text.lines()
                .zip(1..)
                .filter(|(_, line)| near(*line))
                .map(|(text, line)| numbered(line, Mark::Context, text))
                .collect()
        }
    }
}

pub fn ask(docket: &Docket) -> Ask {
    let entry = |&(index, found): &(usize, &Grounded)| {
        let (finding, place) = (&found.finding, parts::path(&found.anchor.place.to_string()));
        let rule = finding.rule.as_deref().map(|rule| format!(", rule {}", one_line(rule))).unwrap_or_default();
        let text = sections::quoted(&docket.sanitiser.redact(&format!("{}\n{}", finding.title, finding.body)));
        let severity = finding.severity.label().to_lowercase();
        (
            -(finding.severity as i64),
            format!("### Candidate {}: {severity}{rule}, at {place}\n{text}{}", id(index), code(docket, found)),
        )
    };
    let candidates = Block::new("Candidates", "candidates.md", Zone::Context, Share::Threads(1))
        .with(docket.candidates.iter().map(entry));
    let blocks = |_| {
        let mut blocks = Vec::from(sections::team(docket.brief, false));
        blocks.extend([sections::description(docket.title, docket.description), candidates.clone()]);
        blocks.push(
            Block::new("Earlier comments", "", Zone::Threads, Share::Rest(8))
                .or_says("Code has checked the candidates against them."),
        );
        blocks
    };
    let size: usize = docket.diff.files().iter().filter_map(|file| file.patch()).map(|patch| patch.size()).sum();
    let step = ModelStep::new(&Verdicts::schema(), false, docket.allowed_bots);
    let whole = (size <= step.budget())
        .then(|| docket.diff.files().iter().filter(|file| file.patch().is_some()).map(parts::render).collect());
    let layout = Layout {
        opening: &|_| fill(include_str!("prose/gate.md"), &SHARED),
        blocks: &blocks,
        diff: DiffForms {
            whole,
            pointer: format!(
                "Not here: it is too large. Search the part-*.diff files in {}/{CONTEXT_FOLDER}\n",
                docket.folder
            ),
        },
        closing: include_str!("prose/gate-closing.md"),
        folder: &cut_folder(docket.folder, NAME),
        budget: step.budget(),
        paths: &docket.diff.paths(),
    };
    Ask::new(layout.assemble(), step.clone(), docket.folder, NAME)
}
