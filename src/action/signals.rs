//! Stops the process when the runner cancels the job.

use std::io;

use tokio::signal::unix::{SignalKind, signal};

/// In a container we are process 1, which ignores every signal that it does not handle. The handler has a
/// thread of its own, so that no work can hold it up.
pub fn exit_when_cancelled() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let (mut interrupt, mut terminate) = {
        let _context = runtime.enter();
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    std::thread::spawn(move || {
        std::process::exit(runtime.block_on(async {
            tokio::select! {
                _ = interrupt.recv() => 130,
                _ = terminate.recv() => 143,
            }
        }))
    });
    Ok(())
}
