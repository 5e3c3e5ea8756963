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
    [&tags, r"##(~*)\[", r"(?m)^[\s&&[^\n]]*:(~*):", r"\$(~+)[[:word:]]"]
        .iter()
        .filter_map(|pattern| Regex::new(pattern).ok())
        .collect()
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

/// Whether a change to this path can add to the skills that Codex finds in the checkout.
pub fn supplies_skills(path: &str) -> bool {
    path.split('/').any(|name| [".agents", ".codex", "skill.md"].iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// Codex replaces `$name` with the skill of that name, outside our tags. Escaping that makes shell code hard
/// to read, so it is a further step, for neutral text, when the pull request supplies skills.
pub fn disarm_skills(neutral: &str) -> String {
    let escaped =
        |rest: &str| if rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') { "$~" } else { "$" };
    let mut pieces = neutral.split('$');
    pieces.next().into_iter().chain(pieces.flat_map(|rest| [escaped(rest), rest])).collect()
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
        "$",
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
            let disarmed = disarm_skills(&neutral);
            prop_assert!(!disarmed.contains("$word"));
            prop_assert_eq!([restore(&neutral), restore(&disarmed)], [text.as_str(); 2]);
        }
    }
}
