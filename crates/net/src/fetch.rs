//! One request through all its hops: <https://fetch.spec.whatwg.org/#fetching>

pub(crate) mod tap;

use std::sync::Arc;

use bytes::Bytes;
use http::header::{self, HeaderName};
use http::{HeaderMap, HeaderValue, Method};
use url::Url;

use crate::auth::{Login, Logins};
use crate::body::{Body, SizeLimit, Source};
use crate::cache::{Cache, Entry, SharedCache};
use crate::cookies::Access;
use crate::crawler::CRAWLERS_LIFETIME;
use crate::decode::Decoded;
use crate::headers::{Distance, describe_purpose, set_default};
use crate::home::Home;
use crate::intake::Intake;
use crate::referrer::is_downgrade;
use crate::response::is_redirect_status;
use crate::transport::{Outgoing, Transport};
use crate::{
    AddressSpace, Config, Credentials, Destination, Error, ErrorKind, Jar, Mode, Redirect, ReferrerPolicy,
    Request, Response, Tainting, cors,
};

/// Dropped when a redirect turns a request into a GET.
const BODY_HEADERS: [HeaderName; 5] = [
    header::CONTENT_ENCODING,
    header::CONTENT_LANGUAGE,
    header::CONTENT_LENGTH,
    header::CONTENT_LOCATION,
    header::CONTENT_TYPE,
];

/// What the requests of one client share.
pub(crate) struct Context {
    pub config: Config,
    pub transport: Transport,
    pub jar: Jar,
    pub logins: Logins,
    pub cache: Cache,
    pub home: Home,
}

/// Returns once the final response's headers are there.
pub(crate) async fn fetch(
    context: &Context,
    request: Request,
    limit: SizeLimit,
) -> Result<(Response, Body<'_>), Error> {
    let mut journey = Journey::new(context, request);
    let answer = journey.travel().await?;
    let body = journey.body(answer.body, limit);
    let Journey { request, redirects, tainting, referrer, .. } = journey;
    let response = Response {
        url: request.url,
        status: answer.status,
        headers: answer.headers,
        body: Bytes::new(),
        claim: Arc::default(),
        redirected: redirects > 0,
        method: request.method,
        space: answer.space,
        tainting,
        referrer,
    };
    Ok((response, body))
}

/// A request, and what its hops so far have done to it.
struct Journey<'a> {
    context: &'a Context,
    request: Request,
    /// The least guarded space that has had a say in where the request goes.
    source: Option<AddressSpace>,
    redirects: usize,
    tainting: Tainting,
    distance: Distance,
    /// The serialised origin of the initiator; `null` once a third origin has redirected the request.
    origin: String,
    referrer: Option<Url>,
    /// The login that the current hop's URL held.
    login: Option<Arc<Login>>,
}

/// The answer to one hop.
struct Answer {
    status: u16,
    headers: HeaderMap,
    space: AddressSpace,
    body: Source,
}

