//! The lines that GitHub's Markdown parser reads otherwise than ours, rewritten so that both agree.

use pulldown_cmark::{Event, Tag};

use super::edit::{Edit, replace_first};
use super::parser;

/// Our parser and GitHub's differ on a tab before a quote mark, and on white space after a fence or on a blank line.
pub fn without_doubtful_space(line: &str) -> String {
    let bare = line.trim_end_matches([' ', '\t']);
    let is_blank = bare.chars().all(|c| " \t>".contains(c));
    let line = if is_blank || bare.ends_with("```") || bare.ends_with("~~~") { bare } else { line };
    let margin = &line[..line.len() - line.trim_start_matches([' ', '\t', '>']).len()];
    let (margin, rest) = line.split_at(margin.rfind('>').unwrap_or(0));
    margin.replace('\t', "    ") + rest
}

/// Breaks the lines that start no block for us, and may for GitHub. Such a block would cut code spans and links.
pub fn doubtful_lines(text: &str) -> Vec<Edit> {
    let is_exempt = |event: &Event| matches!(event, Event::Start(Tag::Table(_) | Tag::CodeBlock(_) | Tag::HtmlBlock));
    let exempt: Vec<_> = parser(text).into_offset_iter().filter(|(event, _)| is_exempt(event)).collect();
    let mut end = 0;
    let edits = text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        let line = line.trim_start_matches([' ', '\t', '>']);
        let range = end - line.len()..end;
        let is_rule = line.contains(['|', ':']) && line.chars().all(|c| "|:- \t\n".contains(c));
        let is_footnote = line.trim_start_matches(|c| " \t>-+*.)0123456789".contains(c)).starts_with("[^");
        match line.strip_prefix('<') {
            _ if is_footnote => replace_first(text, &range, '[', "\\["),
            Some(tag) if may_open_html(tag) && !tag.starts_with("http") => replace_first(text, &range, '<', "&lt;"),
            _ => replace_first(text, &range, '-', "\\-").filter(|_| is_rule),
        }
    });
    let is_outside = |at: usize| {
        exempt.get(exempt.partition_point(|(_, block)| block.end <= at)).is_none_or(|(_, block)| at < block.start)
    };
    edits.filter(|(range, _)| is_outside(range.start)).collect()
}

/// Whether the text after a `<` may be HTML. Versions of Markdown disagree on unfinished tags and on `<![cdata[`.
pub fn may_open_html(after: &str) -> bool {
    after.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))
}
