//! `cdp`: the Chrome DevTools Protocol, for Playwright, Puppeteer and the agents built on them.

use std::env;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::middleware;
use confine::Grants;
use session::Config;

use crate::door::{self, Door};
use crate::{Outcome, containment, http};

#[derive(clap::Args)]
#[group(id = "cdp")]
pub struct Options {
    /// The address to listen on; any but loopback needs --token
    #[arg(long, default_value = "127.0.0.1:9222", value_name = "ADDRESS")]
    listen: SocketAddr,
    #[command(flatten)]
    door: door::Options,
    /// The most clients connected at once
    #[arg(long, default_value_t = 256, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    max_connections: u16,
    /// The most pages, and the most browser contexts, that clients may have open
    #[arg(long, default_value_t = 256, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    max_pages: u16,
}

pub fn run(options: Options, mut config: Config, max_message_bytes: usize) -> Outcome {
    let door = Door::new(&options.door, options.listen)?;
    if config.state.is_some() {
        return Err("a client of cdp brings its own cookies: leave out --state".into());
    }
    if !door.is_local {
        config = http::for_remote_callers(config)?;
    }
    http::allow_many_descriptors();
    let mut profile = config.profile()?;
    config.confine(grants(&config, &door))?.into_iter().for_each(containment::warn_of_gaps);
    profile.tabs_made = Some(Arc::default());
    let browser = cdp::Browser::new(cdp::Settings {
        profile,
        max_message_bytes,
        max_connections: options.max_connections.into(),
        max_pages: options.max_pages.into(),
        is_local: door.is_local,
        file_name: session::download_name,
    })?;
    let routes =
        cdp::routes(browser.clone()).layer(middleware::from_fn_with_state(Arc::new(door), door::admit));
    http::block_on(async {
        let interruption = http::interruption()?;
        let stop = async move {
            tokio::select! {
                () = interruption => {}
                () = browser.closed() => {}
            }
        };
        http::serve(http::listen(options.listen).await?, "", routes, stop).await
    })
}

/// Drivers download into the temporary folder, and upload from there and from the working directory.
fn grants(config: &Config, door: &Door) -> Grants {
    // Each new context reads the client's certificate.
    let read = [&config.client_cert, &config.client_key].into_iter().flatten().cloned().collect();
    let mut grants = Grants { read, write: Vec::new(), name_service: true };
    if door.is_local {
        let home = env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
        let is_narrow = |folder: &PathBuf| folder.parent().is_some() && !home.starts_with(folder);
        grants.read.extend(env::current_dir().ok().filter(is_narrow));
        grants.write.push(env::temp_dir());
    }
    grants
}
