//! A stateful fake GitHub on loopback, and a harness that runs jobs against it.
//!
//! It follows GitHub's documentation and public reports. It has not been compared with the real service.
//!
//! ```ignore
//! let fake = Fake::with_pr([("a.py", "x = 1\n")], [("a.py", "x = 1 / 0\n")]);
//! let run = fake.review(json!({ "findings": [finding] }));      // prepare, the model's answer, post
//! assert_eq!(run.post.output("result"), "findings");
//!
//! let thread = fake.world().our_thread("Division by zero").id;
//! fake.world().reply("maintainer", thread, "Agreed.");
//! fake.world().push(Change::new().replace("a.py", "1 / 0", "2"));
//! fake.world().inject(Fault::status(502).on("POST", "/reviews").after_write().times(1));
//! fake.job().review_with(&[("mode", "verdict")], json!({ "findings": [] }));
//! assert_eq!(fake.world().verdict(), Some(ReviewState::Approved));
//! ```
//!
//! # The world
//!
//! [`Fake::world`] locks the [`World`]: one repository with one pull request. Drop the guard before a step
//! runs, and take only one per statement, or the test hangs. [`Fake::reset`] starts over on the same ports.
//! Accounts are logins as REST spells them: `name`, `slug[bot]`, or `ghost` for a deleted one.
//!
//! | To | Use, on the world |
//! |---|---|
//! | move commits | `open`, `open_from_git`, `push`, `amend`, `rebase`, `merge_base_in`, `advance_base`, `commit_to`, `retarget`, `repo.forget`; see [`Change`] |
//! | set the scene | the fields `pr` (`draft`, `fork`, `closed`, `labels`, `issues`), `permissions`, `viewer`, `roles`, `protected_branches`, `actions_may_approve`, `dismiss_stale_approvals`, `patch_limit`, `tree_limit` |
//! | act as someone | `comment`, `comment_on`, `review`, `reply`, `resolve`, `unresolve`, `edit`, `delete_comment`, `dismiss` |
//! | report CI | `check("test").conclude("failure").log(Log::new(..))`, `status` |
//! | break things | `inject` a [`Fault`], `heal`, `traffic.latency` |
//! | see what was posted | `our_reviews`, `our_threads`, `our_thread`, `our_comments`, `our_bodies`, `times_visible`, `verdict` |
//! | see the requests | `traffic`: `requests`, `writes`, `unmodelled`, `token_leaked`, `peak_concurrency` |
//!
//! The token starts with `pull-requests: write` and read access to the rest, so it cannot resolve threads.
//! An unknown REST route, or a GraphQL document that `graphql/schema.graphql` does not allow, is refused and
//! listed by `traffic.unmodelled()`.
//!
//! # Jobs
//!
//! [`Fake::job`] and [`Fake::job_for`] make a [`Job`] in a new run. [`Job::step`] runs one phase of the binary and
//! returns a [`Step`]. [`Job::answer`] does so with a model's answer, and [`Job::review`] runs a whole pass.
//! [`Job::next_job`] and [`Job::download_from`] carry `.review-action/` across jobs. To run the library in this
//! process, take the variables from [`Job::env`] and the result from [`Step::read`].
//!
//! # Where it is simpler than GitHub
//!
//! - A rebase squashes the pull request into one commit, and the pull request's side wins every conflict.
//! - Object ids are not git's. There are no file modes, symlinks or submodules.
//! - A failed GraphQL field is nulled in place. GitHub nulls its parent when the field is non-null.
//! - There are no rate limits, except as faults.

// Each binary that includes this module uses only a part of it.
#![allow(dead_code, unused_imports)]

mod ci;
mod event;
mod graphql;
mod job;
mod pushes;
mod reply;
mod repo;
mod rest;
mod seen;
mod server;
mod step;
mod talk;
mod traffic;
mod world;

pub use ci::{Annotation, Check, Log};
pub use event::Event;
pub use job::{Inputs, Job, Run};
pub use repo::{Change, FileDiff, Side};
pub use seen::visible;
pub use server::Fake;
pub use step::{Env, Step, parse_outputs};
pub use talk::{Comment, Review, ReviewState, Thread};
pub use traffic::{Fault, Request};
pub use world::{ACTIONS_BOT, AUTHOR, Access, Issue, NUMBER, Permissions, REPOSITORY, TOKEN, World};
