//! Temporary folders for all that a review writes, so that the repository stays as it is.

use std::fs::{self, File, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::git::Git;
use crate::action::folder::FOLDER;

/// Both folders are removed when it is dropped.
pub struct Scratch {
    /// The repository, with an index and a store for new objects that are ours alone.
    pub git: Git,
    private: TempDir,
    /// What the model may read.
    shown: TempDir,
    users_index: PathBuf,
}

fn folder() -> Result<TempDir> {
    let parent = std::env::temp_dir();
    let mut builder = tempfile::Builder::new();
    builder.prefix("review-action-").permissions(Permissions::from_mode(0o700));
    let made = parent.canonicalize().and_then(|parent| builder.tempdir_in(parent));
    made.with_context(|| format!("no temporary folder can be made in {}", parent.display()))
}

impl Scratch {
    pub fn new(git: Git) -> Result<Self> {
        let (private, shown) = (folder()?, folder()?);
        ensure!(!private.path().starts_with(git.root()), "the temporary folder is in the work tree: set TMPDIR");
        let paths = git.text(&["rev-parse", "--git-path", "index", "--git-path", "objects"])?;
        let (index, objects) = paths.split_once('\n').context("git does not say where the index is")?;
        let (users_index, store) = (git.root().join(index), private.path().join("objects"));
        fs::create_dir_all(store.join("info"))?;
        fs::write(store.join("info/alternates"), git.root().join(objects).as_os_str().as_encoded_bytes())?;
        let git = git.with("GIT_OBJECT_DIRECTORY", store).with("GIT_INDEX_FILE", private.path().join("index"));
        Ok(Self { git, private, shown, users_index })
    }

    /// The staged files as a tree, or with `unstaged` the whole work tree. From then on, an edit changes no result.
    pub fn snapshot(&self, unstaged: bool) -> Result<String> {
        let copy = self.private.path().join("index");
        match fs::metadata(&self.users_index) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            found => {
                fs::copy(&self.users_index, &copy).context("the index cannot be copied")?;
                // By this time git knows which files may have changed without showing it.
                File::open(&copy)?.set_modified(found?.modified()?)?;
            }
        }
        if unstaged {
            self.git.text(&["add", "--all"])?;
        }
        Ok(self.git.text(&["write-tree"])?)
    }

    /// Writes out the files of a commit or a tree, and gives their folder. A link becomes a file that names its
    /// target, so none leads outside.
    pub fn export(&self, head: &str) -> Result<PathBuf> {
        let folder = self.shown.path().join("head");
        fs::create_dir(&folder)?;
        let git = self.git.clone().with("GIT_INDEX_FILE", self.private.path().join("export"));
        let git = git.with("GIT_LFS_SKIP_SMUDGE", "1");
        git.text(&["-c", "core.sparseCheckout=false", "read-tree", "--no-recurse-submodules", head])?;
        let prefix = format!("--prefix={}/", folder.display());
        git.text(&["-c", "core.symlinks=false", "checkout-index", "--all", "--force", &prefix])?;
        Ok(folder)
    }

    /// The folder above the export and the prompt's files.
    pub fn shown(&self) -> &Path {
        self.shown.path()
    }

    /// The folder of the prompt's files. A log's reads count only below a folder of this name.
    pub fn prompt_folder(&self) -> String {
        self.shown().join(FOLDER).display().to_string()
    }

    /// Writes files that go with a prompt, given by their whole paths.
    pub fn write(&self, files: &[(String, String)]) -> Result<()> {
        files.iter().try_for_each(|(path, text)| {
            let folder = Path::new(path).parent().map_or(Ok(()), fs::create_dir_all);
            folder.and_then(|()| fs::write(path, text)).with_context(|| format!("{path} cannot be written"))
        })
    }

    /// Leaves what the model may read in place, for a model that comes later.
    pub fn keep(&mut self) {
        self.shown.disable_cleanup(true);
    }
}
