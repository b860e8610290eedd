//! The bytes that a form sends.

use encoding_rs::{SHIFT_JIS, UTF_8, UTF_16LE};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unbrowser_dom::forms::Enctype;
use unbrowser_dom::{Entry, EntryValue, UploadFile};

use super::{id, navigation, page};

#[test]
fn a_form_is_sent_in_the_accepted_charset_or_else_the_pages() {
    for (encoding, attribute, query) in [
        (SHIFT_JIS, "", "q=%93%FA%26%23233%3B"),
        (SHIFT_JIS, "accept-charset='bogus latin1'", "q=%26%2326085%3B%E9"),
        (UTF_16LE, "", "q=%E6%97%A5%C3%A9"),
    ] {
        let mut dom = page(&format!("<form id=f {attribute}><input name=q value=日é></form>"));
        dom.info_mut(dom.document()).encoding = encoding;
        assert_eq!(navigation(dom.submit(id(&dom, "f"), None)).url.query(), Some(query));
    }
}

fn crlf(text: &str) -> String {
    text.split("\r\n").flat_map(|line| line.split(['\r', '\n'])).collect::<Vec<_>>().join("\r\n")
}

const AWKWARD_TEXT: &str = "[a-c &=+%\"\r\n\\-é日🐟]{0,12}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn url_encoding_round_trips(pairs in prop::collection::vec((AWKWARD_TEXT, AWKWARD_TEXT), 0..5)) {
        let entries: Vec<_> = pairs.iter().map(|(name, value)| Entry::text(name, value)).collect();
        let body = Enctype::UrlEncoded.encode(&entries, UTF_8);
        let decoded: Vec<_> = url::form_urlencoded::parse(&body.bytes).into_owned().collect();
        let expected: Vec<_> = pairs.iter().map(|(name, value)| (crlf(name), crlf(value))).collect();
        prop_assert_eq!(decoded, expected);
    }

    #[test]
    fn multipart_keeps_file_bytes_and_its_headers_whole(
        name in AWKWARD_TEXT,
        mime in AWKWARD_TEXT,
        bytes in prop::collection::vec(any::<u8>(), 0..64),
    ) {
        let file = UploadFile { name: name.clone(), mime, bytes: bytes.clone() };
        let body = Enctype::Multipart.encode(&[Entry { name, value: EntryValue::File(file) }], UTF_8);
        let boundary = body.content_type.strip_prefix("multipart/form-data; boundary=").unwrap();
        let part = body.bytes.strip_prefix(format!("--{boundary}\r\n").as_bytes()).unwrap();
        let part = part.strip_suffix(format!("\r\n--{boundary}--\r\n").as_bytes()).unwrap();
        let head_length = part.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        let head: Vec<_> = std::str::from_utf8(&part[..head_length]).unwrap().lines().collect();
        prop_assert_eq!((head.len(), head[0].matches('"').count()), (2, 4));
        prop_assert_eq!(&part[head_length + 4..], bytes);
    }
}
