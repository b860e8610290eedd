//! The one thread that does the I/O of every client in the process, started on first use.

use std::sync::LazyLock;
use std::thread;

use tokio::runtime::{Builder, Handle};

/// Name look-ups block, so they take threads: no more than this many.
const MAX_LOOKUP_THREADS: usize = 32;

pub(crate) fn handle() -> &'static Handle {
    static HANDLE: LazyLock<Handle> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread()
            .enable_io()
            .enable_time()
            .max_blocking_threads(MAX_LOOKUP_THREADS)
            .build()
            .expect("the system has an I/O poller to spare");
        let handle = runtime.handle().clone();
        thread::Builder::new()
            .name("net".to_owned())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))
            .expect("the system has a thread to spare");
        handle
    });
    &HANDLE
}
