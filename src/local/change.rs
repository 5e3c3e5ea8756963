//! Finds the change that the options name, and what its base has to say about it.

use anyhow::{Context, Result, anyhow, bail};

use super::args::LocalArgs;
use super::git::{self, Git};
use super::scratch::Scratch;
use super::tree_diff;
use crate::action::env::Env;
use crate::diff::sources::Key;
use crate::diff::{Diff, Status};
use crate::phases::base::{Base, Supplied};
use crate::phases::changes;
use crate::prompt::Story;
use crate::pull::Commit;
use crate::settings::{self, Settings};

/// The first of these that exists is the default base.
const USUAL_BASES: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];
/// The newest commits, whose messages the reviewer is told.
const MAX_COMMITS: usize = 100;

/// Where the files under review are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    WorkTree,
    /// In a commit or in the index.
    Objects,
    /// In a commit that anybody may have written.
    PullRequest,
}

/// All that a review is about.
pub struct Change {
    /// For people, such as "the staged changes against HEAD".
    pub name: String,
    pub origin: Origin,
    /// A commit or a tree.
    pub head: String,
    pub title: String,
    pub description: String,
    pub story: Story,
    pub diff: Diff,
    pub settings: Settings,
    pub supplied: Supplied,
    /// A label asks for a deep review.
    pub deep: bool,
}

/// The commits that a change lies between.
struct Ends {
    /// The diff starts at its merge base with `tip`.
    base: String,
    base_name: String,
    /// It supplies the settings.
    trusted: String,
    tip: String,
}

/// Adds the likely cause to a message about history that is not there.
fn lacking(git: &Git, what: String) -> anyhow::Error {
    match git.text(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true") {
        true => anyhow!("{what}. This clone is shallow: fetch the base branch with `git fetch --unshallow`"),
        false => anyhow!(what),
    }
}

fn ends(git: &Git, args: &LocalArgs, env: &Env) -> Result<Ends> {
    let (base, tip) = match &args.range {
        Some(range) => {
            let sides = range.split_once("...").or(range.split_once(".."));
            let sides = sides.with_context(|| format!("`{range}` is not a range: write it as `{range}~1..{range}`"))?;
            let [from, to] = [sides.0, sides.1].map(|name| if name.is_empty() { "HEAD" } else { name });
            (Some(from), to)
        }
        // pre-commit names what is being pushed, which need not be the branch that is checked out.
        None => (args.base.as_deref(), env.get("PRE_COMMIT_TO_REF").filter(|_| args.committed).unwrap_or("HEAD")),
    };
    let bases = base.as_ref().map_or(&USUAL_BASES[..], std::slice::from_ref);
    let mut found = git.commits(&[&[tip], bases].concat())?.into_iter();
    let tip = match found.next().flatten() {
        Some(commit) => commit,
        None if tip == "HEAD" => bail!("this branch has no commit yet"),
        None => return Err(lacking(git, format!("`{tip}` is not a commit of this repository"))),
    };
    let found = bases.iter().zip(found).find_map(|(name, commit)| Some((name.to_string(), commit?)));
    match (found, base) {
        (found, None) if args.staged => {
            let trusted = found.map_or(tip.clone(), |(_, commit)| commit);
            Ok(Ends { base: tip.clone(), base_name: "HEAD".into(), trusted, tip })
        }
        // This may be the default branch itself, and its own commits would go unseen.
        (Some((name, commit)), None) if commit == tip && !name.starts_with("origin/") => {
            let base_name = format!("{name}@{{upstream}}");
            match git.text(&["rev-parse", "--verify", "--quiet", &base_name]) {
                Ok(base) => Ok(Ends { trusted: base.clone(), base, base_name, tip }),
                // Before the first push there is no base to name.
                Err(_) if args.committed && !git.text(&["rev-parse", "--remotes"])?.is_empty() => {
                    bail!("`{name}` has no upstream, so name the base with `--base`")
                }
                Err(_) => Ok(Ends { trusted: commit.clone(), base: commit, base_name: name, tip }),
            }
        }
        (Some((base_name, base)), _) => Ok(Ends { trusted: base.clone(), base, base_name, tip }),
        (None, Some(name)) => Err(lacking(git, format!("`{name}` is not a commit of this repository"))),
        (None, None) => Err(lacking(git, "no default branch was found, so name the base with `--base`".into())),
    }
}

