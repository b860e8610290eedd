//! What holds for the jar after any sequence of writes.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use unbrowser_net::{Cookie, Jar, state};

use crate::url;

const CAPACITY: usize = 6;
const HOSTS: &[&str] = &["a.test", "www.a.test", "b.co.uk", "x.b.co.uk", "localhost", "192.0.2.1", "[::1]"];
const ATTRIBUTES: &[&str] = &[
    "Secure",
    "HttpOnly",
    "SameSite=None",
    "SameSite=Strict",
    "Path=/",
    "Path=/p",
    "Max-Age=0",
    "Max-Age=9999",
    "Domain=a.test",
    "Domain=co.uk",
    "Domain=b.co.uk",
    "Domain=localhost",
];

/// A URL and the `Set-Cookie` value it sends.
fn write() -> impl Strategy<Value = (String, String)> {
    let address = (select(&["http", "https"][..]), select(HOSTS), select(&["/", "/p/q"][..]));
    let pair = prop_oneof![4 => "(a|b|__Host-a|__Secure-a)=[0-9]", 1 => "\\PC{0,12}"];
    (address, pair, subsequence(ATTRIBUTES, 0..4)).prop_map(|((scheme, host, path), pair, attributes)| {
        (format!("{scheme}://{host}{path}"), format!("{pair}; {}", attributes.join("; ")))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_jar_is_bounded_unique_and_counts_its_changes(writes in prop::collection::vec(write(), 0..40)) {
        let jar = Jar::new(CAPACITY);
        for (address, text) in writes {
            let (before, changes) = (jar.all(), jar.changes());
            let stored = jar.store(&url(&address), &text);
            let after = jar.all();
            prop_assert!(after.len() <= CAPACITY);
            prop_assert!(before == after || stored.is_ok() && jar.changes() > changes);
            let identity = |cookie: &Cookie| (cookie.name.clone(), cookie.domain.clone(), cookie.host_only, cookie.path.clone());
            prop_assert_eq!(after.iter().map(identity).collect::<std::collections::HashSet<_>>().len(), after.len());
        }
    }

    #[test]
    fn no_site_writes_to_another((address, text) in write()) {
        let (jar, writer) = (Jar::new(CAPACITY), url(&address));
        let _ = jar.store(&writer, &text);
        for host in HOSTS {
            let reader = url(&format!("{}://{host}/p/q", writer.scheme()));
            prop_assert!(unbrowser_net::is_same_site(&writer, &reader) || jar.document_cookie(&reader, &reader).is_empty());
        }
    }

    #[test]
    fn an_exported_jar_imports_as_itself(writes in prop::collection::vec(write(), 0..20)) {
        let export = |jar: &Jar| serde_json::to_string(&state::State { cookies: jar.all(), origins: Vec::new() }).unwrap();
        let (jar, copy) = (Jar::new(CAPACITY), Jar::new(CAPACITY));
        for (address, text) in writes {
            let _ = jar.store(&url(&address), &text);
        }
        copy.insert_all(state::parse(&export(&jar)).unwrap().state.cookies).unwrap();
        prop_assert_eq!(export(&jar), export(&copy));
    }
}
