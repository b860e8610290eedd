//! Every option of a session. Each is at once a field, a flag and an `UNBROWSER_*` variable.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind};

const MIB: u64 = 1 << 20;
const TIMEOUT_RANGE_MS: (u64, u64) = (1_000, 600_000);
const BRAVE_URL: &str = "https://api.search.brave.com/res/v1/web/search";
const DUCKDUCKGO_URL: &str = "https://html.duckduckgo.com/html/";

/// The options of a [`Session`](crate::Session). Start from `Config::default()` and set fields.
#[derive(Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Config {
    /// Load cookies and storage from this file, and save them back as they change
    #[arg(long, env = "UNBROWSER_STATE", value_name = "FILE", help_heading = "Session")]
    pub state: Option<PathBuf>,
    /// The folder for uploads, downloads and state files; over MCP, no other is used
    #[arg(long, env = "UNBROWSER_FILES", value_name = "DIR", help_heading = "Session")]
    pub files: Option<PathBuf>,
    /// Values that {{secret:NAME}} enters in type and fill, as {"NAME": {"value": …, "hosts": […]}}
    #[arg(long, env = "UNBROWSER_SECRETS", value_name = "FILE", help_heading = "Session")]
    pub secrets: Option<PathBuf>,
    /// Never fetch linked style sheets; text that only they hide then counts as visible
    #[arg(long, env = "UNBROWSER_NO_STYLESHEETS", value_parser = BoolishValueParser::new(), help_heading = "Session")]
    pub no_stylesheets: bool,
    /// Leave pages their process's files and system calls, under --mcp, serve, batch, crawl and cdp
    #[arg(long, env = "UNBROWSER_UNCONFINED", value_parser = BoolishValueParser::new(), help_heading = "Session")]
    pub unconfined: bool,

    /// What runs pages; auto is this runtime, then Chrome for a page that its scripts could not finish
    #[arg(
        long,
        env = "UNBROWSER_ENGINE",
        value_enum,
        default_value_t,
        ignore_case = true,
        help_heading = "Engines"
    )]
    pub engine: Engine,
    /// The executable of Chrome, Chromium or Edge [default: the first on PATH or in the usual places]
    #[arg(long, env = "UNBROWSER_CHROME", value_name = "PATH", help_heading = "Engines")]
    pub chrome: Option<PathBuf>,
    /// Attach to the running Chrome at this http, ws or wss URL, rather than start one
    #[arg(
        long,
        env = "UNBROWSER_CHROME_URL",
        hide_env_values = true,
        value_name = "URL",
        help_heading = "Engines"
    )]
    pub chrome_url: Option<String>,
    /// Show Chrome's window, so that a person can pass a check or a second factor
    #[arg(long, env = "UNBROWSER_CHROME_HEADED", value_parser = BoolishValueParser::new(), help_heading = "Engines")]
    pub chrome_headed: bool,

    /// The User-Agent header [default: Mozilla/5.0 (compatible; unbrowser/VERSION; like Gecko)]
    #[arg(long, env = "UNBROWSER_USER_AGENT", value_name = "TEXT", help_heading = "Network")]
    pub user_agent: Option<String>,
    /// An http, https or socks5 proxy for every request [default: HTTP_PROXY, HTTPS_PROXY, NO_PROXY]
    #[arg(
        long,
        env = "UNBROWSER_PROXY",
        hide_env_values = true,
        value_name = "URL",
        help_heading = "Network"
    )]
    pub proxy: Option<String>,
    /// Let any page lead to loopback, private and link-local addresses
    #[arg(long, env = "UNBROWSER_ALLOW_PRIVATE", value_parser = BoolishValueParser::new(), help_heading = "Network")]
    pub allow_private: bool,
    /// Reach these hosts only; repeat the flag or separate with commas
    #[arg(
        long,
        env = "UNBROWSER_ALLOW_HOST",
        value_name = "HOST",
        value_delimiter = ',',
        help_heading = "Network"
    )]
    pub allow_host: Vec<String>,
    /// Do not check these hosts' certificates; for development servers
    #[arg(
        long,
        env = "UNBROWSER_INSECURE_HOST",
        value_name = "HOST",
        value_delimiter = ',',
        help_heading = "Network"
    )]
    pub insecure_host: Vec<String>,
    /// A PEM certificate to show to servers that ask for one
    #[arg(long, env = "UNBROWSER_CLIENT_CERT", value_name = "FILE", help_heading = "Network")]
    pub client_cert: Option<PathBuf>,
    /// The PEM key of --client-cert, if it is not in that file
    #[arg(long, env = "UNBROWSER_CLIENT_KEY", value_name = "FILE", help_heading = "Network")]
    pub client_key: Option<PathBuf>,
    /// Show --client-cert to these hosts only
    #[arg(
        long,
        env = "UNBROWSER_CLIENT_CERT_HOST",
        value_name = "HOST",
        value_delimiter = ',',
        help_heading = "Network"
    )]
    pub client_cert_host: Vec<String>,

    /// Search through Brave's API [default: BRAVE_API_KEY, BRAVE_SEARCH_API_KEY]
    #[arg(
        long,
        env = "UNBROWSER_BRAVE_API_KEY",
        hide_env_values = true,
        value_name = "KEY",
        help_heading = "Search"
    )]
    pub brave_api_key: Option<String>,
    /// The endpoint of Brave's API
    #[arg(long, env = "UNBROWSER_BRAVE_URL", value_name = "URL", default_value = BRAVE_URL, help_heading = "Search")]
    pub brave_url: String,
    /// Search through this SearXNG instance, when there is no Brave key
    #[arg(long, env = "UNBROWSER_SEARXNG_URL", value_name = "URL", help_heading = "Search")]
    pub searxng_url: Option<String>,
    /// The address of DuckDuckGo's HTML search, used when nothing else is set
    #[arg(long, env = "UNBROWSER_DUCKDUCKGO_URL", value_name = "URL", default_value = DUCKDUCKGO_URL, help_heading = "Search")]
    pub duckduckgo_url: String,

    /// Time for one call, network included; clamped to 1000..600000
    #[arg(
        long,
        env = "UNBROWSER_TIMEOUT_MS",
        value_name = "MS",
        default_value_t = 30_000,
        help_heading = "Limits"
    )]
    pub timeout_ms: u64,
    /// CPU time for a page's scripts in one navigation or action
    #[arg(
        long,
        env = "UNBROWSER_SCRIPT_EVAL_BUDGET_MS",
        value_name = "MS",
        default_value_t = 5_000,
        help_heading = "Limits"
    )]
    pub script_eval_budget_ms: u64,
    /// Size of a decoded response, and of a file read for upload
    #[arg(long, env = "UNBROWSER_MAX_BODY_BYTES", value_name = "N", default_value_t = 32 * MIB, help_heading = "Limits")]
    pub max_body_bytes: u64,
    /// Size of a download
    #[arg(long, env = "UNBROWSER_MAX_DOWNLOAD_BYTES", value_name = "N", default_value_t = 2048 * MIB, help_heading = "Limits")]
    pub max_download_bytes: u64,
    /// Redirects of one request; also refreshes and script navigations of one call
    #[arg(
        long,
        env = "UNBROWSER_MAX_REDIRECTS",
        value_name = "N",
        default_value_t = 20,
        help_heading = "Limits"
    )]
    pub max_redirects: usize,
    /// Nodes in a page
    #[arg(
        long,
        env = "UNBROWSER_MAX_NODES",
        value_name = "N",
        default_value_t = 2_000_000,
        help_heading = "Limits"
    )]
    pub max_nodes: usize,
    /// Nesting of elements; deeper ones are flattened
    #[arg(
        long,
        env = "UNBROWSER_MAX_DEPTH",
        value_name = "N",
        default_value_t = 512,
        help_heading = "Limits"
    )]
    pub max_depth: usize,
    /// Size of a page's script heap
    #[arg(long, env = "UNBROWSER_MAX_SCRIPT_HEAP_BYTES", value_name = "N", default_value_t = 512 * MIB, help_heading = "Limits")]
    pub max_script_heap_bytes: u64,
    /// Requests that a page's scripts may make
    #[arg(
        long,
        env = "UNBROWSER_MAX_REQUESTS",
        value_name = "N",
        default_value_t = 2_000,
        help_heading = "Limits"
    )]
    pub max_requests: usize,
    /// Frames loaded in a page
    #[arg(
        long,
        env = "UNBROWSER_MAX_FRAMES",
        value_name = "N",
        default_value_t = 100,
        help_heading = "Limits"
    )]
    pub max_frames: usize,
    /// Open tabs and pop-ups
    #[arg(long, env = "UNBROWSER_MAX_TABS", value_name = "N", default_value_t = 16, help_heading = "Limits")]
    pub max_tabs: usize,
    /// Workers running in a page
    #[arg(
        long,
        env = "UNBROWSER_MAX_WORKERS",
        value_name = "N",
        default_value_t = 16,
        help_heading = "Limits"
    )]
    pub max_workers: usize,
    /// Bytes that one origin may store
    #[arg(long, env = "UNBROWSER_MAX_STORAGE_BYTES", value_name = "N", default_value_t = 10 * MIB, help_heading = "Limits")]
    pub max_storage_bytes: u64,
    /// Cookies in the jar
    #[arg(
        long,
        env = "UNBROWSER_MAX_COOKIES",
        value_name = "N",
        default_value_t = 3_300,
        help_heading = "Limits"
    )]
    pub max_cookies: usize,

    /// Refuse private addresses even when the caller names them, as a server must.
    #[arg(skip)]
    pub refuse_private: bool,
    /// Use Chrome only if [`Config::chrome`] or [`Config::chrome_url`] names one, as a server must.
    #[arg(skip)]
    pub chrome_only_if_named: bool,
    /// In a page process, the Chrome that its parent lends it.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) lent_chrome: Option<chrome::Choice>,
    /// Which files the tools may read and write.
    #[arg(skip)]
    pub file_access: FileAccess,
    /// How `batch` and `crawl` steer the session's requests.
    #[arg(skip)]
    #[serde(skip)]
    #[doc(hidden)]
    pub crawler: Option<net::Crawler>,
    /// The executable in whose processes pages run. Without one, they run on a thread.
    #[arg(skip)]
    #[doc(hidden)]
    pub page_program: Option<PathBuf>,
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) resolver: net::Resolver,
}

