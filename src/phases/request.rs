//! What the event asks of a run.

use super::Step;
use super::fault::Fault;
use crate::action::event::{Command, Event};
use crate::context::spend::Skip;
use crate::github::GitHub;

pub struct Request {
    pub number: u64,
    pub event: Event,
    pub command: Option<Command>,
    /// Review the patch even if it is known.
    pub force: bool,
}

impl Request {
    /// The inner error is an event that asks for nothing.
    pub fn read(step: &Step) -> Result<Result<Self, Skip>, Fault> {
        let (mut event, given) = (Event::read(step.env)?, step.inputs.pr_number()?);
        if given.is_some_and(|number| Some(number) != event.number) {
            // The payload is about another pull request, so it hints at nothing.
            event = Event { name: event.name, comment: event.comment, ..Event::default() };
        }
        let command = event.comment.as_ref().and_then(|comment| comment.command);
        if event.name == "merge_group" {
            return Ok(Err(Skip::MergeGroup));
        }
        if event.comment.is_some() && (command.is_none() || given.or(event.number).is_none()) {
            return Ok(Err(Skip::NoCommand));
        }
        let unknown =
            || Fault::new(format!("a `{}` event names no pull request: set the input `pr_number`", event.name));
        let number = given.or(event.number).ok_or_else(unknown)?;
        Ok(Ok(Self { number, event, command, force: command.is_some() }))
    }

    /// A comment starts a review only if its author may write. It then gets a reaction.
    pub async fn admit(&self, github: &GitHub, dry_run: bool) -> Result<bool, Fault> {
        let Some(comment) = &self.event.comment else { return Ok(true) };
        let may_write = github.may_write(&comment.author).await;
        let may_write = may_write.map_err(|error| Fault::of("the commenter's rights cannot be read", &error))?;
        if may_write
            && !dry_run
            && let Err(error) = github.react(comment.id, "eyes").await
        {
            tracing::info!("The comment gets no reaction: {error}");
        }
        Ok(may_write)
    }
}
