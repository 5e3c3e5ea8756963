//! The first pass's prompt: for the whole pull request, and for each shard of a large one.

use std::collections::BTreeSet;

use super::assemble::{DiffForms, Layout, Usage};
use super::block::shown;
use super::budget::cost;
use super::model_step::ModelStep;
use super::prose::{SHARED, fill};
use super::{Ask, Assignment, CONTEXT_FOLDER, Dossier, Progress, cut_folder, parts, prompt_file, sections};
use crate::answer::{Answer, Reply};
use crate::context::depth::{BOUNDED_FILES, Depth};
use crate::context::{lanes, shards};
use crate::diff::FileDiff;
use crate::review::triage::NITS_STOP_AT;

/// The name of the prompt for the whole pull request.
pub const WHOLE: &str = "review";
/// A shard's diff of this size leaves room for its context.
const SHARD_BYTES: usize = 80_000;
/// No prompt holds a diff larger than this.
const INLINE_BYTES: usize = 131_072;

pub fn shard_name(number: usize) -> String {
    format!("shard-{number}")
}

pub struct Prompts {
    pub whole: (Ask, Assignment),
    /// Empty when one reviewer is enough.
    pub shards: Vec<(Ask, Assignment)>,
    /// The path and the text of each file that the prompts share.
    pub files: Vec<(String, String)>,
    /// One of those.
    pub since_file: String,
}

/// What one prompt covers.
struct Scope<'a> {
    name: String,
    files: Vec<(&'a FileDiff, &'a str)>,
    parts: Vec<parts::Part>,
    /// Its number, and how many there are.
    shard: Option<(usize, usize)>,
}

pub fn prompts(dossier: &Dossier, max_shards: usize) -> Prompts {
    let patched: Vec<&FileDiff> = dossier.diff.files().iter().filter(|file| file.patch().is_some()).collect();
    let texts: Vec<String> = patched.iter().map(|file| parts::render(file)).collect();
    let sizes: Vec<_> = patched.iter().zip(&texts).map(|(file, text)| (file.path.as_str(), cost(text))).collect();
    let groups = shards::cut(&sizes, SHARD_BYTES, max_shards);

    let context = format!("{}/{CONTEXT_FOLDER}", dossier.folder);
    let (mut scopes, mut files) = (Vec::new(), Vec::new());
    for (index, group) in groups.iter().enumerate() {
        let mine: Vec<_> = group.iter().map(|&at| (patched[at], texts[at].as_str())).collect();
        let (parts, bodies): (Vec<_>, Vec<_>) =
            parts::pack(mine.iter().copied(), &format!("{context}/part-"), files.len() + 1).into_iter().unzip();
        files.extend(parts.iter().map(|part| part.file.clone()).zip(bodies));
        scopes.push(Scope { name: shard_name(index + 1), files: mine, parts, shard: Some((index + 1, groups.len())) });
    }
    let whole = Scope {
        name: WHOLE.to_owned(),
        files: scopes.iter().flat_map(|scope| scope.files.iter().copied()).collect(),
        parts: scopes.iter().flat_map(|scope| scope.parts.iter().cloned()).collect(),
        shard: None,
    };
    let whole = ask(dossier, &whole);
    let sharded = scopes.len() > 1 && !whole.1.inline;

    let since_file = format!("{context}/since.diff");
    let since = dossier.progress.since().into_iter().flat_map(|since| sections::since_in_full(since, dossier.diff));
    let since = Some(since.map(|(_, text)| shown(&format!("{}\n", text.trim_end()))).collect::<String>());
    let since =
        since.filter(|text| !text.is_empty()).unwrap_or_else(|| sections::since(dossier, &|_| true, false).whole());
    files.push((since_file.clone(), since));
    Prompts {
        whole,
        shards: scopes.iter().filter(|_| sharded).map(|scope| ask(dossier, scope)).collect(),
        files,
        since_file,
    }
}

