//! The pages bundled with the demo, so that it works offline. All are invented.

use axum::Router;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, Html};
use axum::routing::get;

pub struct Sample {
    pub name: &'static str,
    pub about: &'static str,
    pub path: &'static str,
    status: StatusCode,
    headers: &'static [(&'static str, &'static str)],
    html: &'static str,
}

pub const SAMPLES: [Sample; 4] = [
    Sample {
        name: "Article",
        about: "A story among menus and banners",
        path: "/article",
        status: StatusCode::OK,
        headers: &[],
        html: include_str!("samples/article.html"),
    },
    Sample {
        name: "Shop",
        about: "Products, filters and a search form",
        path: "/shop",
        status: StatusCode::OK,
        headers: &[],
        html: include_str!("samples/shop.html"),
    },
    Sample {
        name: "App",
        about: "Empty until its scripts run",
        path: "/app",
        status: StatusCode::OK,
        headers: &[],
        html: include_str!("samples/app.html"),
    },
    Sample {
        name: "Bot check",
        about: "A check that keeps bots out",
        path: "/challenge",
        status: StatusCode::FORBIDDEN,
        headers: &[("cf-mitigated", "challenge")],
        html: include_str!("samples/challenge.html"),
    },
];

pub fn routes() -> Router {
    let departures = get(([("content-type", "application/json")], include_str!("samples/departures.json")));
    SAMPLES.iter().fold(Router::new().route("/api/departures", departures), |routes, sample| {
        let (status, headers, html) = (sample.status, sample.headers, sample.html);
        routes.route(
            sample.path,
            get(async move || (status, AppendHeaders(headers.iter().copied()), Html(html))),
        )
    })
}
