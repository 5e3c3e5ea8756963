use proptest::prelude::*;

use super::Likeness::{Certain, Different, Faint, Likely};
use super::*;

const CODE: &str = "rows = db.execute(query + customer_name)";

fn compare(a: (&str, &str), b: (&str, &str)) -> Likeness {
    Subject::new(a.0, a.1, CODE).likeness(&Subject::new(b.0, b.1, CODE))
}

/// The likeness of each pair of findings in the fixture that share a line, and are one problem or are not.
fn pairs(same: bool) -> Vec<Likeness> {
    let mut pairs = Vec::new();
    for scene in include_str!("../../../tests/fixtures/rewordings.txt").split("\n@ ").skip(1) {
        let (code, rows) = scene.split_once('\n').expect("a line of code");
        let rows = rows.lines().map(|row| row.splitn(3, " | ").collect::<Vec<_>>());
        let rows: Vec<_> = rows.map(|row| (row[0], Subject::new(row[1], row[2], code))).collect();
        for (i, a) in rows.iter().enumerate() {
            pairs.extend(rows[..i].iter().filter(|b| (a.0 == b.0) == same).map(|b| a.1.likeness(&b.1)));
        }
    }
    pairs
}

fn assert_share(pairs: &[Likeness], least: Likeness, percent: std::ops::RangeInclusive<f64>) {
    let share = 100.0 * pairs.iter().filter(|&&likeness| likeness >= least).count() as f64 / pairs.len() as f64;
    assert!(percent.contains(&share), "{share:.1}% of {} pairs reach {least:?}", pairs.len());
}

// The vocabulary was tuned on the fixture. These two tests guard against regressions, and predict nothing.
#[test]
fn rewordings_are_one_problem() {
    let pairs = pairs(true);
    assert_share(&pairs, Faint, 99.0..=100.0);
    assert_share(&pairs, Likely, 98.0..=100.0);
    assert_share(&pairs, Certain, 25.0..=100.0);
}

#[test]
fn problems_on_one_line_stay_apart() {
    let pairs = pairs(false);
    assert_share(&pairs, Faint, 0.0..=15.0);
    assert_share(&pairs, Likely, 0.0..=3.0);
    assert_share(&pairs, Certain, 0.0..=0.3);
}

#[test]
fn the_same_text_is_certain_however_little_it_says() {
    assert_eq!(compare(("Bug", "Fix\r\nthis."), ("\u{feff}bug", "Fix this.")), Certain);
    assert_eq!(compare(("Bug", "Fix this."), ("Bug", "")), Certain);
    assert_eq!(compare(("Bug", "SQL injection."), ("Bug", "Division by zero.")), Different);
    assert_eq!(compare(("", ""), ("", "SQL injection.")), Different);
}

#[test]
fn names_and_numbers_do_not_make_one_problem() {
    let a = ("[F-1042] Typo in `fetchLedger`", "See customer_name, rows and `fetchLedger`.");
    let b = ("[F-1042] Deadlock in `fetchLedger`", "See customer_name, rows and `fetchLedger`.");
    assert!(compare(a, b) < Likely);
}

#[test]
fn one_kind_of_defect_in_two_named_things_is_not_certain() {
    let os = ("Unused import `os`", "Remove it.");
    assert_eq!(compare(os, ("Unused import `json`", "Remove it.")), Likely);
    assert_eq!(compare(os, ("The `os` import is unused", "")), Certain);
}

#[test]
fn only_the_visible_prose_of_another_bot_counts() {
    let comment = "<!-- state:\n\ndeadlock -->\n![deadlock](https://example.com/deadlock.svg)\n\
        _⚠️ Potential issue_ | _Major_\n\n<details>\n<summary>Analysis</summary>\n\nNo deadlock here.\n\n</details>\n\n\
        **Parameterize the query.**\n\nConcatenating the name allows SQL injection.\n\n```suggestion\ndeadlock()\n```\n";
    assert_eq!(compare(("", comment), ("SQL injection", "The name is concatenated into the query.")), Certain);
    assert_eq!(compare(("", comment), ("Deadlock", "")), Different);
    assert!(compare(("", "<details><p>This can deadlock.</p></details>"), ("Deadlock", "")) >= Likely);
}

#[test]
fn other_languages_are_compared_by_their_words() {
    let title = ("文件句柄没有关闭", "");
    assert!(compare(title, ("没有关闭文件句柄会泄漏", "")) >= Likely);
    assert_eq!(compare(title, ("除数可能为零", "")), Different);
}

#[test]
fn a_huge_text_is_read_only_at_its_start() {
    let body = format!("SQL injection. {} deadlock", "größe ".repeat(500_000));
    assert!(compare(("", &body), ("SQL injection", "")) >= Likely);
    assert_eq!(compare(("", &body), ("Deadlock", "")), Different);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn likeness_is_symmetric_and_reflexive(picks in prop::collection::vec(prop::collection::vec(0..20usize, 0..12), 4)) {
        let parts = [
            "null ", "lock ", "never ", "closed ", "race. ", "query ", "loop ", "ledger ", "`", "```\n", "<", ">",
            "<details>", "</details>", "<!--", "\n\n", "İ", "文", "\0", "![",
        ];
        let texts: Vec<String> = picks.iter().map(|picks| picks.iter().map(|&pick| parts[pick]).collect()).collect();
        let (a, b) = (Subject::new(&texts[0], &texts[1], CODE), Subject::new(&texts[2], &texts[3], ""));
        prop_assert_eq!(a.likeness(&b), b.likeness(&a));
        prop_assert_eq!(a.likeness(&a), Certain);
    }
}