fn story(git: &Git, from: &str, to: &str) -> Result<Story> {
    let (range, most) = (format!("{from}..{to}"), format!("--max-count={MAX_COMMITS}"));
    let listed = git.list(&["rev-list", &most, "--reverse", "--encoding=UTF-8", "--format=%B%x00", &range, "--"])?;
    let commit = |entry: &String| {
        let (sha, message) = entry.trim_start().strip_prefix("commit ")?.split_once('\n')?;
        Some(Commit { sha: sha.to_owned(), message: message.trim().to_owned() })
    };
    let commits: Vec<Commit> = listed.iter().filter_map(commit).collect();
    let earlier_commits = match commits.len() {
        MAX_COMMITS => git.text(&["rev-list", "--count", &range, "--"])?.parse::<usize>()?.saturating_sub(MAX_COMMITS),
        _ => 0,
    };
    Ok(Story { commits: Some(commits), earlier_commits, issues: Some(Vec::new()), checks: Some(Vec::new()) })
}

/// The change in this repository.
pub async fn read(scratch: &Scratch, args: &LocalArgs, config: Option<&str>, env: &Env) -> Result<Change> {
    let git = &scratch.git;
    let Ends { base, base_name, trusted, tip } = ends(git, args, env)?;
    let merge_base = git.text(&["merge-base", &base, &tip]).map_err(|error| match error {
        git::Error::Failed { .. } => lacking(git, format!("`{base_name}` has no commit in common with the changes")),
        error => error.into(),
    })?;
    let (what, origin, head) = match () {
        _ if args.staged => ("the staged changes", Origin::Objects, scratch.snapshot(false)?),
        _ if args.committed || args.range.is_some() => ("the commits", Origin::Objects, tip.clone()),
        _ => ("the work tree", Origin::WorkTree, scratch.snapshot(true)?),
    };
    let mut files = tree_diff::between(git, &merge_base, &head)?;
    // An answer that was saved in the work tree quotes the code, and is no part of it.
    let answers: Vec<_> = args.answer.iter().filter_map(|path| path.canonicalize().ok()).collect();
    files.retain(|file| file.status != Status::Added || !answers.contains(&git.root().join(&file.path)));
    let mut diff = Diff::new(files, 0);

    let tree = git.list(&["ls-tree", "-r", "-z", "--name-only", &trusted])?;
    let mut base = Base::new(trusted);
    let usual = git.sources(&base.usual())?;
    base.add(usual);
    let (settings, broken) = base.settings(config)?;
    let read = async |keys: &[Key]| git.sources(keys);
    let supplied = base.supply(&settings, broken.as_ref(), &head, &mut diff, Some(&tree), read).await?;
    let unprinted = changes::without_patch(&mut diff, false);
    let versions = git.sources(&changes::versions(&unprinted, &merge_base, &head))?;
    changes::compare(unprinted, &versions);

    Ok(Change {
        name: args.range.clone().unwrap_or_else(|| format!("{what} against {base_name}")),
        origin,
        head,
        title: "Changes that have no pull request yet".to_owned(),
        description: "The commit messages say what they are for. Some changes may not be committed.".to_owned(),
        story: story(git, &merge_base, &tip)?,
        diff,
        settings,
        supplied,
        deep: false,
    })
}

impl Change {
    /// Whether it edits the settings, which take effect only once they are in the base.
    pub fn edits_settings(&self) -> bool {
        self.diff.file(settings::FILE).is_some()
    }
}
