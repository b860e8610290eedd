//! An observer sees and decides each hop.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use testkit::{Reply, Server};
use unbrowser_net::{Answering, Bytes, Client, Destination, Error, Hop, Observer, Request, Tap};

#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<String>>>);

impl Observer for Recorder {
    fn tap(&self, _: &Request) -> Option<Arc<dyn Tap>> {
        Some(Arc::new(self.clone()))
    }
}

impl Tap for Recorder {
    fn answer<'a>(&'a self, mut hop: Hop<'a, '_>) -> Answering<'a> {
        Box::pin(async move {
            let mut message = hop.message();
            self.0.lock().unwrap().push(message.url.path().to_owned());
            if message.url.path() == "/start" {
                let headers = [("location", "/shown"), ("set-cookie", "a=1")];
                let headers = headers.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
                return Ok(hop.fulfil(302, headers.into_iter().collect(), Bytes::new()));
            }
            message.url.set_path("/asked");
            hop.send(message).await
        })
    }

    fn data(&self, chunk: &Bytes) {
        self.0.lock().unwrap().push(String::from_utf8_lossy(chunk).into());
    }

    fn end(&self, outcome: Result<(), &Error>) {
        self.0.lock().unwrap().push(format!("{outcome:?}"));
    }
}

#[test]
fn a_tap_answers_one_hop_and_diverts_the_next_unseen() {
    let server = Server::start(|request| {
        Reply::text(format!("{} {}", request.path(), request.header("cookie").unwrap()))
    });
    let recorder = Recorder::default();
    let client = Client::new(crate::config()).unwrap().observed_by(Arc::new(recorder.clone()));
    let deadline = Instant::now() + Duration::from_secs(60);
    let response = client
        .fetch(Request::get(server.url("/start").parse().unwrap(), Destination::Document, deadline))
        .unwrap();
    assert_eq!(response.url.path(), "/shown");
    assert_eq!(*recorder.0.lock().unwrap(), ["/start", "/shown", "/asked a=1", "Ok(())"]);
}
