//! What `serve`, `cdp` and `demo` share: a listener, a runtime and an orderly end.

use std::net::SocketAddr;

use axum::Router;
use axum::serve::ListenerExt;
use session::{Config, FileAccess};
use tokio::net::TcpListener;

use crate::{Outcome, lines};

/// Each running call takes a thread. `--max-sessions` is the limit that counts.
const MAX_CALLS: usize = 1 << 16;

/// The settings for sessions that others drive: no files, no private addresses, no shared login.
pub fn for_remote_callers(mut config: Config) -> Outcome<Config> {
    if config.state.is_some() || config.files.is_some() {
        return Err("a server neither reads nor writes files: leave out --state and --files".into());
    }
    config.refuse_private = true;
    config.chrome_only_if_named = true;
    config.file_access = FileAccess::Never;
    session::Session::new(config.clone())?;
    Ok(config)
}

pub fn block_on(server: impl Future<Output = Outcome>) -> Outcome {
    let runtime =
        tokio::runtime::Builder::new_current_thread().max_blocking_threads(MAX_CALLS).enable_all().build()?;
    let outcome = runtime.block_on(server);
    runtime.shutdown_background();
    outcome
}

pub async fn listen(address: SocketAddr) -> Outcome<TcpListener> {
    let bound = TcpListener::bind(address).await;
    Ok(bound.map_err(|error| format!("cannot listen on {address}: {error}; choose another with --listen"))?)
}

/// Announces `path` on standard error, and serves until `stop` ends and open requests are answered.
pub async fn serve(
    listener: TcpListener,
    path: &str,
    routes: Router,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Outcome {
    let url = format!("http://{}{path}", listener.local_addr()?);
    lines::log_events(&[serde_json::json!({"event": "listening", "data": {"url": url}})]);
    // Short messages follow each other closely, and none may wait for the last one's acknowledgement.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, routes).with_graceful_shutdown(stop).await?)
}

/// Ends at Ctrl-C, or at the SIGTERM of a service manager. The signals are caught from this call on.
pub fn interruption() -> Outcome<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// A session takes three descriptors, and the usual soft limit is 1,024, or 256 on macOS.
pub fn allow_many_descriptors() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        const MACOS_CEILING: u64 = 10_240;
        let mut limit = getrlimit(Resource::Nofile);
        limit.current = limit.current.map(|soft| soft.max(limit.maximum.unwrap_or(MACOS_CEILING)));
        // If this fails, a session that cannot start says why.
        let _ = setrlimit(Resource::Nofile, limit);
    }
}
