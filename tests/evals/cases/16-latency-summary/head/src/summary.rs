use crate::Window;

#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    pub count: usize,
    pub mean: u64,
    pub median: u32,
    pub p95: u32,
    pub p99: u32,
    pub max: u32,
}

impl Summary {
    pub fn of(window: &Window) -> Self {
        let samples = window.samples();
        let total: u64 = samples.iter().copied().map(u64::from).sum();
        Self {
            count: samples.len(),
            mean: total / samples.len() as u64,
            median: percentile(window, 50),
            p95: percentile(window, 95),
            p99: percentile(window, 99),
            max: percentile(window, 100),
        }
    }
}

/// The smallest sample that `percent` (1 to 100) of the samples do not exceed.
fn percentile(window: &Window, percent: u64) -> u32 {
    let samples = window.samples();
    let rank = (samples.len() as u64 * percent).div_ceil(100);
    samples[rank as usize - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summarise(samples: impl IntoIterator<Item = u32>) -> Summary {
        Summary::of(&Window::close(samples.into_iter().collect()).unwrap())
    }

    #[test]
    fn ranks_of_two_hundred() {
        let summary = summarise(1..=200);
        assert_eq!(summary.median, 100);
        assert_eq!(summary.p95, 190);
        assert_eq!(summary.p99, 198);
        assert_eq!(summary.max, 200);
    }

    #[test]
    fn ranks_round_up() {
        let summary = summarise([10, 20, 900]);
        assert_eq!((summary.median, summary.p95), (20, 900));
    }

    #[test]
    fn one_sample_is_every_percentile() {
        let summary = summarise([7]);
        assert_eq!((summary.median, summary.p99, summary.max), (7, 7, 7));
    }
}
