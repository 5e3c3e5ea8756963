//! `.review-action/` in the workspace, where everything that we write lives.
//!
//! A pull request can put links there, so nothing is ever reached through one. We run as root, and later steps
//! may not, so all of it is given to the workspace's owner.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Relative to the workspace, like every path in an output.
pub const FOLDER: &str = ".review-action";
const ASKED: &str = ".review-action/asked.json";
/// Twice the largest state that the other limits allow.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Its methods take paths relative to the workspace.
pub struct Folder {
    workspace: PathBuf,
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

impl Folder {
    pub fn new(workspace: PathBuf) -> Self {
        Self { workspace }
    }

    /// Replaces whatever is there with an empty folder. Git ignores it, and so does the model's search, which
    /// would otherwise find every changed line again in our files. A search that names a subfolder still works.
    pub fn renew(&self) -> Result<()> {
        self.remove(FOLDER)?;
        self.write(&format!("{FOLDER}/.gitignore"), "/*\n")
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        self.check_parents(path)?;
        remove(&self.workspace.join(path)).with_context(|| format!("{path} cannot be removed"))
    }

    fn parents(&self, path: &str) -> impl Iterator<Item = PathBuf> {
        path.match_indices('/').map(move |(end, _)| self.workspace.join(&path[..end]))
    }

    fn check_parents(&self, path: &str) -> Result<()> {
        ensure!(
            !self.parents(path).any(|parent| parent.is_symlink()),
            "{path} lies behind a link that the checkout has put there"
        );
        Ok(())
    }

    fn hand_over(&self, path: &Path) {
        // Without root it fails, and then the file is the user's already.
        let _ = fs::metadata(&self.workspace).and_then(|owner| lchown(path, Some(owner.uid()), Some(owner.gid())));
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.remove(path)?;
        let write = || {
            for parent in self.parents(path).filter(|parent| !parent.is_dir()) {
                fs::create_dir(&parent)?;
                self.hand_over(&parent);
            }
            let file = self.workspace.join(path);
            File::create_new(&file)?.write_all(content.as_ref())?;
            self.hand_over(&file);
            io::Result::Ok(())
        };
        write().with_context(|| format!("{path} cannot be written"))
    }

    pub fn save(&self, path: &str, value: &impl Serialize) -> Result<()> {
        self.write(path, serde_json::to_vec(value)?)
    }

    pub fn read(&self, path: &str) -> Result<String> {
        self.check_parents(path)?;
        let file = self.workspace.join(path);
        let found = fs::symlink_metadata(&file).with_context(|| format!("{path} is missing"))?;
        ensure!(found.is_file() && found.len() <= MAX_FILE_BYTES, "{path} is not a file that review-action wrote");
        fs::read_to_string(file).with_context(|| format!("{path} cannot be read"))
    }

    pub fn load<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        serde_json::from_str(&self.read(path)?)
            .ok()
            .with_context(|| format!("{path} was not written by this release of review-action"))
    }

    /// Notes that a model is asked now. The time is a file's, because files' times run on a coarser clock,
    /// and it is stored, because an artifact does not keep it.
    pub fn note_asking(&self) -> Result<()> {
        self.write(ASKED, "")?;
        self.save(ASKED, &fs::metadata(self.workspace.join(ASKED))?.modified()?)
    }

    /// Opens an answer, unless it was there before the model was asked: an earlier step's log, or a file
    /// that came with the pull request.
    pub fn open_answer(&self, path: &Path) -> Result<BufReader<File>> {
        // A link would lend the pull request the time of a newer file, such as our copy of its diff.
        if let Some(inside) = path.strip_prefix(&self.workspace).ok().and_then(Path::to_str) {
            self.check_parents(inside)?;
        }
        ensure!(!path.is_symlink(), "`answer_file` is a link");
        let found = fs::metadata(path).ok().filter(fs::Metadata::is_file).context("`answer_file` names no file")?;
        ensure!(
            found.modified()? >= self.load::<SystemTime>(ASKED)?,
            "`answer_file` was there before the model step ran"
        );
        Ok(BufReader::new(File::open(path).context("`answer_file` cannot be read")?))
    }
}
