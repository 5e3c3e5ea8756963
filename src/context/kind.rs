//! What a file is for, going by its path.

/// In the order that they matter to a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Code,
    Test,
    Prose,
}

const TEST_WORDS: [&str; 6] = ["test", "tests", "spec", "specs", "__tests__", "testdata"];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(['/', '.', '_', '-']).filter(|word| !word.is_empty())
}

impl Kind {
    pub fn of(path: &str) -> Self {
        let lower = path.to_lowercase();
        let in_camel_case = ["Test.", "Tests.", "Spec."].iter().any(|end| path.contains(end));
        match lower.rsplit('.').next().unwrap_or_default() {
            "md" | "mdx" | "rst" | "adoc" => Self::Prose,
            _ if in_camel_case || words(&lower).any(|word| TEST_WORDS.contains(&word)) => Self::Test,
            _ => Self::Code,
        }
    }
}

/// What a file and its test have in common: `orders` for `src/orders.py` and `tests/test_orders.py`.
pub fn topic(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path).split('.').next().unwrap_or_default();
    let name = ["Tests", "Test", "Spec"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name).to_lowercase();
    words(&name).filter(|word| !TEST_WORDS.contains(word)).collect()
}
