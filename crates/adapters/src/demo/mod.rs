//! `demo`: a web page that shows what an agent sees of a source. Visitors choose from a fixed list.

mod inspect;
mod samples;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Path, Query, Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, X_CONTENT_TYPE_OPTIONS};
use axum::http::{StatusCode, uri::Authority};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::json;
use session::Config;
use tokio::sync::Semaphore;
use url::{Host, Url};

use crate::{Outcome, http};

const INSPECTIONS_AT_ONCE: usize = 4;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

#[derive(clap::Args)]
#[group(id = "demo")]
pub struct Options {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1:8932", value_name = "ADDRESS")]
    listen: SocketAddr,
    /// Offer this page in place of the bundled samples; repeat it for more
    #[arg(long, value_name = "URL")]
    source: Vec<Url>,
}

#[derive(Serialize)]
struct Source {
    name: String,
    about: String,
    url: String,
}

struct Demo {
    sources: Vec<Source>,
    config: Config,
    turns: Arc<Semaphore>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(default)]
    scripts: bool,
}

pub fn run(options: Options, config: Config) -> Outcome {
    let mut config = http::for_remote_callers(config)?;
    http::block_on(async move {
        let sources = match options.source.is_empty() {
            true => serve_samples(&mut config).await?,
            false => options.source.iter().map(Source::at).collect(),
        };
        let demo = Demo { sources, config, turns: Arc::new(Semaphore::new(INSPECTIONS_AT_ONCE)) };
        let asset = |kind, body: &'static str| get(([(CONTENT_TYPE, kind)], body));
        let routes = Router::new()
            .route("/", get(Html(include_str!("assets/index.html"))))
            .route("/demo.css", asset("text/css; charset=utf-8", include_str!("assets/demo.css")))
            .route("/demo.js", asset("text/javascript; charset=utf-8", include_str!("assets/demo.js")))
            .route("/sources", get(async |State(demo): State<Arc<Demo>>| Json(json!(demo.sources))))
            .route("/sources/{index}", get(show_source))
            .layer(middleware::from_fn_with_state(options.listen.ip().is_loopback(), protect))
            .with_state(Arc::new(demo));
        http::serve(http::listen(options.listen).await?, "/", routes, http::interruption()?).await
    })
}

impl Source {
    fn at(url: &Url) -> Self {
        Self {
            name: url.host_str().unwrap_or_default().into(),
            about: url.path().into(),
            url: url.to_string(),
        }
    }
}

/// Serves the samples on loopback, and lets sessions reach that address and nothing else.
async fn serve_samples(config: &mut Config) -> Outcome<Vec<Source>> {
    let listener = http::listen((Ipv4Addr::LOCALHOST, 0).into()).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async { axum::serve(listener, samples::routes()).await });
    config.refuse_private = false;
    config.allow_host = vec![address.to_string()];
    config.proxy = Some(String::new());
    let source = |sample: &samples::Sample| Source {
        name: sample.name.into(),
        about: sample.about.into(),
        url: format!("http://{address}{}", sample.path),
    };
    Ok(samples::SAMPLES.iter().map(source).collect())
}

async fn show_source(
    State(demo): State<Arc<Demo>>,
    Path(index): Path<usize>,
    Query(choice): Query<Choice>,
) -> Response {
    let failure = |status, message: &str| (status, Json(json!({"error": message}))).into_response();
    if index >= demo.sources.len() {
        return failure(StatusCode::NOT_FOUND, "There is no such source.");
    }
    let Ok(turn) = demo.turns.clone().try_acquire_owned() else {
        return failure(StatusCode::SERVICE_UNAVAILABLE, "The demo is busy; try again in a moment.");
    };
    let inspection = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        inspect::inspect(demo.config.clone(), &demo.sources[index].url, choice.scripts)
    });
    match inspection.await {
        Ok(Ok(inspection)) => Json(inspection).into_response(),
        Ok(Err(error)) => failure(StatusCode::BAD_GATEWAY, &error.to_string()),
        Err(panic) => failure(StatusCode::INTERNAL_SERVER_ERROR, &panic.to_string()),
    }
}

/// A demo on loopback answers only to loopback names, or a page could read it by DNS rebinding.
async fn protect(State(on_loopback): State<bool>, request: Request, next: Next) -> Response {
    let authority = request.headers().get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let names_loopback = match authority.and_then(|authority| Host::parse(authority.host()).ok()) {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    if on_loopback && !names_loopback {
        return (StatusCode::FORBIDDEN, "Forbidden: open the demo as localhost").into_response();
    }
    ([(CONTENT_SECURITY_POLICY, POLICY), (X_CONTENT_TYPE_OPTIONS, "nosniff")], next.run(request).await)
        .into_response()
}
