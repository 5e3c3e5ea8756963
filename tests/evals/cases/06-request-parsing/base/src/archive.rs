use crate::Storage;
use std::io;

const MOST_FILES: usize = 20;

/// Joins the files named in `list`, one a line, each after its length.
pub fn bundle(storage: &Storage, list: &str) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    for name in list.lines().take(MOST_FILES) {
        let data = storage.read(name)?;
        out.extend(format!("{}\n", data.len()).bytes());
        out.extend(data);
    }
    Ok(out)
}
