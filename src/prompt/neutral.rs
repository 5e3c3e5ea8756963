//! Keeps text from acting, reversibly.
//!
//! Four shapes act: our own delimiters; `@path`, which model CLIs replace with the file; and the runner's two
//! kinds of log command, since the model's action prints the prompt. Each gets one more escape than it had,
//! so taking one away restores any text exactly. A prefix of neutral text is neutral.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The tag around pull-request text.
pub const CONTEXT_TAG: &str = "pr_context";
/// The tag around review threads.
pub const THREADS_TAG: &str = "prior_review_comments";

/// Each pattern's group is where its escapes stand.
static SHAPES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let gap = r"[\s/\\\u{200b}-\u{200f}\u{2060}\u{feff}]*";
    let tags = format!("[<＜](~*){gap}(?i:{CONTEXT_TAG}|{THREADS_TAG})");
    [&tags, r"##(~*)\[", r"(?m)^[\s&&[^\n]]*:(~*):"].iter().filter_map(|pattern| Regex::new(pattern).ok()).collect()
});

fn change_escapes(text: String, change: fn(&str) -> String) -> String {
    SHAPES.iter().fold(text, |text, shape| {
        let rewrite = |found: &Captures| {
            let (all, escapes) = (found.get_match(), found.get(1).unwrap_or(found.get_match()));
            [&text[all.start()..escapes.start()], &change(escapes.as_str()), &text[escapes.end()..all.end()]].concat()
        };
        if shape.is_match(&text) { shape.replace_all(&text, rewrite).into_owned() } else { text }
    })
}

pub fn neutralise(text: &str) -> String {
    change_escapes(text.replace('@', "\\@"), |escapes| format!("{escapes}~"))
}

/// Undoes [`neutralise`], in whatever the model quotes back.
pub fn restore(text: &str) -> String {
    let text = text.replace("\\@", "@");
    if text.contains('~') { change_escapes(text, |escapes| escapes.replacen('~', "", 1)) } else { text }
}

/// Text made of the pieces that neutralising cares about.
#[cfg(test)]
pub(crate) fn hostile(most: usize) -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::prelude::*;
    let pieces = [
        "<",
        "</",
        "~",
        "/",
        " ",
        "\n",
        "\r",
        "@",
        "\\",
        "#",
        "##[",
        ":",
        "::",
        "pr_context",
        "PR_Context>",
        "prior_review_comments",
        ".git/config",
        "\"",
        "\u{2028}",
        "\u{feff}",
        "\0",
        "価",
        "word",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..most).prop_map(|pieces| pieces.concat())
}

/// What acts in `text`, by patterns of its own.
#[cfg(test)]
pub(crate) fn active(text: &str) -> Vec<&str> {
    static ACTIVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?im)<\s*/?\s*(pr_context|prior_review_comments)|(^|[^\\])@|##\[|^\s*::").unwrap()
    });
    ACTIVE.find_iter(text).map(|found| found.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ordinary_code_is_left_alone() {
        let code = "let pr_context = a::b(x < y, #[derive]); ~mask";
        assert_eq!(neutralise(code), code);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::seeded() })]

        #[test]
        fn nothing_acts_and_everything_comes_back(text in hostile(24)) {
            let neutral = neutralise(&text);
            prop_assert_eq!(active(&neutral), Vec::<&str>::new());
            prop_assert_eq!(restore(&neutral), text);
        }
    }
}
