//! WebSockets: the handshake obeys the rules of any request, and the connection its limits.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use testkit::{Reply, Server};
use unbrowser_net::websocket::{Close, Event, Message, Socket};
use unbrowser_net::{AddressSpace, Client, Config, Destination, ErrorKind, Initiator, Resolver};

use crate::{client, config, navigation, page, request};

const PATIENCE: Duration = Duration::from_secs(60);

struct Peer {
    socket: Socket,
    events: Receiver<Event>,
}

impl Peer {
    fn connect(client: &Client, target: &str, from: Initiator, protocols: &[&str]) -> Peer {
        let (sender, events) = mpsc::channel();
        let request = request(&target.replacen("http", "ws", 1), Destination::Data).initiated_by(from);
        let protocols = protocols.iter().map(|&protocol| protocol.to_owned()).collect();
        Peer { socket: client.open_socket(request, protocols, move |event| drop(sender.send(event))), events }
    }

    fn open(client: &Client, server: &Server) -> Peer {
        let peer = Peer::connect(client, &server.url("/"), page(&server.url("/")), &[]);
        assert!(matches!(peer.next(), Event::Open { .. }));
        peer
    }

    fn next(&self) -> Event {
        self.events.recv_timeout(PATIENCE).unwrap()
    }

    #[track_caller]
    fn assert_echoes(&self, sent: Message) {
        self.socket.send(sent.clone());
        assert!(matches!(self.next(), Event::Message(message, _) if message == sent));
    }

    #[track_caller]
    fn assert_fails(&self, kind: ErrorKind, words: &str) {
        let event = self.next();
        let Event::Closed(Err(error)) = &event else { panic!("{event:?}") };
        assert!(error.kind == kind && error.message.contains(words), "{error:?}");
    }
}

#[test]
fn messages_go_both_ways_until_a_clean_close() {
    let server = Server::start(Reply::echo_socket);
    let peer = Peer::open(&client(), &server);
    peer.assert_echoes(Message::Text("grüß".to_owned()));
    peer.assert_echoes(Message::Binary(vec![7; 300_000].into()));
    let close = Close { code: 4000, reason: "done".to_owned() };
    peer.socket.close(Some(close.clone()));
    assert!(matches!(peer.next(), Event::Closed(Ok(answer)) if answer == close));
    assert_eq!(peer.socket.buffered_amount(), 0);
}

#[test]
fn the_handshake_carries_origin_cookies_and_subprotocols() {
    let server = Server::start(|request| match request.path() {
        "/login" => Reply::html("").header("Set-Cookie", "id=1; HttpOnly"),
        _ => {
            Reply::echo_socket(request).header("Sec-WebSocket-Protocol", "v2").header("Set-Cookie", "seen=1")
        }
    });
    let client = client();
    client.fetch(navigation(&server.url("/login"))).unwrap();
    let peer = Peer::connect(&client, &server.url("/live"), page(&server.url("/app")), &["v1", "v2"]);
    assert!(matches!(peer.next(), Event::Open { protocol } if protocol == "v2"));
    let sent = server.last("/live");
    assert_eq!(sent.header("origin"), Some(server.url("").as_str()));
    assert_eq!(sent.header("cookie"), Some("id=1"));
    assert_eq!(sent.header("sec-websocket-protocol"), Some("v1, v2"));

    let stranger = Peer::connect(&client, &server.url("/live"), page(&server.other_url("/")), &["v2"]);
    assert!(matches!(stranger.next(), Event::Open { .. }));
    assert_eq!(server.last("/live").header("cookie"), None);
    client.fetch(navigation(&server.url("/login"))).unwrap();
    assert_eq!(server.last("/login").header("cookie"), Some("id=1; seen=1"));
}

#[test]
fn a_wrong_answer_fails_the_handshake() {
    let server = Server::start(|request| match request.path() {
        "/moved" => Reply::redirect(302, "/"),
        "/key" => Reply::status(101).header("Upgrade", "websocket").header("Connection", "upgrade"),
        "/extension" => Reply::echo_socket(request).header("Sec-WebSocket-Extensions", "permessage-deflate"),
        _ => Reply::echo_socket(request).header("Sec-WebSocket-Protocol", "other"),
    });
    for (path, words) in
        [("/moved", "302"), ("/key", "Accept"), ("/extension", "extension"), ("/", "subprotocols")]
    {
        let peer = Peer::connect(&client(), &server.url(path), page(&server.url("/")), &[]);
        peer.assert_fails(ErrorKind::Connect, words);
    }
}

#[test]
fn the_address_policy_holds() {
    let server = Server::start(Reply::echo_socket);
    let resolver = Resolver::new(|_| Ok(vec![Ipv4Addr::LOCALHOST.into()]));
    let client = Client::new(Config { resolver, ..config() }).unwrap();
    let named = format!("http://intranet.test:{}/", server.port());
    for target in [&server.url("/"), &named] {
        let public = Initiator { space: AddressSpace::Public, ..page("http://public.test/") };
        Peer::connect(&client, target, public, &[]).assert_fails(ErrorKind::Blocked, "--allow-private");
    }
    Peer::connect(&client, &named, page("https://a.test/"), &[])
        .assert_fails(ErrorKind::Blocked, "plain http");
    assert!(server.requests().is_empty());
}

