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
use crate::door::{self, Door};
use crate::{Outcome, VERSION, containment, http, mcp};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Options {
    /// The address to listen on; any but loopback needs --token
    #[arg(long, default_value = "127.0.0.1:8931", value_name = "ADDRESS")]
    listen: SocketAddr,
    #[command(flatten)]
    door: door::Options,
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
    let door = Door::new(&options.door, options.listen)?;
    let config = containment::with_page_processes(http::for_remote_callers(config)?)?;
    http::allow_many_descriptors();
    http::block_on(serve(options, door, config, max_request_bytes))
}

async fn serve(options: Options, door: Door, config: Config, max_request_bytes: usize) -> Outcome {
    let idle = Duration::from_millis(options.idle_ms);
    let pool = Arc::new(Pool::new(config, options.mcp.max_tokens, options.max_sessions, idle));
    tokio::spawn(pool.clone().expire_idle_sessions());

    let mut connections = LocalSessionManager::default();
    connections.session_config.keep_alive = Some(idle);
    let connections = Arc::new(connections);
    let transport = transport_config(&door).with_max_request_body_bytes(max_request_bytes);
    let close_streams = transport.cancellation_token.clone();
    let new_server = {
        let pool = pool.clone();
        move || Ok(mcp::Server::new(Connection::new(pool.clone()), options.mcp))
    };
    let gate = Gate::new(door, connections.clone(), options.max_sessions);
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

/// The transport checks `Host` and `Origin` itself.
fn transport_config(door: &Door) -> StreamableHttpServerConfig {
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .with_allowed_origins(door.origins.clone())
        .enforce_origin_validation();
    match &door.hosts {
        Some(hosts) => config.with_allowed_hosts(hosts.clone()),
        None => config.disable_allowed_hosts(),
    }
}
