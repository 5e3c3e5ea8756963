//! How many bytes a prompt may take, and who gets them.
//!
//! Linux caps one environment variable at 128 KiB, and claude-code-action puts all its inputs into one, as
//! the runner's `toJson` writes them. One byte more and the model step never starts.

const VARIABLE_BYTES: usize = 131_072;
/// `ALL_INPUTS=`, the final NUL, and the action's inputs at their defaults.
const OTHER_INPUTS_BYTES: usize = 12 + 1136;
/// An API key and a token. An App's token runs to about 520 characters.
const CREDENTIALS_BYTES: usize = 700;
/// For the arguments that the workflow adds.
const USER_BYTES: usize = 4096;

#[inline(always)]
fn char_cost(c: char) -> usize {
    match c {
        '"' | '\\' | '\u{8}' | '\t' | '\n' | '\u{c}' | '\r' => 2,
        '\0'..='\x1f' | '\u{85}' | '\u{2028}' | '\u{2029}' => 6,
        _ => c.len_utf8(),
    }
}

/// The bytes that `toJson` makes of `text`.
pub fn cost(text: &str) -> usize {
    text.chars().map(char_cost).sum()
}

/// The longest start of `text` that costs at most `bytes`.
pub fn affordable(text: &str, bytes: usize) -> &str {
    let mut spent = 0;
    let end = text.char_indices().find(|&(_, c)| {
        spent += char_cost(c);
        spent > bytes
    });
    end.map_or(text, |(at, _)| &text[..at])
}

/// What is left for the prompt beside our other inputs to the model step.
pub fn for_prompt<'a>(our_inputs: impl IntoIterator<Item = &'a str>) -> usize {
    let ours: usize = our_inputs.into_iter().map(cost).sum();
    (VARIABLE_BYTES - OTHER_INPUTS_BYTES - CREDENTIALS_BYTES - USER_BYTES).saturating_sub(ours)
}

/// The most that a block may take while others wait. The tiers are served in this order, and each one's
/// fractions are of what the tiers before it left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    Brief(usize),
    Threads(usize),
    Rest(usize),
}

impl Share {
    fn tier_and_divisor(self) -> (usize, usize) {
        match self {
            Self::Brief(divisor) => (0, divisor),
            Self::Threads(divisor) => (1, divisor),
            Self::Rest(divisor) => (2, divisor),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grant {
    pub share: usize,
    pub granted: usize,
}

/// Gives each claim, a share and a need, what it needs up to its share. Returns what is left too.
pub fn apportion(total: usize, claims: &[(Share, usize)]) -> (Vec<Grant>, usize) {
    let (mut grants, mut left) = (vec![Grant::default(); claims.len()], total);
    for tier in 0..3 {
        let pool = left;
        for (grant, (share, need)) in grants.iter_mut().zip(claims) {
            let (own_tier, divisor) = share.tier_and_divisor();
            if own_tier == tier {
                *grant = Grant { share: pool / divisor, granted: (pool / divisor).min(*need).min(left) };
                left -= grant.granted;
            }
        }
    }
    (grants, left)
}

/// Divides `left` evenly among those that still need some, and gives what one cannot use to the others.
pub fn spread(mut left: usize, grants: &mut [Grant], needs: &[usize]) {
    let mut hungry: Vec<_> =
        grants.iter_mut().zip(needs).map(|(grant, need)| (need.saturating_sub(grant.granted), grant)).collect();
    hungry.sort_by_key(|(lack, _)| *lack);
    let count = hungry.len();
    for (served, (lack, grant)) in hungry.into_iter().enumerate() {
        let more = lack.min(left / (count - served));
        grant.granted += more;
        left -= more;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cost_is_what_the_runner_writes() {
        let text: String = ('\0'..='\u{2030}').chain(['😀']).collect();
        let by_serde = serde_json::to_string(&text).unwrap().len() - 2;
        // The runner also escapes U+0085, U+2028 and U+2029.
        assert_eq!(cost(&text), by_serde + (6 - 2) + 2 * (6 - 3));
        assert_eq!(affordable("a\"b", 2), "a");
    }

    #[test]
    fn no_block_starves_another() {
        let claims = [(Share::Threads(2), 9000), (Share::Rest(3), 9000), (Share::Rest(8), 10)];
        let (mut grants, left) = apportion(1200, &claims);
        assert_eq!((grants.iter().map(|grant| grant.granted).collect::<Vec<_>>(), left), (vec![600, 200, 10], 390));
        spread(left, &mut grants, &claims.map(|(_, need)| need));
        assert_eq!(grants.iter().map(|grant| grant.granted).collect::<Vec<_>>(), [795, 395, 10]);
    }
}
