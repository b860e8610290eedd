//! A server's request to slow down. <https://www.rfc-editor.org/rfc/rfc9110#name-retry-after>

use std::time::SystemTime;

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct RateLimit {
    limited: bool,
    status: u16,
    retry_after: Option<String>,
    pub retry_after_seconds: Option<u64>,
    reason: &'static str,
    hint: &'static str,
}

impl RateLimit {
    pub fn of(status: u16, retry_after: Option<&str>, now: SystemTime) -> Option<Self> {
        let reason = match (status, retry_after) {
            (429, _) => "HTTP 429 Too Many Requests",
            (503, Some(_)) => "HTTP 503 with Retry-After",
            _ => return None,
        };
        Some(Self {
            limited: true,
            status,
            retry_after: retry_after.map(str::to_owned),
            retry_after_seconds: retry_after.and_then(|value| Some(net::retry_after(value, now)?.as_secs())),
            reason,
            hint: "Wait before asking this site again, and send fewer requests.",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = httpdate::parse_http_date("Fri, 01 Jan 2021 00:00:00 GMT").unwrap();
        let wait = |value| RateLimit::of(503, Some(value), now).unwrap().retry_after_seconds;
        assert_eq!(wait("7"), Some(7));
        assert_eq!(wait("Fri, 01 Jan 2021 00:02:00 GMT"), Some(120));
        assert_eq!(wait("Thu, 31 Dec 2020 00:00:00 GMT"), Some(0));
        assert_eq!(wait("soon"), None);
        assert!(RateLimit::of(503, None, now).is_none());
    }
}
