//! A section of the prompt, and how it is cut to size.

use super::budget::{Share, affordable, cost};
use super::neutral::neutralise;
use crate::text::printable;

const CUT_MARK: &str = " […]\n";
/// An entry with less room than this is left out, not clipped.
const LEAST_BYTES: usize = 160;
/// While others wait, no entry takes more than its part of the room, of this many at most.
const FAIR_PARTS: usize = 8;

/// Where in the prompt a block stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// From the base branch or the workflow.
    Trusted,
    Context,
    Threads,
}

#[derive(Clone, Debug)]
struct Entry {
    /// Neutral, and ending in a line break.
    text: String,
    cost: usize,
    /// The lowest is the last to be cut.
    rank: i64,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub title: &'static str,
    /// The name of its file in the context folder.
    pub file: &'static str,
    pub zone: Zone,
    pub share: Share,
    /// What it says when it has no entries. `None`: it is left out then.
    empty: Option<String>,
    entries: Vec<Entry>,
}

/// Text as a model may be shown it.
pub fn shown(text: &str) -> String {
    neutralise(&printable(text))
}

/// The start of an entry within `bytes`, on a line's end unless that would waste much of the room.
fn clip(text: &str, bytes: usize) -> String {
    let start = affordable(text, bytes.saturating_sub(cost(CUT_MARK)));
    let end = start.rfind('\n').filter(|end| start.len() - end <= LEAST_BYTES).map_or(start.len(), |end| end + 1);
    format!("{}{CUT_MARK}", &start[..end])
}

impl Block {
    pub fn new(title: &'static str, file: &'static str, zone: Zone, share: Share) -> Self {
        Self { title, file, zone, share, empty: None, entries: Vec::new() }
    }

    pub fn or_says(self, empty: &str) -> Self {
        Self { empty: Some(format!("{empty}\n")), ..self }
    }

    /// Adds entries, each with its rank. They are shown in the order given.
    pub fn with(mut self, entries: impl IntoIterator<Item = (i64, String)>) -> Self {
        self.entries.extend(entries.into_iter().map(|(rank, text)| {
            // White space at the start would let the end of one entry and the start of the next form a tag.
            let text = shown(&format!("{}\n", text.trim_matches(['\n', '\r'])));
            Entry { cost: cost(&text), text, rank }
        }));
        self
    }

    /// Adds entries that are cut from the end.
    pub fn with_list(self, entries: impl IntoIterator<Item = String>) -> Self {
        self.with(entries.into_iter().map(|text| (0, text)))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn heading(&self) -> String {
        format!("\n## {}\n\n", self.title)
    }

    fn notice(&self, missing: usize, folder: &str) -> String {
        let (total, file) = (self.entries.len(), self.file);
        format!(
            "[Cut for room: {missing} of {total} entries are shortened or left out. Read all of it in {folder}/{file}]\n"
        )
    }

    /// What it costs however little it is granted.
    pub fn overhead(&self, folder: &str) -> usize {
        match (&self.empty, self.is_empty()) {
            (None, true) => 0,
            (Some(empty), true) => cost(&self.heading()) + cost(empty),
            _ => cost(&self.heading()) + cost(&self.notice(self.entries.len(), folder)),
        }
    }

    /// What its entries cost.
    pub fn need(&self) -> usize {
        self.entries.iter().map(|entry| entry.cost).sum()
    }

    pub fn whole(&self) -> String {
        match (&self.empty, self.is_empty()) {
            (Some(empty), true) => empty.clone(),
            _ => self.entries.iter().map(|entry| entry.text.as_str()).collect(),
        }
    }

    /// The block within its overhead plus `granted`.
    pub fn render(&self, granted: usize, folder: &str) -> String {
        if granted >= self.need() {
            let text = self.whole();
            return if text.is_empty() { text } else { self.heading() + &text };
        }
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.sort_by_key(|&at| self.entries[at].rank);
        let (mut room, mut left) = (vec![0; order.len()], granted);
        for most in [(granted / order.len().min(FAIR_PARTS)).max(LEAST_BYTES), granted] {
            for &at in &order {
                let wanted = self.entries[at].cost.min(most).max(room[at]);
                let given = wanted.min(room[at] + left);
                if given < wanted && given < LEAST_BYTES {
                    break;
                }
                left -= given - room[at];
                room[at] = given;
            }
        }
        let (mut text, mut missing) = (self.heading(), 0);
        for (entry, room) in self.entries.iter().zip(room) {
            missing += usize::from(room < entry.cost);
            match room {
                0 => {}
                _ if room >= entry.cost => text += &entry.text,
                _ => text += &clip(&entry.text, room),
            }
        }
        text + &self.notice(missing, folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(entries: impl IntoIterator<Item = (i64, String)>) -> Block {
        Block::new("Talk", "talk.md", Zone::Context, Share::Rest(8)).with(entries)
    }

    #[test]
    fn a_cut_keeps_what_ranks_first_in_its_order_and_says_where_the_rest_is() {
        let text = block((0..4).map(|n| (-n, format!("- remark {n}")))).render(25, "dir");
        assert!(
            text.contains("- remark 2\n- remark 3\n[Cut for room: 2 of 4") && text.contains("dir/talk.md"),
            "{text}"
        );
    }

    #[test]
    fn one_long_entry_does_not_crowd_out_the_others() {
        let text = block([(0, "- long\n".repeat(9000)), (1, "- short".into())]).render(2000, "dir");
        assert!(text.contains("- long\n […]\n- short\n"));
    }
}