impl<'a> Journey<'a> {
    fn new(context: &'a Context, request: Request) -> Journey<'a> {
        let initiator = request.initiator.as_ref();
        Journey {
            context,
            source: initiator.map(|initiator| initiator.space).or(request.source),
            redirects: 0,
            tainting: Tainting::Basic,
            distance: Distance::SameOrigin,
            origin: initiator.map(|initiator| initiator.origin.ascii_serialization()).unwrap_or_default(),
            referrer: initiator.map(|initiator| initiator.url.clone()),
            login: None,
            request,
        }
    }

    async fn travel(&mut self) -> Result<Answer, Error> {
        if self.request.url.scheme() == "data" && !self.request.destination.is_top_level() {
            return self.decode_data_url();
        }
        loop {
            let crawler = self.context.config.crawler.as_ref();
            let crawler = crawler.filter(|_| self.request.destination == Destination::Document);
            if let Some(crawler) = crawler.filter(|_| self.request.method == Method::GET) {
                self.source = crawler.admit(&self.request.url)?;
            }
            self.enter_hop()?;
            let answer = self.exchange().await?;
            if self.source.is_none() {
                self.context.home.note(&self.request, answer.space);
            }
            crawler.inspect(|crawler| crawler.answered_from(answer.space));
            if matches!(self.tainting, Tainting::Cors { .. }) {
                cors::check(&self.request, &self.origin, &answer.headers)?;
            }
            let is_redirect = is_redirect_status(answer.status);
            match (answer.headers.get(header::LOCATION).filter(|_| is_redirect), self.request.redirect) {
                (None, _) | (_, Redirect::Manual) => return Ok(answer),
                (_, Redirect::Error) => {
                    return Err(self.error(ErrorKind::Blocked, "the request forbids redirects"));
                }
                (Some(location), Redirect::Follow) => self.follow(location, &answer)?,
            }
        }
    }

    fn decode_data_url(&self) -> Result<Answer, Error> {
        let malformed = || self.error(ErrorKind::InvalidUrl, "its data cannot be decoded");
        let data = data_url::DataUrl::process(self.request.url.as_str()).map_err(|_| malformed())?;
        let (bytes, _) = data.decode_to_vec().map_err(|_| malformed())?;
        let mut headers = HeaderMap::new();
        set_default(&mut headers, header::CONTENT_TYPE, &data.mime_type().to_string());
        let space = self.source.unwrap_or_default();
        Ok(Answer { status: 200, headers, space, body: Source::Memory(bytes.into()) })
    }

    /// Decides whether the current URL may be asked for, and on what terms.
    fn enter_hop(&mut self) -> Result<(), Error> {
        self.login = Login::take_from(&mut self.request.url).map(Arc::new);
        self.request.upgrade_if_asked();
        let Request { url, initiator, mode, credentials, destination, .. } = &self.request;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(self.error(ErrorKind::InvalidUrl, "only http and https URLs can be fetched"));
        }
        self.context.transport.gate.admit(url, self.hop_source())?;
        let Some(initiator) = initiator else { return Ok(()) };
        if !destination.is_top_level() && is_downgrade(&initiator.url, url) {
            return Err(self.error(ErrorKind::Blocked, "an https page may not load plain http content"));
        }
        self.referrer = self.referrer.take().and_then(|from| initiator.referrer_policy.referrer(&from, url));
        self.distance = self.distance.max(Distance::between(initiator, url));
        self.tainting = match mode {
            _ if self.distance == Distance::SameOrigin => Tainting::Basic,
            Mode::Navigate | Mode::WebSocket => Tainting::Basic,
            Mode::NoCors => Tainting::Opaque,
            Mode::Cors => Tainting::Cors { credentials: *credentials == Credentials::Include },
            Mode::SameOrigin => return Err(self.error(ErrorKind::Blocked, "it is of another origin")),
        };
        Ok(())
    }

    async fn preflight(&self) -> Result<(), Error> {
        let is_cors = matches!(self.tainting, Tainting::Cors { .. });
        let Some(question) = is_cors.then(|| cors::preflight_headers(&self.request)).flatten() else {
            return Ok(());
        };
        let (response, _) = self.send(Method::OPTIONS, self.introduce(question), None).await?;
        cors::check_preflight(&self.request, &self.origin, response.status().as_u16(), response.headers())
    }

    /// Answers the current hop, with the login for its origin if there is one.
    async fn ask(&self) -> Result<Answer, Error> {
        let (logins, request) = (&self.context.logins, &self.request);
        let may_log_in =
            self.cookie_access().is_some() && !request.headers.contains_key(header::AUTHORIZATION);
        let login = self.login.clone().or_else(|| logins.find(&request.url)).filter(|_| may_log_in);
        let Some(login) = login else { return self.ask_as(None).await };
        let mut answer = self.ask_as(Some(&login)).await?;
        // The server has done nothing for a request that it refused, so even a POST can be sent again.
        if answer.status == 401 && login.learn_challenge(&answer.headers) {
            answer = self.ask_as(Some(&login)).await?;
        }
        if answer.status != 401 {
            logins.keep(&request.url, login);
        }
        Ok(answer)
    }

