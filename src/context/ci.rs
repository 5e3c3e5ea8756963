//! Which checks the reviewer hears of, and which we wait for.

use crate::pull::{Check, CheckState};
use crate::settings::Settings;

/// The job that we run in.
#[derive(Clone, Debug, Default)]
pub struct OwnJob {
    pub run: u64,
    /// Its key in the workflow file. Its check may have another name.
    pub key: String,
}

/// Drops our own job, which is always running. Its siblings stay, as they may be the tests.
pub fn without_own_job(checks: &mut Vec<Check>, own: &OwnJob) {
    let running_here =
        |check: &Check| check.state == CheckState::Running && check.job.is_some_and(|(run, _)| run == own.run);
    let named = |check: &Check| check.name.rsplit(" / ").next().is_some_and(|name| name.eq_ignore_ascii_case(&own.key));
    let alone = checks.iter().filter(|check| running_here(check)).count() == 1;
    checks.retain(|check| !(running_here(check) && (alone || named(check))));
}

/// The names of the review bots that are visibly at work.
pub fn running_bots<'a>(checks: &[Check], settings: &'a Settings) -> Vec<&'a str> {
    let running = || checks.iter().filter(|check| check.state == CheckState::Running);
    let at_work = settings.other_bots.iter().filter(|bot| running().any(|check| bot.runs(check.app, &check.name)));
    at_work.map(|bot| bot.name.as_str()).collect()
}
