//! Fills the Markdown files of `prose/`.

/// Replaces each `{{name}}`, and closes up the blank lines that an empty value leaves.
/// Values are our own prose and numbers, never the pull request's text.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let filled = values
        .iter()
        .fold(template.to_owned(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value.trim()));
    let paragraphs: Vec<_> =
        filled.split("\n\n").map(|text| text.trim_matches('\n')).filter(|text| !text.is_empty()).collect();
    paragraphs.join("\n\n") + "\n"
}

/// The prose that both passes share.
pub const SHARED: [(&str, &str); 4] = [
    ("data", include_str!("prose/data.md")),
    ("worth", include_str!("prose/worth.md")),
    ("severity", include_str!("prose/severity.md")),
    ("notation", include_str!("prose/notation.md")),
];
