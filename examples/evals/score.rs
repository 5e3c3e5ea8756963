//! Scores a review against a case's defects, by line.

use review_action::diff::anchor::{Place, Span};

use crate::common::case::Defect;

/// How many lines a comment may stand from a defect.
const TOLERANCE: u32 = 2;

fn hits(place: &Place, defect: &Defect) -> bool {
    defect.places.iter().any(|at| {
        let near = |span: Span| span.distance(Span(at.lines.0, at.lines.1)) <= TOLERANCE;
        at.file == place.path && at.side == place.side && place.span.is_some_and(near)
    })
}

/// For each defect, the finding that hits it. No finding counts twice, and no other pairing has more hits.
pub fn pair(findings: &[&Place], defects: &[Defect]) -> Vec<Option<usize>> {
    let near = |place: &&Place| (0..defects.len()).filter(|at| hits(place, &defects[*at])).collect();
    let choices: Vec<Vec<usize>> = findings.iter().map(near).collect();
    let mut holders = vec![None; defects.len()];
    for finding in 0..findings.len() {
        claim(finding, &choices, &mut holders, &mut vec![false; defects.len()]);
    }
    holders
}

/// Takes a defect that is free, or whose holder can move on to another.
fn claim(finding: usize, choices: &[Vec<usize>], holders: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    for &defect in &choices[finding] {
        let first_try = !std::mem::replace(&mut tried[defect], true);
        if first_try && holders[defect].is_none_or(|holder| claim(holder, choices, holders, tried)) {
            holders[defect] = Some(finding);
            return true;
        }
    }
    false
}

/// The counts over any number of cases.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub hits: usize,
    pub findings: usize,
    pub defects: usize,
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let percent = |part: usize, whole: usize| match whole {
            0 => "n/a".to_owned(),
            _ => format!("{:.1}", 100.0 * part as f64 / whole as f64),
        };
        let Self { hits, findings, defects } = *self;
        let (precision, recall) = (percent(hits, findings), percent(hits, defects));
        let f1 = percent(2 * hits, findings + defects);
        write!(f, "precision {precision} ({hits}/{findings}), recall {recall} ({hits}/{defects}), F1 {f1}")
    }
}

#[cfg(test)]
mod tests {
    use review_action::finding::{Severity, Side};

    use super::*;
    use crate::common::case::Lines;

    fn defect(places: &[(u32, u32)]) -> Defect {
        let places = places.iter().map(|&lines| Lines { file: "a.py".into(), lines, side: Side::Right }).collect();
        Defect { what: String::new(), severity: Severity::Blocking, places }
    }

    fn at(first: u32, last: u32) -> Place {
        Place { path: "a.py".into(), side: Side::Right, span: Some(Span(first, last)) }
    }

    #[test]
    fn a_hit_is_within_two_lines_of_any_place() {
        let defect = defect(&[(10, 11), (30, 30)]);
        let hit: Vec<_> = (1..40).filter(|line| hits(&at(*line, *line), &defect)).collect();
        assert_eq!(hit, [8, 9, 10, 11, 12, 13, 28, 29, 30, 31, 32]);
        assert!(hits(&at(5, 8), &defect) && !hits(&at(14, 27), &defect));
    }

    #[test]
    fn another_file_another_side_or_no_line_is_no_hit() {
        let (defect, on_it) = (defect(&[(1, 1)]), at(1, 1));
        assert!(!hits(&Place { path: "b.py".into(), ..on_it.clone() }, &defect));
        assert!(!hits(&Place { side: Side::Left, ..on_it.clone() }, &defect));
        assert!(!hits(&Place { span: None, ..on_it }, &defect));
    }

    #[test]
    fn a_finding_and_a_defect_each_count_once() {
        assert_eq!(pair(&[&at(5, 5), &at(6, 6)], &[defect(&[(5, 5)])]), [Some(0)]);
        assert_eq!(pair(&[&at(5, 5)], &[defect(&[(5, 5)]), defect(&[(6, 6)])]), [Some(0), None]);
    }

    #[test]
    fn the_order_of_findings_costs_no_hit() {
        let defects = [defect(&[(10, 10)]), defect(&[(14, 14)])];
        assert_eq!(pair(&[&at(12, 12), &at(9, 9)], &defects), [Some(1), Some(0)]);
        assert_eq!(pair(&[&at(9, 9), &at(12, 12)], &defects), [Some(0), Some(1)]);
    }

    #[test]
    fn figures_are_percentages_and_an_empty_share_has_none() {
        let shown = |hits, findings, defects| Tally { hits, findings, defects }.to_string();
        assert_eq!(shown(3, 4, 6), "precision 75.0 (3/4), recall 50.0 (3/6), F1 60.0");
        assert_eq!(shown(0, 0, 2), "precision n/a (0/0), recall 0.0 (0/2), F1 0.0");
    }
}
