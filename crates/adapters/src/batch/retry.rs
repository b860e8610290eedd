//! Which failures are worth another try, and after how long.

use std::time::{Duration, SystemTime};

const FIRST_BACK_OFF: Duration = Duration::from_millis(500);
/// A Retry-After is the server's number, and must not overflow the clock.
const LONGEST_PAUSE: Duration = Duration::from_secs(366 * 24 * 3600);

#[derive(Clone, Copy)]
pub enum Setback {
    /// The host wants fewer requests, and may have said for how long.
    Throttled(Option<Duration>),
    /// A gateway or a connection failed.
    Fault,
}

impl Setback {
    pub fn of_status(status: u16, retry_after: Option<&str>) -> Option<Self> {
        match (status, retry_after.and_then(|value| net::retry_after(value, SystemTime::now()))) {
            (429, asked) | (502..=504, asked @ Some(_)) => Some(Self::Throttled(asked)),
            (502..=504, None) => Some(Self::Fault),
            _ => None,
        }
    }

    pub fn of_error(error: &session::Error) -> Option<Self> {
        (error.kind() == session::ErrorKind::Connect).then_some(Self::Fault)
    }

    /// Our own back-off never exceeds `max_wait`: only a host's word closes it.
    pub fn pause(self, tries: u32, max_wait: Duration) -> Duration {
        let back_off = FIRST_BACK_OFF * (1 << tries.min(6));
        match self {
            Self::Throttled(Some(asked)) => asked.min(LONGEST_PAUSE),
            Self::Throttled(None) => (back_off * 2).min(max_wait),
            Self::Fault => back_off.min(max_wait),
        }
    }
}
