//! Puts prose, blocks and the diff together inside the budget.

use super::block::{Block, Zone};
use super::budget::{Grant, apportion, cost, spread};
use super::neutral::{CONTEXT_TAG, THREADS_TAG, disarm_skills, supplies_skills};

/// A prompt that has to shrink does so in steps of this part of its budget.
const SHRINK_STEPS: usize = 40;

/// The diff in its two forms. A start of it would read as all of it, so there is no third.
pub struct DiffForms {
    /// `None` when it cannot fit by any means.
    pub whole: Option<String>,
    pub pointer: String,
}

pub struct Layout<'a> {
    /// Our instructions. `inline` says which form the diff takes.
    pub opening: &'a dyn Fn(bool) -> String,
    pub blocks: &'a dyn Fn(bool) -> Vec<Block>,
    pub diff: DiffForms,
    pub closing: &'a str,
    /// Where the files of cut blocks will be.
    pub folder: &'a str,
    pub budget: usize,
    /// The changed paths.
    pub paths: &'a [&'a str],
}

/// How one block fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub title: &'static str,
    pub need: usize,
    /// `None` for the diff, which gets what the others leave.
    pub share: Option<usize>,
    pub used: usize,
}

#[derive(Clone, Debug)]
pub struct Assembled {
    pub text: String,
    pub inline: bool,
    pub budget: usize,
    pub usage: Vec<Usage>,
    /// The name and the whole text of each block that was cut.
    pub cut: Vec<(&'static str, String)>,
}

impl Layout<'_> {
    fn frame(&self, inline: bool, diff: &str, zone: impl Fn(Zone) -> String) -> String {
        let (opening, closing) = ((self.opening)(inline), self.closing);
        let [trusted, context, threads] = [Zone::Trusted, Zone::Context, Zone::Threads].map(zone);
        format!(
            "{opening}{trusted}\n<{CONTEXT_TAG}>\n{context}\n## Diff\n\n{diff}</{CONTEXT_TAG}>\n\n\
             <{THREADS_TAG}>\n{threads}</{THREADS_TAG}>\n\n{closing}"
        )
    }

    /// The prompt, and whether the diff fits what the blocks' shares leave.
    fn attempt(&self, whole: Option<&str>, budget: usize) -> (Assembled, bool) {
        let (inline, blocks) = (whole.is_some(), (self.blocks)(whole.is_some()));
        let pointer = if inline { "" } else { &self.diff.pointer };
        let overheads: usize = blocks.iter().map(|block| block.overhead(self.folder)).sum();
        let fixed = cost(&self.frame(inline, pointer, |_| String::new())) + overheads;
        let needs: Vec<usize> = blocks.iter().map(Block::need).collect();
        let claims: Vec<_> = blocks.iter().map(|block| block.share).zip(needs.iter().copied()).collect();
        let (mut grants, left) = apportion(budget.saturating_sub(fixed), &claims);
        let diff_cost = whole.map_or(0, cost);
        spread(left.saturating_sub(diff_cost), &mut grants, &needs);

        let granted = || blocks.iter().zip(&grants);
        let zone = |zone| {
            let here = granted().filter(|(block, _)| block.zone == zone);
            here.map(|(block, grant)| block.render(grant.granted, self.folder)).collect()
        };
        let usage = |(block, grant): (&Block, &Grant)| Usage {
            title: block.title,
            need: block.need(),
            share: Some(grant.share),
            used: grant.granted,
        };
        let assembled = Assembled {
            text: self.frame(inline, whole.unwrap_or(pointer), zone),
            inline,
            budget: self.budget,
            usage: granted().map(usage).collect(),
            cut: granted()
                .filter(|(block, grant)| grant.granted < block.need())
                .map(|(block, _)| (block.file, block.whole()))
                .collect(),
        };
        (assembled, diff_cost <= left)
    }

    fn within(&self, budget: usize) -> Assembled {
        let inline =
            self.diff.whole.as_deref().map(|whole| self.attempt(Some(whole), budget)).filter(|(_, fits)| *fits);
        inline.unwrap_or_else(|| self.attempt(None, budget)).0
    }

    pub fn assemble(&self) -> Assembled {
        let mut budget = self.budget;
        if !self.paths.iter().any(|path| supplies_skills(path)) {
            return self.within(budget);
        }
        // These escapes come after measuring, so the prompt shrinks until they fit too.
        loop {
            let mut assembled = self.within(budget);
            assembled.text = disarm_skills(&assembled.text);
            if cost(&assembled.text) <= self.budget || budget == 0 {
                return assembled;
            }
            budget = budget.saturating_sub(self.budget / SHRINK_STEPS + 1);
        }
    }
}
