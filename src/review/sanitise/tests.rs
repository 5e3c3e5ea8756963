use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use pulldown_cmark::{CodeBlockKind, LinkType, Tag, TextMergeStream};

use super::*;

const SECRET: &str = "opensesame42";

fn sanitiser() -> Sanitiser {
    Sanitiser::new(vec![SECRET.into(), String::new()])
}

#[test]
fn harmless_text_comes_back_unchanged() {
    for text in [
        "Mail dev@example.com if a < b, or see [the docs](https://example.com/@x) and <https://a.example/@b> if c<d.",
        "Use `Vec<T>` and `@cache`:\n\n```python\n@cache\ndef f(): return '<b>![x](y)'\n```\n",
        "See https://example.com/package/@scope/name for *more* on a[0][1].",
        "| a | b |\n|---|---|\n| `x` | y |\n\n> - quoted\n\n    <indented> @code",
        "It starts with -----BEGIN PRIVATE KEY----- and reads postgres://app:${PASSWORD}x or http://host:80/a@b.",
    ] {
        assert_eq!(sanitiser().markdown(text), text);
    }
}

#[test]
fn live_markdown_is_defused_in_place() {
    for (text, expected) in [
        ("A Vec<T> for @ann, &#64;bob and @&#99;y", "A Vec&lt;T> for @¦ann, &#64;¦bob and @¦&#99;y"),
        ("![a](https://e.example/a) ![b][r]\n\n[r]: /b", "!\\[a](https://e.example/a) !\\[b][r]\n\n\\[r]: /b"),
        ("<details>\n<b>`<i>`\n```\n<p>\n```", "&lt;details>\n&lt;b>`<i>`\n```\n<p>\n```"),
        ("`<!-- review-action:x -->`", "`<¦!-- review-action:x -->`"),
        ("> ~~~ Suggestion\n> a\n\n````suggestion\nb", "> ~~~text\n> a\n\n````text\nb\n````"),
        ("https://e.example/`<img src=x>`", "https://e.example/ `<img src=x>`"),
        ("https://e.example/\\<img src=x>", "https://e.example/&lt;img src=x>"),
        ("<![cdata[ a", "&lt;![cdata[ a"),
        ("a <![cData[ > `<img src=x>` ]]>", "a &lt;![cData[ > `<img src=x>` ]]>"),
        ("a \\\\<![cdata[ ]]> \\<![cdata[", "a \\\\&lt;![cdata[ ]]> \\<![cdata["),
        ("```\na\t\n```\t\n@ann <img src=x>", "```\na\t\n```\n@¦ann &lt;img src=x>"),
        ("> ~~~\n> ~~~ \t \n> @ann", "> ~~~\n> ~~~\n> @¦ann"),
        ("a `` \\` `b` `<img src=x>`", "a &#96;&#96; \\` `b` `<img src=x>`"),
        ("|c|\n|-\n|d|@ann <img src=x>", "|c|\n|-\n|d|@¦ann &lt;img src=x>"),
        ("a@b.c\\@ann a@b.c&#64;ann", "a@b.c\\@¦ann a@b.c&#64;¦ann"),
        ("a\nb|c\n:-|-\n`d|<img src=x>`", "a\nb|c\n:\\-|-\n`d|<img src=x>`"),
        ("`a\n <![cdata[` [b](c '\n<![cdata[')", "&#96;a\n &lt;![cdata[&#96; [b](c '\n&lt;![cdata[')"),
        ("www.a.b`c d` `@ann` www.a.b[c](<img src=x>)", "www.a.b `c d` `@ann` www.a.b [c](<img src=x>)"),
        ("> a<div\n\t> ~~~\n\t> @ann", "> a&lt;div\n    > ~~~\n    > @¦ann"),
        ("> a<b c=<d\n> e> f<g", "> a&lt;b c=&lt;d\n> e> f<g"),
        ("[^a[b]:<?\n\n1. [^a[b]:<? [^c]", "\\[^a[b]:<?\n\n1. \\[^a[b]:<? [^c]"),
        ("*\n  \n    <div", "*\n\n    <div"),
        ("`a\nb @ann` `@c`", "&#96;a\nb @¦ann&#96; `@c`"),
        ("If a < b && c<d, see <https://a.example/@b>.", "If a < b && c&lt;d, see <https://a.example/@b>."),
        ("    @ann", "@¦ann"),
        ("open&#115;esame42", "```text\n[redacted]\n```"),
    ] {
        assert_eq!(sanitiser().markdown(text).replace(BREAK, "¦"), expected);
    }
}

#[test]
fn secrets_go_by_value_encoding_and_shape() {
    let tail = "aB3".repeat(12);
    let key = format!("-----BEGIN RSA PRIVATE KEY-----\n{tail}\n{tail}");
    let encoded = ["", "a", "git:x"].map(|user| STANDARD.encode(format!("{user}{SECRET}!")));
    let shaped = ["ghs_", "github_pat_", "sk-ant-", "xoxb-", "AIza"].map(|prefix| format!("{prefix}{tail}"));
    let others = [SECRET.to_owned(), format!("{key}\nab==\n-----END RSA PRIVATE KEY-----"), key];
    for secret in encoded.iter().chain(&shaped).chain(&others) {
        assert_eq!(sanitiser().redact(&format!("é {secret} ends")), "é [redacted] ends");
    }
    assert_eq!(sanitiser().redact("https://bob:pässword@host/"), "https://[redacted]@host/");
    assert!(!format!("{:?}", sanitiser()).contains(SECRET));
}