    /// Asks the cache or the network, with cookies both ways.
    async fn ask_as(&self, login: Option<&Login>) -> Result<Answer, Error> {
        let (Context { transport, jar, .. }, request, cache) = (self.context, &self.request, self.cache());
        let access = self.cookie_access();
        let mut asked = self.introduce(request.headers.clone());
        if let Some(access) = access {
            jar.add_header(&request.url, access, &mut asked);
        }
        if let Some(login) = login {
            set_default(
                &mut asked,
                header::AUTHORIZATION,
                &login.authorization(&request.method, &request.url),
            );
        }
        let cacheable = request.cache && request.method == Method::GET && Cache::understands(&asked);
        let reach = transport.gate.reach(self.hop_source());
        let stored = cacheable.then(|| cache.get(&request.url)).flatten();
        let stored = stored.filter(|entry| entry.answers(&asked, reach));
        let mut sent = asked.clone();
        if let Some(entry) = &stored {
            if entry.is_fresh_for(&asked) {
                let (headers, body) = (entry.headers.clone(), Source::Memory(entry.body.clone()));
                return Ok(Answer { status: 200, headers, space: entry.space, body });
            }
            entry.add_validators(&mut sent);
        }

        let (mut response, space) = self.send(request.method.clone(), sent, request.body.clone()).await?;
        let (status, mut headers) = (response.status().as_u16(), std::mem::take(response.headers_mut()));
        if let Some(access) = access {
            jar.store_headers(&request.url, access, &headers);
        }
        if cacheable || !request.method.is_safe() {
            self.context.cache.forget(&request.url);
        }
        if let Some(entry) = stored.filter(|_| status == 304) {
            let headers = entry.updated_headers(headers);
            if let Some(mut renewed) = self.cache_entry(asked, &headers, entry.space) {
                renewed.body = entry.body.clone();
                cache.put(renewed.into());
            }
            return Ok(Answer {
                status: 200,
                headers,
                space: entry.space,
                body: Source::Memory(entry.body.clone()),
            });
        }
        let body = if request.method == Method::HEAD || matches!(status, 204 | 205 | 304) {
            Source::Memory(Bytes::new())
        } else {
            let response = Decoded::new(response, &mut headers);
            let entry = (cacheable && status == 200).then(|| self.cache_entry(asked, &headers, space));
            Source::Network(Box::new((response, entry.flatten())))
        };
        Ok(Answer { status, headers, space, body })
    }

