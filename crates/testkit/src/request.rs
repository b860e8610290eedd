//! A request as the server received it.

use std::io::BufRead;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// As sent: a path and query, or a whole URL when the server is used as a proxy.
    pub target: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Which connection carried it, counted from 0.
    pub connection: usize,
}

impl Request {
    /// The target without its query.
    pub fn path(&self) -> &str {
        self.target.split_once('?').map_or(&self.target, |(path, _)| path)
    }

    /// The query without its `?`; empty when there is none.
    pub fn query(&self) -> &str {
        self.target.split_once('?').map_or("", |(_, query)| query)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn body_text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// `None` once the client has hung up, or when it does not speak HTTP.
    pub(crate) fn read(input: &mut impl BufRead, connection: usize) -> Option<Request> {
        if !input.fill_buf().ok()?.first()?.is_ascii_uppercase() {
            return None;
        }
        let start = read_line(input)?;
        let mut words = start.split(' ').map(str::to_owned);
        let (method, target) = (words.next()?, words.next()?);
        let mut request = Request { method, target, headers: Vec::new(), body: Vec::new(), connection };
        while let Some((name, value)) = read_line(input)?.split_once(':') {
            request.headers.push((name.to_ascii_lowercase(), value.trim().to_owned()));
        }
        request.body = vec![0; request.header("content-length").map_or(Ok(0), str::parse).ok()?];
        input.read_exact(&mut request.body).ok()?;
        Some(request)
    }
}

fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    (input.read_until(b'\n', &mut line).ok()? > 0)
        .then(|| String::from_utf8_lossy(&line).trim_end().to_owned())
}