/// What runs a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// This runtime.
    #[default]
    Native,
    /// A real Chrome, Chromium or Edge.
    Chrome,
    /// This runtime, then Chrome if scripts could not finish a page.
    Auto,
}

/// Which files a caller may name for uploads, downloads and state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FileAccess {
    /// Any path: the caller is the user's own program.
    #[default]
    Anywhere,
    /// Only under [`Config::files`]: the caller is a model that pages can talk to.
    FilesDirOnly,
    /// None: the caller is on another machine.
    Never,
}

impl Default for Config {
    /// The flags' defaults, whatever the environment says.
    fn default() -> Self {
        use clap::{Args, FromArgMatches};
        let flags = Self::augment_args(clap::Command::new("defaults")).mut_args(|flag| flag.env(None));
        Self::from_arg_matches(&flags.get_matches_from(["defaults"])).expect("every flag has a default")
    }
}

impl Config {
    /// The network part of these options, for an adapter's own requests.
    #[doc(hidden)]
    pub fn net(&self) -> net::Config {
        let private = match (self.allow_private, self.refuse_private) {
            (true, _) => net::Private::Allow,
            (false, true) => net::Private::Refuse,
            (false, false) => net::Private::WhenNamed,
        };
        let defaults = net::Config::default();
        net::Config {
            user_agent: self.user_agent.clone().unwrap_or(defaults.user_agent),
            proxy: self.proxy.clone(),
            policy: net::Policy { private, allow_hosts: self.allow_host.clone() },
            tls: net::TlsConfig {
                insecure_hosts: self.insecure_host.clone(),
                client_cert: self.client_cert.clone(),
                client_key: self.client_key.clone(),
                client_cert_hosts: self.client_cert_host.clone(),
            },
            max_body: self.max_body_bytes as _,
            max_redirects: self.max_redirects as _,
            max_cookies: self.max_cookies,
            crawler: self.crawler.clone(),
            resolver: self.resolver.clone(),
            ..defaults
        }
    }