#[test]
fn titles_and_plain_lines_read_as_written() {
    let sanitiser = sanitiser();
    assert_eq!(sanitiser.title("`Vec<T>` in\nmax_len is a * b"), "`Vec<T>` in max_len is a * b");
    assert_eq!(sanitiser.title("# __init__ <b> `"), "\\# \\_\\_init\\_\\_ &lt;b> &#96;");
    assert_eq!(sanitiser.plain("```\x1b<!-- @a_b --> a@b.c").replace(BREAK, "¦"), "¦``` <¦!-- @¦a_b --¦> a@b.c");
    assert_eq!(fenced("rust", "a ``` b"), "````rust\na ``` b\n````");
    assert_eq!(code_span("`a|\nb"), "`` `a∣ b ``");
    assert_eq!(code_span("open\u{feff}sesame42"), "`open\u{fffd}sesame42`");
}

#[test]
fn no_delimiter_is_longer_than_github_counts() {
    let (ticks, tildes) = ("`".repeat(300), "~".repeat(300));
    let text = format!("a {ticks}<b>{ticks}\n\n{tildes}\n");
    for safe in [sanitiser().markdown(&text), sanitiser().title(&text), code_span(&text), fenced("", &text)] {
        assert!(!safe.contains(&ticks[..81]) && !safe.contains(&tildes[..256]), "{safe}");
    }
}

fn hostile() -> impl Strategy<Value = String> {
    let pieces = "\n¦\n\n¦\r¦ ¦    ¦\t¦`¦``¦```¦~~~¦suggestion¦@¦ann¦&#64;¦&commat;¦&#97;¦\\¦<¦>¦<img src=x>¦<pre>¦<div¦<?¦\
        <!--¦-->¦!¦[¦]¦![a](u)¦[r]¦[r]: u¦[^n]: ¦(u)¦*¦**¦_¦- ¦1. ¦> ¦# ¦|¦|-|-|¦===¦é¦open¦sesame42¦https://a.b/¦\u{feff}";
    prop::collection::vec(prop::sample::select(pieces.split('¦').collect::<Vec<_>>()), 0..16).prop_map(|p| p.concat())
}

/// Parses a whole comment, and checks that nothing in it is live.
fn harmless_events(comment: &str) -> Vec<Event<'_>> {
    assert!(!comment.contains("<!--") && !comment.contains(SECRET), "{comment:?}");
    assert_eq!(parser(comment).reference_definitions().iter().count(), 0, "{comment:?}");
    let events: Vec<_> = TextMergeStream::new(parser(comment)).collect();
    for pair in events.windows(2) {
        let is_live = match pair {
            [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _] => info.starts_with("suggestion"),
            [
                Event::Start(Tag::CodeBlock(_) | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }),
                _,
            ] => false,
            [_, Event::Text(text)] => {
                let mut words = text.split(' ').filter(|word| !word.contains("https://a.b/"));
                text.contains(SECRET) || words.any(|word| break_mentions(word) != word)
            }
            _ => false,
        };
        let is_raw = matches!(pair[0], Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }));
        assert!(!is_live && !is_raw, "{pair:?} in {comment:?}");
    }
    events
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_body_is_harmless_and_leaves_our_text_alone(text in hostile()) {
        let comment = format!("Ours\n\n{}\n\n[r]", sanitiser().markdown(&text));
        let ours = [Event::Start(Tag::Paragraph), Event::Text("[r]".into()), Event::End(TagEnd::Paragraph)];
        prop_assert!(harmless_events(&comment).ends_with(&ours), "{:?}", comment);
    }

    #[test]
    fn a_title_holds_only_text_and_code(text in hostile()) {
        let title = sanitiser().title(&text);
        prop_assume!(!title.is_empty());
        for (comment, markup) in [(format!("**{title}**"), 4), (format!("- {title} [a](u)"), 6)] {
            let events = harmless_events(&comment);
            let others = events.iter().filter(|event| !matches!(event, Event::Text(_) | Event::Code(_)));
            prop_assert_eq!(others.count(), markup, "{:?}", comment);
        }
    }

    #[test]
    fn code_stays_inside_its_fence_or_cell(text in hostile()) {
        let text = sanitiser().redact(&text);
        let table = format!("|a|\n|-|\n|{}|", code_span(&text));
        let events = harmless_events(&table);
        let cell = &events[events.len() - 5..];
        prop_assert!(matches!(cell, [Event::Start(Tag::TableCell), Event::Code(_), Event::End(_), ..]), "{:?}", table);
        for block in [fenced("", &text), format!("```\n{}\n```", sanitiser().plain(&text))] {
            let comment = format!("{block}\nOurs");
            prop_assert_eq!(harmless_events(&comment).iter().filter(|e| matches!(e, Event::Start(_))).count(), 2);
        }
    }
}
