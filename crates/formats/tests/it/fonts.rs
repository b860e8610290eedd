//! What the codes of a PDF's fonts mean.

use unbrowser_formats::Error;

use crate::{FILE, File, stream};

/// The codes in a font whose object 6 is this stream.
fn shown(font: &str, embedded: &str, codes: &str) -> Result<String, Error> {
    let content = &format!("BT /F 10 Tf {codes} Tj ET");
    Ok(File { content, font, more: &[&stream(embedded, "")], ..FILE }
        .read()?
        .replace("<p>", "")
        .replace("</p>", ""))
}

#[test]
fn an_unknown_glyph_name_spoils_only_its_own_code() {
    let naming = |names: &str, codes| shown(&format!("/Encoding<</Differences[65{names}]>>"), "", codes);
    assert_eq!(
        naming("/eacute/.notdef/f_f_i/uni0416/g7/a.sc/parenleftbig", "(ACDEFGz)").unwrap(),
        "éffiЖ\u{fffd}a(z"
    );
    assert_eq!(naming("/a65/a66", "(AB)").unwrap(), "AB");
    assert_eq!(naming("/g1/g2", "(AB)"), Err(Error::UnknownGlyphs));
}

#[test]
fn a_font_that_names_no_encoding_has_its_own() {
    let program =
        "/Encoding 256 array\ndup 15 /bullet put\ndup 102/braceleft put\nreadonly def currentfile eexec";
    assert_eq!(shown("/FontDescriptor<</FontFile 6 0 R>>", program, "<0F66>").unwrap(), "•{");
    assert_eq!(shown("/BaseFont/Symbol", "", "(abgW)").unwrap(), "αβγΩ");
    assert_eq!(shown("/BaseFont/ZapfDingbats", "", "(4)").unwrap(), "✔");
}

#[test]
fn a_unicode_map_comes_before_the_encoding() {
    let map = "1 beginbfchar <41> <FB01> endbfchar 1 beginbfrange <42> <43> <0416> endbfrange";
    assert_eq!(shown("/Encoding/MacRomanEncoding/ToUnicode 6 0 R", map, "<4142438E>").unwrap(), "fiЖЗé");
}

#[test]
fn east_asian_fonts_need_no_unicode_map() {
    let composite = |encoding: &str, ordering: &str, codes| {
        shown(
            &format!("/Encoding/{encoding}/DescendantFonts[<</CIDSystemInfo<</Ordering({ordering})>>>>]"),
            "",
            codes,
        )
    };
    assert_eq!(composite("90ms-RKSJ-H", "Japan1", "<4182A0>").unwrap(), "Aあ");
    assert_eq!(composite("GBK-EUC-H", "GB1", "<B8DBBFDA>").unwrap(), "港口");
    assert_eq!(composite("UniJIS-UTF16-V", "Japan1", "<30423044>").unwrap(), "あい");
    assert_eq!(composite("Identity-H", "Japan1", "<034B>").unwrap(), "あ");
    assert_eq!(composite("Identity-H", "Identity", "<0041>"), Err(Error::UnknownGlyphs));
}

#[test]
fn right_to_left_text_is_read_in_its_own_direction() {
    let map = "1 beginbfrange <41> <5A> <05D0> endbfrange";
    assert_eq!(shown("/ToUnicode 6 0 R", map, "(ED 12 CBA)").unwrap(), "אבג 12 דה");
    assert_eq!(shown("/ToUnicode 6 0 R", map, "(A) Tj -7 0 Td (B) Tj -7 0 Td (C)").unwrap(), "אבג");
}