#[test]
fn a_proxy_is_asked_for_a_tunnel() {
    let server = Server::start(Reply::echo_socket);
    let port = server.port();
    let proxy = Server::start(move |_| {
        Reply::raw("HTTP/1.1 200 OK\r\n\r\n").then(move |near| {
            let far = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
            thread::scope(|scope| {
                scope.spawn(|| io::copy(&mut &near, &mut &far));
                drop(io::copy(&mut &far, &mut &near));
            });
        })
    });
    let client =
        Client::new(Config { proxy: Some(proxy.url("").replace("//", "//ann:secret@")), ..config() });
    let peer = Peer::connect(&client.unwrap(), "http://a.test/live?room=1", page("http://a.test/"), &[]);
    assert!(matches!(peer.next(), Event::Open { .. }));
    peer.assert_echoes(Message::Text("through".to_owned()));
    let (connect, handshake) = (&proxy.requests()[0], server.last("/live"));
    assert_eq!((connect.method.as_str(), connect.target.as_str()), ("CONNECT", "a.test:80"));
    assert!(connect.header("proxy-authorization").is_some());
    assert_eq!((handshake.header("host"), handshake.header("proxy-authorization")), (Some("a.test"), None));
}

#[test]
fn pings_are_answered_unread_and_dropping_says_goodbye() {
    let (heard, hearing) = mpsc::channel();
    let server = Server::start(move |request| {
        let heard = heard.clone();
        Reply::socket(request, move |socket| {
            socket.send(testkit::Message::Ping("there?".into()))?;
            loop {
                drop(heard.send(socket.read()?));
            }
        })
    });
    let peer = Peer::open(&client(), &server);
    assert_eq!(hearing.recv_timeout(PATIENCE).unwrap(), testkit::Message::Pong("there?".into()));
    drop(peer);
    let last = hearing.recv_timeout(PATIENCE).unwrap();
    assert!(matches!(last, testkit::Message::Close(Some(frame)) if u16::from(frame.code) == 1001));
}

#[test]
fn a_large_message_and_a_pile_of_unread_ones_end_the_connection() {
    let client = Client::new(Config { max_body: 1000, ..config() }).unwrap();
    let sending = |size: usize| {
        Server::start(move |request| {
            Reply::socket(request, move |socket| {
                (0..50).try_for_each(|_| socket.send(testkit::Message::binary(vec![0; size])))?;
                socket.read().map(drop)
            })
        })
    };
    Peer::open(&client, &sending(1001)).assert_fails(ErrorKind::TooLarge, "a message is larger");
    let server = sending(0);
    let peer = Peer::open(&client, &server);
    // The messages are kept, and so stay unread.
    let events: Vec<_> = peer.events.iter().collect();
    assert!(
        matches!(events.last(), Some(Event::Closed(Err(error))) if error.message.contains("--max-body-bytes"))
    );
}

#[test]
fn the_unread_messages_of_all_a_pages_sockets_count_together() {
    let client = Client::new(Config { max_body: 100_000, min_received: 0, ..config() }).unwrap();
    let server = Server::start(|request| {
        Reply::socket(request, |socket| {
            socket.send(testkit::Message::binary(vec![0; 100_000]))?;
            socket.close(None)
        })
    });
    let (address, page) = (server.url("/"), page(&server.url("/")));
    let listen = || Peer::connect(&client, &address, page.clone(), &[]).events.iter().collect::<Vec<_>>();
    let unread: Vec<_> = (0..17).map(|_| listen()).collect();
    assert!(matches!(unread[0][1], Event::Message(..)));
    assert!(
        matches!(&unread[16][1], Event::Closed(Err(error)) if error.message.contains("the page would hold"))
    );
    drop(unread);
    assert!(matches!(listen()[1], Event::Message(..)));
}

#[test]
fn a_broken_connection_is_no_clean_close() {
    let client = client();
    let silent = Server::start(|request| Reply::socket(request, |_| Ok(())));
    Peer::open(&client, &silent).assert_fails(ErrorKind::Connect, "without a closing frame");
    let garbled = Server::start(|request| {
        Reply::socket(request, |socket| Ok(socket.get_mut().write_all(b"\x81\x01\xff")?))
    });
    Peer::open(&client, &garbled).assert_fails(ErrorKind::Connect, "UTF-8");

    let slow = Server::start(|_| Reply::never());
    let peer = Peer::connect(&client, &slow.url("/"), page(&slow.url("/")), &[]);
    peer.socket.close(None);
    peer.assert_fails(ErrorKind::Cancelled, "before it was open");
}
