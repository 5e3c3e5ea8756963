//! Cuts a large diff into shards of related files, one for each reviewer.

use std::collections::HashMap;

use super::kind::{Kind, topic};

/// Groups files, given as path and size, into at most `most` shards of about `room` each.
/// Files of one folder stay together, and a test goes with the file that it is named after.
pub fn cut(files: &[(&str, usize)], room: usize, most: usize) -> Vec<Vec<usize>> {
    let code = files.iter().filter(|(path, _)| Kind::of(path) == Kind::Code);
    let subjects: HashMap<String, &str> = code.map(|&(path, _)| (topic(path), path)).collect();
    let beside =
        |path| (Kind::of(path) == Kind::Test).then(|| subjects.get(&topic(path)).copied()).flatten().unwrap_or(path);
    let mut order: Vec<(&str, usize)> = files.iter().enumerate().map(|(at, &(path, _))| (beside(path), at)).collect();
    order.sort_unstable();

    let total: usize = files.iter().map(|(_, size)| size).sum();
    let count = total.div_ceil(room.max(1)).clamp(1, most.max(1));
    let (mut shards, mut before) = (vec![Vec::new(); count], 0);
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        let size: usize = group.iter().map(|&(_, at)| files[at].1).sum();
        shards[((before + size / 2) * count / total.max(1)).min(count - 1)].extend(group.iter().map(|&(_, at)| at));
        before += size;
    }
    shards.retain(|shard| !shard.is_empty());
    shards
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_goes_with_its_subject_and_the_count_is_capped() {
        let files = [("src/a.py", 50), ("src/b.py", 50), ("tests/test_a.py", 50), ("tests/test_b.py", 50)];
        assert_eq!(cut(&files, 10, 2), [[0, 2], [1, 3]]);
        assert_eq!(cut(&files, 500, 8).len(), 1);
    }
}
