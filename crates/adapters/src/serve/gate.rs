//! What a request must pass before the MCP transport sees it: the token, and the cap on connections.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;

const SESSION_HEADER: &str = "mcp-session-id";

pub struct Gate {
    token: Option<String>,
    connections: Arc<LocalSessionManager>,
    max_connections: usize,
}

impl Gate {
    pub fn new(token: Option<&str>, connections: Arc<LocalSessionManager>, max_connections: usize) -> Self {
        Self { token: token.map(|token| token.trim().to_owned()), connections, max_connections }
    }

    fn is_authorised(&self, headers: &HeaderMap) -> bool {
        let Some(token) = &self.token else { return true };
        let offered = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        offered.is_some_and(|(scheme, offered)| {
            scheme.eq_ignore_ascii_case("bearer") && same_secret(offered.trim(), token)
        })
    }

    /// Takes back the connection that a response with these headers opened, if it is one too many.
    async fn is_over_capacity(&self, headers: &HeaderMap) -> bool {
        let Some(Ok(id)) = headers.get(SESSION_HEADER).map(|id| id.to_str()) else { return false };
        let mut open = self.connections.sessions.write().await;
        open.len() > self.max_connections && open.remove(id).is_some()
    }
}

pub async fn admit(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    if !gate.is_authorised(request.headers()) {
        let way_out = "Unauthorized: send the server's token as `Authorization: Bearer TOKEN`";
        return (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], way_out).into_response();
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

/// Takes as long wherever the two differ.
fn same_secret(a: &str, b: &str) -> bool {
    let difference =
        a.bytes().zip(b.bytes()).fold(0, |difference, (a, b)| std::hint::black_box(difference | (a ^ b)));
    a.len() == b.len() && difference == 0
}
