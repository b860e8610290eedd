//! The HTTP endpoints and the WebSocket. Whoever mounts them decides who may come in.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::{Path, RawQuery, Request, State};
use axum::http::header::{CONNECTION, HOST, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, UPGRADE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, put};
use axum::{Json, Router};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error as SocketError, Message};

use crate::connection::Connection;
use crate::session::{Session, Subject};
use crate::target::Target;
use crate::{Browser, PRODUCT, PROTOCOL_VERSION};

/// The library clears this much before every read.
const READ_BUFFER_BYTES: usize = 16 << 10;
/// How long a connection that is ending may take to read its last messages.
const FAREWELL: Duration = Duration::from_secs(1);

type Shared = State<Arc<Browser>>;
type Refusal = (StatusCode, String);

pub fn routes(browser: Arc<Browser>) -> Router {
    Router::new()
        .route("/", get(connect_to_browser))
        .route("/devtools/browser", get(connect_to_browser))
        .route("/devtools/browser/{id}", get(connect_to_browser))
        .route("/devtools/page/{id}", get(connect_to_page))
        .route("/json/version", get(version))
        .route("/json/version/", get(version))
        .route("/json", get(list))
        .route("/json/", get(list))
        .route("/json/list", get(list))
        .route("/json/new", put(open))
        .route("/json/activate/{id}", get(activate))
        .route("/json/close/{id}", get(close))
        .with_state(browser)
}

fn socket_url(headers: &HeaderMap, path: &str) -> String {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    format!("ws://{host}/devtools/{path}")
}

async fn version(State(browser): Shared, headers: HeaderMap) -> Json<Value> {
    Json(json!({
        "Browser": PRODUCT,
        "Protocol-Version": PROTOCOL_VERSION,
        "User-Agent": browser.settings.user_agent(),
        "webSocketDebuggerUrl": socket_url(&headers, &format!("browser/{}", browser.id)),
    }))
}

fn describe(target: &Target, headers: &HeaderMap) -> Value {
    let (url, title) = target.location();
    let socket = socket_url(headers, &format!("page/{}", target.id));
    json!({"description": "", "id": target.id, "title": title, "type": "page", "url": url, "webSocketDebuggerUrl": socket})
}

async fn list(State(browser): Shared, headers: HeaderMap) -> Json<Value> {
    Json(browser.pages().iter().rev().map(|target| describe(target, &headers)).collect())
}

async fn open(
    State(browser): Shared,
    RawQuery(url): RawQuery,
    headers: HeaderMap,
) -> Result<Json<Value>, Refusal> {
    let url = percent_encoding::percent_decode_str(url.as_deref().unwrap_or_default()).decode_utf8_lossy();
    let target = browser.open_page(&browser.default_context, &url);
    Ok(Json(describe(&*target.map_err(|error| (StatusCode::BAD_REQUEST, error.message))?, &headers)))
}

fn find(browser: &Browser, id: &str) -> Result<Arc<Target>, Refusal> {
    browser.page(id).map_err(|_| (StatusCode::NOT_FOUND, "No such target id".into()))
}

async fn activate(State(browser): Shared, Path(id): Path<String>) -> Result<&'static str, Refusal> {
    find(&browser, &id).map(|_| "Target activated")
}

async fn close(State(browser): Shared, Path(id): Path<String>) -> Result<&'static str, Refusal> {
    find(&browser, &id).map(|target| browser.close_page(&target)).map(|()| "Target is closing")
}

async fn connect_to_browser(State(browser): Shared, request: Request) -> Result<Response, Refusal> {
    upgrade(browser, Subject::Browser, request)
}

async fn connect_to_page(
    State(browser): Shared,
    Path(id): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    let target = find(&browser, &id)?;
    upgrade(browser, Subject::Page(target), request)
}

fn upgrade(browser: Arc<Browser>, subject: Subject, mut request: Request) -> Result<Response, Refusal> {
    let headers = request.headers();
    let is_socket =
        headers.get(UPGRADE).is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(b"websocket"));
    let Some(key) = headers.get(SEC_WEBSOCKET_KEY).filter(|_| is_socket) else {
        return Err((
            StatusCode::UPGRADE_REQUIRED,
            "This is a WebSocket; /json/version describes the server".into(),
        ));
    };
    let accept = derive_accept_key(key.as_bytes());
    let Ok(seat) = browser.seats.clone().try_acquire_owned() else {
        let way_out = "Too many connections: close one, or raise --max-connections";
        return Err((StatusCode::SERVICE_UNAVAILABLE, way_out.into()));
    };
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Ok(stream) = upgraded.await else { return };
        let limit = Some(browser.settings.max_message_bytes);
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let config = config.max_message_size(limit).max_frame_size(limit);
        let socket = WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config)).await;
        let (connection, unsent) = Connection::new();
        let session = browser.connect(Arc::new(connection), subject);
        converse(&browser, &session, socket, unsent).await;
        drop(seat);
    });
    let headers = [(CONNECTION, "Upgrade"), (UPGRADE, "websocket"), (SEC_WEBSOCKET_ACCEPT, &accept)];
    Ok((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
}

async fn converse(
    browser: &Arc<Browser>,
    session: &Arc<Session>,
    socket: WebSocketStream<TokioIo<Upgraded>>,
    mut unsent: UnboundedReceiver<String>,
) {
    let (connection, (mut sink, mut stream)) = (&session.connection, socket.split());
    let reading = async {
        loop {
            match stream.next().await {
                Some(Ok(Message::Text(text))) => browser.receive(session, text.as_bytes()),
                Some(Ok(Message::Binary(bytes))) => browser.receive(session, &bytes),
                Some(Ok(_)) => {}
                Some(Err(SocketError::Capacity(_))) => {
                    let reason = "the message is too long; raise --max-request-bytes".into();
                    return Some(CloseFrame { code: CloseCode::Size, reason });
                }
                Some(Err(_)) | None => return None,
            }
            // Messages that are buffered already would never make this task wait for the others.
            tokio::task::consume_budget().await;
        }
    };
    let writing = async {
        while let Some(text) = unsent.recv().await {
            connection.unsent_bytes.fetch_sub(text.len(), Ordering::Relaxed);
            sink.feed(Message::text(text)).await?;
            if unsent.is_empty() {
                sink.flush().await?;
            }
        }
        Ok::<(), SocketError>(())
    };
    let reason = tokio::select! {
        reason = reading => reason,
        _ = writing => None,
        () = connection.hang_up.notified() => None,
    };
    browser.detach(session);
    let farewell = async {
        while let Ok(text) = unsent.try_recv() {
            sink.feed(Message::text(text)).await?;
        }
        sink.send(Message::Close(reason)).await
    };
    tokio::time::timeout(FAREWELL, farewell).await.ok();
}
