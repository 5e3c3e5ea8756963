//! The header of an instruction file.
//!
//! It is read line by line, because editors write headers such as `globs: *.ts,*.tsx`, which are not YAML.

use crate::settings::{plain, split_list};

/// A Markdown file, split into its header and the rest.
pub(super) struct Document {
    header: Vec<String>,
    pub body: String,
}

impl Document {
    pub fn new(text: &str) -> Self {
        let text = plain(text);
        let lines: Vec<&str> = text.trim_start().lines().collect();
        let (header, body) = match header_end(&lines) {
            Some(end) => (&lines[1..end], &lines[end + 1..]),
            None => (&[][..], &lines[..]),
        };
        Self { header: header.iter().map(|&line| line.into()).collect(), body: body.join("\n").trim().into() }
    }

    /// The values of a key, written with commas, in brackets or as a dashed list.
    pub fn values(&self, key: &str) -> Vec<String> {
        let is_key =
            |line: &str| line.split_once(':').is_some_and(|(name, _)| name.trim_end().eq_ignore_ascii_case(key));
        let mut lines = self.header.iter().skip_while(|line| !is_key(line));
        let Some((_, first)) = lines.next().and_then(|line| line.split_once(':')) else { return Vec::new() };
        let more = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-', ']', '#']));
        let lines = [first].into_iter().chain(more.map(String::as_str)).map(|line| {
            let line = line.split(" #").next().unwrap_or_default().trim();
            line.strip_prefix("- ").unwrap_or(line)
        });
        let lines = lines.filter(|line| !line.starts_with('#') && !matches!(*line, "" | "|" | "|-" | ">" | ">-"));
        let joined = lines.collect::<Vec<_>>().join(",");
        let list = joined.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(&joined);
        let values = split_list(list).into_iter().map(|value| value.trim_matches([' ', '\t', '"', '\'']));
        values.filter(|value| !value.is_empty()).map(String::from).collect()
    }

    /// Whether a key has this value, in any case.
    pub fn says(&self, key: &str, value: &str) -> bool {
        self.values(key).iter().any(|own| own.eq_ignore_ascii_case(value))
    }
}

/// The index of the closing `---`. Prose between two horizontal rules is no header.
fn header_end(lines: &[&str]) -> Option<usize> {
    let is_fence = |line: &&str| line.trim_end() == "---";
    let rest = lines.split_first().filter(|(first, _)| is_fence(first))?.1;
    let end = rest.iter().position(is_fence)?;
    let is_name = |name: &str| name.trim().chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    let first = rest[..end].iter().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    first.is_none_or(|line| line.split_once(':').is_some_and(|(name, _)| is_name(name))).then_some(end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_a_list_reads_the_same() {
        for list in [
            " *.rs,src/*.{ts,tsx}",
            " \"*.rs, src/*.{ts,tsx}\" # both",
            " ['*.rs', \"src/*.{ts,tsx}\"]",
            " [\n  \"*.rs\",\n  \"src/*.{ts,tsx}\",\n]",
            "\n  - *.rs\n  # next\n  - 'src/*.{ts,tsx}'",
            "\n- \"*.rs\"\n- src/*.{ts,tsx}",
        ] {
            let text = format!("\u{feff}---\ndescription: a: b\nglobs:{list}\nalwaysApply: false\n---\n\nBody.\n");
            let document = Document::new(&text.replace('\n', "\r\n"));
            assert_eq!(document.values("globs"), ["*.rs", "src/*.{ts,tsx}"], "{list}");
            assert_eq!(document.body, "Body.");
        }
    }

    #[test]
    fn prose_between_rules_is_kept() {
        for text in ["---\nNever log secrets.\n---\nMore.", "---\nkey: never closed"] {
            assert_eq!(Document::new(text).body, text);
        }
    }
}
