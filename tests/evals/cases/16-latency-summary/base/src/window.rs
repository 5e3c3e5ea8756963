/// The latencies of one reporting period, in microseconds.
pub struct Window {
    samples: Vec<u32>,
}

impl Window {
    /// Returns `None` for a period without requests.
    pub fn close(mut samples: Vec<u32>) -> Option<Self> {
        samples.sort_unstable();
        (!samples.is_empty()).then_some(Self { samples })
    }

    pub fn samples(&self) -> &[u32] {
        &self.samples
    }

    /// How many requests finished within `limit`.
    pub fn within(&self, limit: u32) -> usize {
        self.samples.partition_point(|&sample| sample <= limit)
    }
}
