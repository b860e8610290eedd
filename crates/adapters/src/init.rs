//! Being a container's first process, to which the kernel delivers only the signals that it catches.

use std::{process, thread};

use tokio::signal::unix::{SignalKind, signal};

use crate::Outcome;

/// Makes SIGTERM and Ctrl-C end process 1, with the status that a shell reports for any other.
pub fn end_on_signals() -> Outcome {
    if process::id() != 1 {
        return Ok(());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let mut caught = runtime.block_on(async { signal(kind) })?;
        runtime.spawn(async move {
            caught.recv().await;
            process::exit(128 + kind.as_raw_value());
        });
    }
    thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    Ok(())
}
