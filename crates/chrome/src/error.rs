//! Why Chrome did not do something.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is none, or it would not start or answer.
    #[error("{0}")]
    Unavailable(String),
    #[error(
        "Chrome crashed or was closed, and its page is lost; cookies and storage are kept, so navigate again"
    )]
    Gone,
    #[error("Chrome did not answer in time; retry, or raise --timeout-ms")]
    Timeout,
    #[error(transparent)]
    Tab(#[from] tab::Error),
    /// Most often, what the command named has left the page meanwhile.
    #[error("Chrome refused {method}: {message}")]
    Command { method: &'static str, message: String },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl From<net::Error> for Error {
    fn from(error: net::Error) -> Self {
        Self::Tab(error.into())
    }
}

impl From<dom::InputError> for Error {
    fn from(error: dom::InputError) -> Self {
        Self::Tab(error.into())
    }
}

impl From<Error> for tab::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Tab(error) => error,
            Error::Timeout => net::Error::new(net::ErrorKind::Timeout, error.to_string()).into(),
            _ => Self::Engine(error.to_string()),
        }
    }
}

/// Turns a refused command into `None`, for when the page may have moved on since it was sent.
pub(crate) fn unless_outdated<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Command { .. }) => Ok(None),
        other => other.map(Some),
    }
}
