//! Nothing acts in neutral text, and the original comes back.
#![no_main]

use review_action::prompt::neutral::{CONTEXT_TAG, THREADS_TAG, neutralise, restore};
use review_action::text::printable;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert_eq!(restore(&neutralise(text)), text);

    // As in a prompt, where a lone CR has become a picture first.
    let neutral = neutralise(&printable(text));
    for (at, _) in neutral.match_indices('@') {
        assert!(neutral[..at].ends_with('\\'), "an attachment in {neutral:?}");
    }
    for after in neutral.to_ascii_lowercase().split('<').skip(1) {
        let name = after.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
        assert!(!name.starts_with(CONTEXT_TAG) && !name.starts_with(THREADS_TAG), "a delimiter in {neutral:?}");
    }
    // The runner ends a line at a lone CR too.
    for line in neutral.split(['\n', '\r']) {
        assert!(!line.trim_start().starts_with("::") && !line.contains("##["), "a log command in {neutral:?}");
    }
});
