//! Which cookies are stored and sent.

use testkit::{Reply, Server};
use unbrowser_net::{Cookie, Destination, Jar, Refusal};

use crate::{client, navigation, page, request, url};

const SHOP: &str = "https://shop.example.co.uk/cart/view";

fn jar_with(cookies: &[&str]) -> Jar {
    let jar = Jar::new(1000);
    for cookie in cookies {
        jar.store(&url(SHOP), cookie).unwrap();
    }
    jar
}

fn seen(jar: &Jar, address: &str) -> String {
    jar.document_cookie(&url(address), &url(address))
}

#[test]
fn scope_and_order() {
    let jar = jar_with(&[
        "a=0; Path=/",
        "wide=1; Domain=.Example.co.uk; Path=/",
        "s=1; Secure",
        "a=1; Path=/",
        "bare",
    ]);
    assert_eq!(seen(&jar, SHOP), "s=1; bare; a=1; wide=1");
    assert_eq!(seen(&jar, "http://shop.example.co.uk/cart"), "bare; a=1; wide=1");
    assert_eq!(seen(&jar, "https://shop.example.co.uk/carts"), "a=1; wide=1");
    assert_eq!(seen(&jar, "https://x.shop.example.co.uk/cart"), "wide=1");
    assert_eq!(seen(&jar, "https://myexample.co.uk/"), "");
}

#[test]
fn bad_cookies_are_refused_with_the_reason() {
    let jar = jar_with(&["login=1; Secure; Path=/"]);
    let plain = "http://shop.example.co.uk/";
    for (address, text, refusal) in [
        (SHOP, "a=1; Domain=co.uk", Refusal::PublicSuffix),
        (SHOP, "a=1; Domain=other.co.uk", Refusal::ForeignDomain),
        ("http://192.0.2.1/", "a=1; Domain=2.1", Refusal::ForeignDomain),
        (SHOP, "__Host-a=1; Secure; Path=/; Domain=example.co.uk", Refusal::Prefix),
        (SHOP, "__secure-a=1", Refusal::Prefix),
        (SHOP, "=__Host-a=1; Secure; Path=/", Refusal::Prefix),
        (SHOP, "a=1; SameSite=None", Refusal::SameSiteNoneInsecure),
        (SHOP, "a=1\r\nb=2", Refusal::BadCharacter),
        (SHOP, &format!("a={}", "x".repeat(4096)), Refusal::TooLong),
        (plain, "a=1; Secure", Refusal::Insecure),
        (plain, "login=2; Path=/cart", Refusal::Insecure),
    ] {
        assert_eq!(jar.store(&url(address), text), Err(refusal), "{text}");
    }
    assert_eq!(jar.all().len(), 1);
}

#[test]
fn max_age_outranks_expires() {
    const PAST: &str = "Expires=Thu, 01-Jan-1970 00:00:01 GMT";
    let jar =
        jar_with(&["a=1", &format!("a=; {PAST}"), &format!("b=1; Max-Age=60; {PAST}"), "c=1; Max-Age=-1"]);
    assert_eq!(seen(&jar, SHOP), "b=1");
}

#[test]
fn scripts_cannot_touch_http_only_cookies() {
    let (jar, shop) = (jar_with(&["id=1; HttpOnly"]), url(SHOP));
    assert_eq!(jar.set_document_cookie(&shop, &shop, "id=2"), Err(Refusal::HttpOnly));
    assert_eq!((&*seen(&jar, SHOP), &*jar.all()[0].value), ("", "1"));
}

#[test]
fn same_site_decides_what_another_site_can_send() {
    let server = Server::start(|_| Reply::html(""));
    let (client, address) = (client(), server.url("/"));
    for cookie in
        ["strict=1; SameSite=Strict", "lax=1; SameSite=Lax", "new=1", "none=1; SameSite=None; Secure"]
    {
        client.cookies().store(&url(&address), cookie).unwrap();
    }
    let (own, other) = (page(&address), page(&server.other_url("/")));
    let framed = unbrowser_net::Initiator { top: other.top.clone(), ..own.clone() };
    let post = navigation(&address).posting("text/plain", "").unwrap();
    for (request, initiator, expected) in [
        (post.clone(), own, "strict=1; lax=1; new=1; none=1"),
        (navigation(&address), other.clone(), "lax=1; new=1; none=1"),
        (post, other.clone(), "new=1; none=1"),
        (request(&address, Destination::Frame), other, "none=1"),
        (request(&address, Destination::Data), framed, "none=1"),
    ] {
        client.fetch(request.initiated_by(initiator)).unwrap();
        assert_eq!(server.last("/").header("cookie"), Some(expected));
    }
}

#[test]
fn a_flood_spares_logins() {
    let jar = jar_with(&["login=1; HttpOnly"]);
    jar.store(&url("https://quiet.test/"), "theme=dark").unwrap();
    for n in 0..2000 {
        jar.store(&url(SHOP), &format!("junk{n}=1")).unwrap();
        jar.store(&url(&format!("https://flood{}.test/", n % 9)), &format!("junk{n}=1")).unwrap();
    }
    let all = jar.all();
    assert_eq!((all.len(), &*all[0].name, &*all[1].name), (1000, "login", "theme"));
}

#[test]
fn an_import_that_does_not_fit_changes_nothing() {
    let jar = Jar::new(2);
    let cookie = |name: &str| Cookie {
        name: name.into(),
        domain: "a.test".into(),
        path: "/".into(),
        ..Cookie::default()
    };
    assert!(matches!(jar.insert_all(["a", "b", "c"].map(cookie)), Err(Refusal::JarFull { .. })));
    assert_eq!((jar.all().len(), jar.changes()), (0, 0));
}

#[test]
fn a_partitioned_cookie_stays_under_its_top_level_site() {
    let (jar, widget) = (Jar::new(10), url("https://widget.test/"));
    for (top, cookie) in [("https://www.a.test/", "chip=A"), ("https://b.test/", "chip=B")] {
        jar.set_document_cookie(&widget, &url(top), &format!("{cookie}; Secure; SameSite=None; Partitioned"))
            .unwrap();
    }
    let under = |top| jar.document_cookie(&widget, &url(top));
    assert_eq!(
        ["https://a.test/", "https://b.test/", "https://widget.test/"].map(under),
        ["chip=A", "chip=B", ""]
    );
}