    /// A new, empty profile with these options, for an adapter that has tabs of its own.
    #[doc(hidden)]
    pub fn profile(&self) -> Result<tab::Profile, Error> {
        let limits = browsing::Limits {
            heap_bytes: self.max_script_heap_bytes as usize,
            requests: self.max_requests,
            frames: self.max_frames,
            workers: self.max_workers,
            storage_bytes: self.max_storage_bytes as usize,
            nodes: self.max_nodes,
            depth: self.max_depth,
            tabs: self.max_tabs,
        };
        let client = net::Client::new(self.net()).map_err(Error::network)?;
        let mut profile =
            tab::Profile::new(client, limits, Duration::from_millis(self.script_eval_budget_ms));
        profile.stylesheets = !self.no_stylesheets;
        Ok(profile)
    }

    /// Confines this process, which must have one thread, to `--files` and `grants`. `None` under `--unconfined`.
    #[doc(hidden)]
    pub fn confine(&self, mut grants: confine::Grants) -> Result<Option<confine::Protection>, Error> {
        grants.write.extend(self.files.clone().filter(|_| self.file_access != FileAccess::Never));
        (!self.unconfined).then(|| grants.confine()).transpose().map_err(|cause| {
            Error::new(
                ErrorKind::Internal,
                format!("cannot confine pages: {cause}; --unconfined does without"),
            )
        })
    }

    /// The Chrome of these options. `None` for a server that was given none.
    pub(crate) fn chrome_choice(&self) -> Option<chrome::Choice> {
        let installed = chrome::Installed { executable: self.chrome.clone(), headed: self.chrome_headed };
        match &self.chrome_url {
            Some(url) => Some(chrome::Choice::Attach(url.clone())),
            None if self.chrome_only_if_named && self.chrome.is_none() => None,
            None => self.lent_chrome.clone().or(Some(chrome::Choice::Start(installed))),
        }
    }

    /// The time that one call may take.
    pub fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.clamp(TIMEOUT_RANGE_MS.0, TIMEOUT_RANGE_MS.1))
    }
}
