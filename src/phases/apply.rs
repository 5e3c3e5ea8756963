//! Carries out a plan, one write after another.

use super::fault::Fault;
use crate::github::{Error, GitHub, Mutation, Published, Refusal};
use crate::review::marker::{self, Kind};
use crate::review::memory::Memory;
use crate::review::plan::{Dismiss, Edit, Plan, Powers};
use crate::review::verdict::Verdict;

pub enum Applied {
    /// With the address of the review that now holds our memory.
    Done(Option<String>),
    /// GitHub refused the review. Read again, and plan with these.
    Again(Powers),
}

/// What is left to try after a refusal.
fn lowered(powers: Powers, refusal: Refusal, had_comments: bool) -> Option<Powers> {
    match refusal {
        Refusal::Approval => Some(Powers { may_approve: false, ..powers }),
        Refusal::OwnPull => Some(Powers { authority: None, ..powers }),
        // A new look at the pull request shows the draft, or the new head.
        Refusal::PendingReview | Refusal::Commit => Some(powers),
        Refusal::Other | Refusal::AlreadyDismissed => had_comments.then_some(Powers { max_inline: 0, ..powers }),
    }
}

fn comment_edit(edit: &Edit) -> Mutation<'_> {
    Mutation::EditComment { comment: &edit.node, body: &edit.body }
}

/// Whatever fails once the review stands is a warning, and the next run makes up for it.
pub async fn apply(
    github: &GitHub,
    number: u64,
    memory: &Memory<'_>,
    plan: &mut Plan,
    powers: Powers,
) -> Result<Applied, Fault> {
    let unposted = |error: Error| Fault::of("the review cannot be posted", &error);
    let dismiss = async |Dismiss { review, message }: &Dismiss| github.dismiss(number, *review, message).await;
    // Branch rules may forbid the dismissal. The findings are posted all the same, and then the run fails.
    let withdrawn = match &plan.withdraw {
        Some(approval) => {
            dismiss(approval).await.map_err(|error| Fault::of("our approval cannot be withdrawn", &error))
        }
        None => Ok(()),
    };
    let amended = github.mutate(&plan.amendments.iter().map(comment_edit).collect::<Vec<_>>()).await;
    amended.into_iter().collect::<Result<(), _>>().map_err(unposted)?;
    for spill in &plan.spills {
        github.post_comment(number, spill).await.map_err(unposted)?;
    }
    let mut holder = memory.holder.map(|post| Published { node: post.node.clone(), url: post.url.clone() });
    if let Some(review) = &plan.review {
        if let Some(draft) = memory.pending {
            github.delete_pending_review(number, draft).await.map_err(unposted)?;
        }
        match github.post_review(number, review).await {
            Ok(posted) => holder = Some(posted),
            Err(Error::Refused(refusal, said)) => {
                tracing::warn!("GitHub refused the review, so it is planned again: {said}");
                let again = lowered(powers, refusal, !review.comments.is_empty());
                return again.map(Applied::Again).ok_or_else(|| unposted(Error::Refused(refusal, said)));
            }
            Err(error) => return Err(unposted(error)),
        }
    }
    if let Some(Edit { node, body }) = &plan.ledger_edit {
        let outcomes = github.mutate(&[Mutation::EditReview { review: node, body }]).await;
        outcomes
            .into_iter()
            .collect::<Result<(), _>>()
            .map_err(|error| Fault::of("the review cannot be recorded", &error))?;
    }
    if let Some(block) = &plan.lift
        && let Err(error) = dismiss(block).await
    {
        tracing::warn!("Our request for changes cannot be dismissed, so a person has to do that: {error}");
        plan.verdict = Verdict::RequestChanges;
    }
    close(github, plan, holder.as_ref()).await;
    withdrawn.map(|()| Applied::Done(holder.map(|holder| holder.url)))
}

/// Resolves the threads of ended findings. Where that is refused, their comments are edited to show it.
async fn close(github: &GitHub, plan: &Plan, holder: Option<&Published>) {
    // `can_resolve` is not known to be reliable for bots, so a no is tried once before it is believed.
    let resolves = plan.closings.iter().map(|closing| Mutation::Resolve { thread: &closing.thread });
    let done = holder
        .zip(plan.closed_body.as_deref())
        .map(|(review, body)| Mutation::EditReview { review: &review.node, body });
    let outcomes = github.mutate(&resolves.chain(done).collect::<Vec<_>>()).await;
    let unresolved = plan.closings.iter().enumerate().filter(|(at, _)| !matches!(outcomes.get(*at), Some(Ok(()))));
    let edits: Vec<_> = unresolved.map(|(_, closing)| comment_edit(&closing.edit)).collect();
    if let Some(error) = github.mutate(&edits).await.into_iter().find_map(Result::err) {
        tracing::warn!("Some of our earlier comments cannot be brought up to date: {error}");
    }
}

/// Keeps one notice of a failure on the pull request, or none.
pub async fn set_notice(github: &GitHub, number: u64, memory: &Memory<'_>, text: Option<&str>) {
    let body = text.map(|text| format!("{}\n{text}", marker::write(memory.viewpoint.name, Kind::Notice, &())));
    let set = async {
        match (&body, memory.notices.first()) {
            (Some(body), Some(notice)) => github.edit_comment(notice.id, body).await?,
            (Some(body), None) => drop(github.post_comment(number, body).await?),
            (None, _) => {}
        }
        for notice in memory.notices.iter().skip(body.is_some().into()) {
            github.delete_comment(notice.id).await?;
        }
        Ok::<(), Error>(())
    };
    if let Err(error) = set.await {
        tracing::warn!("The notice of a failed review cannot be written or removed: {error}");
    }
}