    /// The cache of a crawler's workers, if this is for a sheet or a script.
    fn crawlers_cache(&self) -> Option<&'a dyn SharedCache> {
        let is_static = matches!(self.request.destination, Destination::Script | Destination::Style);
        self.context.config.crawler.as_ref().filter(|_| is_static).map(|crawler| &*crawler.cache)
    }

    fn cache(&self) -> &'a dyn SharedCache {
        self.crawlers_cache().unwrap_or(&self.context.cache)
    }

    fn body(&self, source: Source, limit: SizeLimit) -> Body<'a> {
        let (url, intake) = (self.request.url.clone(), Intake::of(&self.request, &self.context.config));
        Body { source, url, limit, intake, cache: self.cache(), own_cache: &self.context.cache }
    }

    fn cache_entry(&self, asked: HeaderMap, headers: &HeaderMap, space: AddressSpace) -> Option<Entry> {
        let at_least = self.crawlers_cache().map(|_| CRAWLERS_LIFETIME);
        Entry::new(&self.request.url, asked, headers, space, at_least.unwrap_or_default())
    }

    async fn send(
        &self,
        method: Method,
        headers: HeaderMap,
        body: Option<Bytes>,
    ) -> Result<(reqwest::Response, AddressSpace), Error> {
        let (url, urgent) = (&self.request.url, self.request.destination.is_top_level());
        let upgrade = self.request.mode == Mode::WebSocket;
        self.context
            .transport
            .send(Outgoing { url, method, headers, body, source: self.hop_source(), urgent, upgrade })
            .await
    }

    /// Adds the headers that say who asks, and for what.
    fn introduce(&self, mut headers: HeaderMap) -> HeaderMap {
        let request = &self.request;
        describe_purpose(&mut headers, request, self.distance);
        if let Some(referrer) = &self.referrer {
            set_default(&mut headers, header::REFERER, referrer.as_str());
        }
        let has_effects = request.method != Method::GET && request.method != Method::HEAD;
        if let Some(initiator) = &request.initiator
            && (has_effects
                || request.mode == Mode::WebSocket
                || matches!(self.tainting, Tainting::Cors { .. }))
        {
            let hidden = !matches!(request.mode, Mode::Cors | Mode::WebSocket)
                && initiator.referrer_policy.hides_origin(&initiator.url, &request.url);
            set_default(&mut headers, header::ORIGIN, if hidden { "null" } else { &self.origin });
        }
        headers
    }

    fn hop_source(&self) -> Option<AddressSpace> {
        self.context.home.source(&self.request, self.source)
    }

    fn cookie_access(&self) -> Option<Access<'_>> {
        match self.request.credentials {
            Credentials::Omit => None,
            Credentials::SameOrigin if self.tainting != Tainting::Basic => None,
            _ => Some(Access::of_request(&self.request)),
        }
    }

    /// <https://fetch.spec.whatwg.org/#http-redirect-fetch>
    fn follow(&mut self, location: &HeaderValue, answer: &Answer) -> Result<(), Error> {
        let limit = self.context.config.max_redirects;
        if self.redirects == limit {
            let cause =
                format!("still redirecting after {limit} hops; if it is no loop, raise --max-redirects");
            return Err(self.error(ErrorKind::TooManyRedirects, &cause));
        }
        // Escaping keeps bytes that are not UTF-8 as the server wrote them.
        let location = percent_encoding::percent_encode(location.as_bytes(), percent_encoding::CONTROLS);
        let mut next = self.request.url.join(&location.to_string()).map_err(|error| {
            self.error(ErrorKind::InvalidUrl, &format!("it redirects to an invalid URL ({error})"))
        })?;
        let request = &mut self.request;
        if next.fragment().is_none() {
            next.set_fragment(request.url.fragment());
        }
        let becomes_get = match answer.status {
            301 | 302 => request.method == Method::POST,
            303 => request.method != Method::HEAD,
            _ => false,
        };
        if becomes_get {
            (request.method, request.body) = (Method::GET, None);
            for name in BODY_HEADERS {
                request.headers.remove(name);
            }
        }
        if next.origin() != request.url.origin() {
            match &request.initiator {
                // The user's own headers may hold a key under any name, and were meant for the origin named.
                None => keep_only_harmless(&mut request.headers),
                Some(initiator) => {
                    request.headers.remove(header::AUTHORIZATION);
                    if initiator.origin != request.url.origin() {
                        self.origin = "null".to_owned();
                    }
                }
            }
        }
        if let Some((initiator, policy)) =
            request.initiator.as_mut().zip(ReferrerPolicy::from_headers(&answer.headers))
        {
            initiator.referrer_policy = policy;
        }
        request.url = next;
        self.redirects += 1;
        self.source = Some(self.source.map_or(answer.space, |source| source.min(answer.space)));
        Ok(())
    }

    fn error(&self, kind: ErrorKind, cause: &str) -> Error {
        Error::at(kind, &self.request.url, cause)
    }
}

fn keep_only_harmless(headers: &mut HeaderMap) {
    let harmless = |name: &HeaderName| {
        name.as_str().starts_with("accept") || name == header::USER_AGENT || BODY_HEADERS.contains(name)
    };
    let kept = headers.iter().filter(|(name, _)| harmless(name));
    *headers = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
}
