use crate::Window;

#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    pub count: usize,
    pub mean: u64,
    pub max: u32,
}

impl Summary {
    pub fn of(window: &Window) -> Self {
        let samples = window.samples();
        let total: u64 = samples.iter().copied().map(u64::from).sum();
        Self {
            count: samples.len(),
            mean: total / samples.len() as u64,
            max: samples.iter().copied().max().unwrap_or(0),
        }
    }
}
