//! Nothing is live in sanitised text. The judge is comrak, a port of GitHub's parser, and not the one we use.
#![no_main]

use std::sync::LazyLock;

use comrak::nodes::NodeValue;
use comrak::{Arena, Options, parse_document};
use review_action::review::sanitise::{Sanitiser, code_span, fenced};

const SECRET: &str = "opensesame42";
static SANITISER: LazyLock<Sanitiser> = LazyLock::new(|| Sanitiser::new(vec![SECRET.into()]));

fn mentions(text: &str) -> bool {
    text.match_indices('@').any(|(at, _)| {
        let word = |c: char| c.is_ascii_alphanumeric();
        !text[..at].ends_with(word) && text[at + 1..].starts_with(word)
    })
}

/// Parses the text between two paragraphs of ours.
fn check(text: &str) {
    let comment = format!("Ours\n\n{text}\n\nOurs");
    assert!(!comment.contains("<!--") && !comment.contains(SECRET), "{comment:?}");
    let (arena, mut options) = (Arena::new(), Options::default());
    let extension = &mut options.extension;
    (extension.table, extension.autolink, extension.strikethrough, extension.footnotes) = (true, true, true, true);
    let root = parse_document(&arena, &comment, &options);
    for node in root.descendants() {
        let value = &node.data.borrow().value;
        let in_link = || node.ancestors().any(|above| matches!(above.data.borrow().value, NodeValue::Link(_)));
        let is_live = match value {
            NodeValue::HtmlBlock(_) | NodeValue::HtmlInline(_) | NodeValue::Image(_) => true,
            NodeValue::CodeBlock(block) => block.info.starts_with("suggestion"),
            NodeValue::Text(shown) => shown.contains(SECRET) || (mentions(shown) && !in_link()),
            _ => false,
        };
        assert!(!is_live, "{value:?} in {comment:?}");
    }
    let last = root.last_child().and_then(|block| block.first_child()).expect("our paragraph is there");
    assert!(matches!(&last.data.borrow().value, NodeValue::Text(shown) if shown == "Ours"), "{comment:?}");
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    check(&SANITISER.markdown(text));
    let title = SANITISER.title(text);
    check(&format!("**{title}**\n\n- {title} end"));
    let redacted = SANITISER.redact(text);
    check(&format!("|a|\n|-|\n|{}|", code_span(&redacted)));
    check(&format!("{}\n\n```\n{}\n```", fenced("text", &redacted), SANITISER.plain(text)));
});
