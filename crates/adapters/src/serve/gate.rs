//! What a request must pass before the MCP transport sees it: the token, and the cap on connections.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;

use crate::door::Door;

const SESSION_HEADER: &str = "mcp-session-id";

pub struct Gate {
    door: Door,
    connections: Arc<LocalSessionManager>,
    max_connections: usize,
}

impl Gate {
    pub fn new(door: Door, connections: Arc<LocalSessionManager>, max_connections: usize) -> Self {
        Self { door, connections, max_connections }
    }

    /// Takes back the connection that a response with these headers opened, if it is one too many.
    async fn is_over_capacity(&self, headers: &HeaderMap) -> bool {
        let Some(Ok(id)) = headers.get(SESSION_HEADER).map(|id| id.to_str()) else { return false };
        let mut open = self.connections.sessions.write().await;
        open.len() > self.max_connections && open.remove(id).is_some()
    }
}

pub async fn admit(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    if let Some(challenge) = gate.door.challenge(request.headers()) {
        return challenge;
    }
    let ends_connection = request.method() == Method::DELETE;
    let mut response = next.run(request).await;
    // rmcp answers 202, which the official Python client reports as a failure.
    if ends_connection && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    if gate.is_over_capacity(response.headers()).await {
        let way_out = "Too many sessions: end one, try later, or raise --max-sessions";
        return (StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, "5")], way_out).into_response();
    }
    response
}
