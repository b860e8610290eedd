//! Responses for `data:` and `blob:` URLs. <https://fetch.spec.whatwg.org/#scheme-fetch>

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Weak;

use net::{Bytes, ErrorKind, HeaderMap, HeaderValue, Method, Request, Response, Tainting};
use url::{Position, Url};

use crate::realm::Realm;

/// Page state: each URL that `URL.createObjectURL` made.
#[derive(Default)]
pub struct ObjectUrls(pub RefCell<HashMap<String, ObjectUrl>>);

pub struct ObjectUrl {
    pub content_type: String,
    pub bytes: Bytes,
    /// The URL ends with it.
    pub creator: Weak<Realm>,
}

impl ObjectUrl {
    fn read(&self) -> Option<(String, Bytes)> {
        self.creator.upgrade()?.is_active().then(|| (self.content_type.clone(), self.bytes.clone()))
    }
}

pub(crate) fn fetch(cx: &Realm, request: &Request) -> Result<Response, net::Error> {
    let url = &request.url;
    let found = match url.scheme() {
        "data" => decode_data(url),
        _ if request.method != Method::GET || (url.origin().is_tuple() && url.origin() != cx.origin()) => {
            None
        }
        _ => cx
            .page
            .state::<ObjectUrls>()
            .0
            .borrow()
            .get(&url[..Position::AfterQuery])
            .and_then(ObjectUrl::read),
    };
    let unusable =
        || net::Error::new(ErrorKind::InvalidUrl, format!("a {}: URL cannot be read", url.scheme()));
    let (content_type, body) = found.ok_or_else(unusable)?;
    let mut headers = HeaderMap::new();
    headers.insert("content-type", HeaderValue::try_from(content_type).map_err(|_| unusable())?);
    if url.scheme() == "blob" {
        headers.insert("content-length", body.len().into());
    }
    Ok(Response {
        url: url.clone(),
        status: 200,
        headers,
        body,
        claim: Default::default(),
        redirected: false,
        method: request.method.clone(),
        space: cx.environment().space(),
        tainting: Tainting::Basic,
        referrer: None,
    })
}

fn decode_data(url: &Url) -> Option<(String, Bytes)> {
    let data = data_url::DataUrl::process(url.as_str()).ok()?;
    Some((data.mime_type().to_string(), data.decode_to_vec().ok()?.0.into()))
}