/// What is asked of this cycle, of this depth and of this shard.
fn circumstances(dossier: &Dossier, scope: &Scope) -> String {
    let later = !matches!(dossier.progress, Progress::First);
    let (number, total) = scope.shard.unwrap_or_default();
    let notes = [
        (later, include_str!("prose/later-cycle.md")),
        (later && dossier.cycle >= NITS_STOP_AT, "Report no nits: none is posted any more."),
        (dossier.depth == Depth::Bounded, include_str!("prose/bounded.md")),
        (scope.shard.is_some(), include_str!("prose/shard.md")),
    ];
    let text = notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| note.trim()).collect::<Vec<_>>().join("\n\n");
    let numbers = [("cycle", dossier.cycle as usize), ("files", BOUNDED_FILES), ("shard", number), ("shards", total)];
    let numbers = numbers.map(|(name, number)| (name, number.to_string()));
    fill(&text, &numbers.each_ref().map(|(name, number)| (*name, number.as_str())))
}

fn ask(dossier: &Dossier, scope: &Scope) -> (Ask, Assignment) {
    let (brief, files) = (dossier.brief, scope.files.iter().map(|(file, _)| *file).collect::<Vec<_>>());
    let guided = !(brief.guidelines.is_empty() && brief.rules.is_empty() && brief.instructions.trim().is_empty());
    let lanes: String = lanes::pick(&files, dossier.depth, guided)
        .iter()
        .map(|lane| format!("- **{}.** {}\n", lane.name, lane.brief))
        .collect();
    let step = ModelStep::new(&Answer::schema(), lanes::fans_out(&files, dossier.depth), dossier.allowed_bots);
    let (circumstances, own_file) = (circumstances(dossier, scope), prompt_file(dossier.folder, &scope.name));
    let opening = |inline| {
        let values = [
            (
                "aim",
                if dossier.gated { include_str!("prose/aim-recall.md") } else { include_str!("prose/aim-alone.md") },
            ),
            ("reading", if inline { "Read the whole diff below." } else { include_str!("prose/read-parts.md") }),
            ("fan_out", if step.fan_out { include_str!("prose/fan-out.md") } else { "" }),
            ("lanes", &lanes),
            ("circumstances", &circumstances),
            ("prompt_file", &own_file),
        ];
        // What is worth a comment is for the last pass to decide.
        let left_to_the_gate = [("worth", "")].into_iter().filter(|_| dossier.gated);
        fill(include_str!("prose/review.md"), &left_to_the_gate.chain(SHARED).chain(values).collect::<Vec<_>>())
    };

    let mine: BTreeSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    // What is about no file of any shard goes to the first.
    let concerns = |path: &str| match dossier.diff.file(path).and_then(FileDiff::patch) {
        Some(_) => mine.contains(path),
        None => scope.shard.is_none_or(|(number, _)| number == 1),
    };
    let blocks = |inline| {
        let mut blocks = Vec::from(sections::team(brief, true));
        blocks
            .extend([sections::warnings(dossier.warnings), sections::description(dossier.title, dossier.description)]);
        blocks.extend(sections::story(dossier.story));
        blocks.extend([
            sections::conversation(dossier),
            sections::files(dossier.diff, &mine),
            sections::since(dossier, &concerns, inline),
        ]);
        blocks.extend((!inline).then(|| sections::part_index(&scope.parts)));
        blocks.extend(sections::threads(dossier, &concerns));
        blocks
    };

    let texts = || scope.files.iter().map(|(_, text)| *text);
    let need: usize = texts().map(cost).sum();
    let [first, last] =
        [scope.parts.first(), scope.parts.last()].map(|part| part.map_or("", |part| part.file.as_str()));
    let pointer = format!(
        "Not here: it is too large. It is in {} parts, numbered in order from {first} to {last}\n",
        scope.parts.len()
    );
    let layout = Layout {
        opening: &opening,
        blocks: &blocks,
        diff: DiffForms { whole: (need <= INLINE_BYTES).then(|| texts().collect()), pointer },
        closing: include_str!("prose/review-closing.md"),
        folder: &cut_folder(dossier.folder, &scope.name),
        budget: step.budget(),
        paths: &dossier.diff.paths(),
    };
    let mut assembled = layout.assemble();
    assembled.usage.push(Usage { title: "Diff", need, share: None, used: if assembled.inline { need } else { 0 } });
    let assignment = Assignment { parts: scope.parts.clone(), inline: assembled.inline };
    (Ask::new(assembled, step, dossier.folder, &scope.name), assignment)
}
