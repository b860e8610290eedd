//! `serve`: MCP over Streamable HTTP, with a child process for each session.
//!
//! <https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http>

mod gate;
mod pool;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::routing::get;
use axum::{Json, Router, middleware};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use session::Config;

use self::gate::Gate;
use self::pool::{Connection, Pool};
use crate::cli::McpOptions;
use crate::{Outcome, VERSION, containment, http, mcp};

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Options {
    /// The address to listen on; any but loopback needs --token
    #[arg(long, default_value = "127.0.0.1:8931", value_name = "ADDRESS")]
    listen: SocketAddr,
    /// Require this bearer token; prefer the variable, which other users cannot see
    #[arg(long)]
    token: Option<String>,
    /// The names that clients reach this server by [default: loopback names on loopback, otherwise any]
    #[arg(long, value_delimiter = ',', value_name = "HOST")]
    public_host: Vec<String>,
    /// Accept requests from browser pages of this origin [default: none]
    #[arg(long, value_delimiter = ',', value_name = "ORIGIN")]
    allow_origin: Vec<url::Url>,
    /// The most sessions open at once
    #[arg(long, default_value_t = 256, value_name = "N")]
    max_sessions: usize,
    /// End a session after this long without a call
    #[arg(long, default_value_t = 600_000, value_name = "MS", value_parser = clap::value_parser!(u64).range(100..))]
    idle_ms: u64,
    #[command(flatten)]
    mcp: McpOptions,
}

pub fn run(options: Options, config: Config, max_request_bytes: usize) -> Outcome {
    match options.token.as_deref().map(str::trim) {
        Some("") => return Err("--token is empty".into()),
        None if !options.listen.ip().is_loopback() => {
            return Err(format!("listening on {} needs a token: set UNBROWSER_TOKEN", options.listen).into());
        }
        _ => {}
    }
    let config = containment::with_page_processes(http::for_remote_callers(config)?)?;
    allow_many_descriptors();
    http::block_on(serve(options, config, max_request_bytes))
}

async fn serve(options: Options, config: Config, max_request_bytes: usize) -> Outcome {
    let idle = Duration::from_millis(options.idle_ms);
    let pool = Arc::new(Pool::new(config, options.mcp.max_tokens, options.max_sessions, idle));
    tokio::spawn(pool.clone().expire_idle_sessions());

    let mut connections = LocalSessionManager::default();
    connections.session_config.keep_alive = Some(idle);
    let connections = Arc::new(connections);
    let transport = transport_config(&options).with_max_request_body_bytes(max_request_bytes);
    let close_streams = transport.cancellation_token.clone();
    let new_server = {
        let pool = pool.clone();
        move || Ok(mcp::Server::new(Connection::new(pool.clone()), options.mcp))
    };
    let gate = Gate::new(options.token.as_deref(), connections.clone(), options.max_sessions);
    let health = {
        let pool = pool.clone();
        async move || Json(json!({"status": "ok", "version": VERSION, "sessions": pool.len()}))
    };
    let routes = Router::new()
        .route_service("/mcp", StreamableHttpService::new(new_server, connections, transport))
        .route_layer(middleware::from_fn_with_state(Arc::new(gate), gate::admit))
        .route("/health", get(health));

    let interruption = http::interruption()?;
    let stop = async move {
        interruption.await;
        pool.close().await;
        close_streams.cancel();
    };
    http::serve(http::listen(options.listen).await?, "/mcp", routes, stop).await
}

/// `Host` stops a page from reaching a tokenless server by DNS rebinding; `Origin` stops it directly.
fn transport_config(options: &Options) -> StreamableHttpServerConfig {
    let origins = options.allow_origin.iter().filter_map(|origin| {
        Some(format!("{}://{}:{}", origin.scheme(), origin.host_str()?, origin.port_or_known_default()?))
    });
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .with_allowed_origins(origins)
        .enforce_origin_validation();
    if options.public_host.is_empty() && !options.listen.ip().is_loopback() {
        return config.disable_allowed_hosts();
    }
    let own_names = LOOPBACK_HOSTS.map(String::from).into_iter().chain([options.listen.ip().to_string()]);
    config.with_allowed_hosts(own_names.chain(options.public_host.iter().cloned()))
}

/// A session takes three descriptors, and the usual soft limit is 1,024, or 256 on macOS.
fn allow_many_descriptors() {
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
