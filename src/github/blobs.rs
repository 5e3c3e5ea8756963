//! Files at given commits or branches.

use std::cell::Cell;
use std::collections::HashMap;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use super::client::read_body;
use super::wire::{InRepository, batch};
use super::{Error, GitHub, Result};
use crate::diff::sources::{Key, Source};

const BATCH: usize = 50;
/// A reply brings every text of its batch, wanted or not, so this bounds what arrives in vain.
const BATCHES_AT_ONCE: usize = 8;
/// A larger file is [`Source::Unread`].
const MAX_FILE_BYTES: usize = 8 << 20;
/// So are the files of one call past this.
const MAX_TOTAL_BYTES: usize = 32 << 20;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Blob {
    text: Option<String>,
    is_binary: Option<bool>,
    is_truncated: bool,
    /// `None` for a folder or a submodule.
    byte_size: Option<usize>,
}

#[derive(Deserialize)]
struct Tree {
    truncated: bool,
    tree: Vec<TreeEntry>,
}

#[derive(Deserialize)]
struct TreeEntry {
    path: String,
    #[serde(rename = "type")]
    kind: String,
}

impl GitHub {
    /// Reads every file, in batches that run side by side. A key's commit may be a full ref name.
    pub async fn sources(&self, keys: &[Key]) -> Result<Vec<(Key, Source)>> {
        let room = Cell::new(MAX_TOTAL_BYTES);
        let batches = stream::iter(keys.chunks(BATCH)).map(|keys| self.batch_of_sources(keys, &room));
        let batches: Vec<_> = batches.buffered(BATCHES_AT_ONCE).try_collect().await?;
        Ok(keys.iter().cloned().zip(batches.into_iter().flatten()).collect())
    }

    async fn batch_of_sources(&self, keys: &[Key], room: &Cell<usize>) -> Result<Vec<Source>> {
        if room.get() == 0 {
            return Ok(keys.iter().map(|_| Source::Unread).collect());
        }
        let document = batch(include_str!("queries/blobs.graphql"), &["each"], &vec!["each"; keys.len()]);
        let expression =
            |(index, key): (usize, &Key)| (format!("each{index}"), json!(format!("{}:{}", key.commit, key.path)));
        let variables = keys.iter().enumerate().map(expression).collect();
        let mut reply: InRepository<HashMap<String, Option<Blob>>> =
            match self.query(&document, variables, "contents: read").await {
                Err(Error::TooLarge(_)) if keys.len() > 1 => {
                    let (first, second) = keys.split_at(keys.len() / 2);
                    let half = |keys| Box::pin(self.batch_of_sources(keys, room));
                    return Ok(half(first).await?.into_iter().chain(half(second).await?).collect());
                }
                other => other?,
            };
        let blobs = (0..keys.len()).map(|index| reply.repository.remove(&format!("each{index}")));
        let blobs: Vec<_> = blobs.collect::<Option<_>>().ok_or_else(|| Error::Unusable("a file is left out".into()))?;
        try_join_all(keys.iter().zip(blobs).map(|(key, blob)| self.source(key, blob.unwrap_or_default(), room))).await
    }

    async fn source(&self, key: &Key, blob: Blob, room: &Cell<usize>) -> Result<Source> {
        let Some(size) = blob.byte_size else { return Ok(Source::Absent) };
        if blob.is_binary == Some(true) {
            return Ok(Source::Binary);
        }
        if size > MAX_FILE_BYTES || size > room.replace(room.get().saturating_sub(size)) {
            return Ok(Source::Unread);
        }
        if let Some(text) = blob.text.filter(|_| !blob.is_truncated) {
            return Ok(Source::new(text));
        }
        let raw = self.retrying(|| async {
            let request = self.rest_as(Method::GET, &format!("contents/{}", key.path), "application/vnd.github.raw");
            let (response, _permit) = self.open(request.query(&[("ref", &key.commit)]), "contents: read").await?;
            let body = read_body(response, MAX_FILE_BYTES).await?;
            if body.len() == size {
                Ok(body)
            } else {
                Err(Error::Unusable("a file has another size than listed".into()))
            }
        });
        Ok(Source::new(String::from_utf8_lossy(&raw.await?).into_owned()))
    }

    /// The path of every file of a branch, or `None` when there are more than GitHub lists.
    pub async fn tree(&self, branch: &str) -> Result<Option<Vec<String>>> {
        let tree: Tree = self.get(&format!("git/trees/{branch}"), &[("recursive", 1)], "contents: read").await?;
        let files = tree.tree.into_iter().filter(|entry| entry.kind == "blob").map(|entry| entry.path);
        Ok((!tree.truncated).then(|| files.collect()))
    }
}
