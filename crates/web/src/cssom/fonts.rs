//! What `fonts.js` needs: a document's `@font-face` rules, and whether a URL gives a font.

use ::dom::Url;
use net::Destination;
use style::Declarations;

use crate::bindings::*;

/// How the files start: WOFF, WOFF2, OpenType, TrueType in two forms, and a collection.
const SIGNATURES: [&[u8; 4]; 6] = [b"wOFF", b"wOF2", b"OTTO", b"\0\x01\0\0", b"true", b"ttcf"];

pub(super) static FONTS: Library = library!("cssom/fonts.js")
    .globals(&["FontFace", "FontFaceSet"])
    .natives(&[
        method("declaredFaces", 0, declared_faces),
        method("fetchFont", 2, fetch_font),
        method("isFont", 1, |c| {
            c.ret(is_font(&c.arg::<Vec<u32>>(0)?.into_iter().map(|byte| byte as u8).collect::<Vec<_>>()))
        }),
        method("familiesOf", 1, |c| {
            let (text, mut font) = (c.text(0)?, Declarations::default());
            if !font.set("font", &text, false) {
                return Err(dom_error("SyntaxError", format!("Could not resolve '{text}' as a font.")));
            }
            c.ret(Vec::from(["font-family", "font-weight", "font-style"].map(|name| font.get(name))))
        }),
    ])
    .exposed(Exposure::Window);

pub(super) fn of_document(c: &Call) -> Result {
    c.same_object(|| c.call_library(&FONTS, "createFontFaceSet", &[]))
}

fn is_font(bytes: &[u8]) -> bool {
    SIGNATURES.iter().any(|signature| bytes.starts_with(*signature))
}

/// For each, its family, sources, base URL, weight and style.
fn declared_faces(c: &Call) -> Result {
    let rules = c.styles().font_faces(&c.dom(), c.document);
    let face = |rule: &std::rc::Rc<style::Rule>| {
        let get = |name| rule.declarations().get(name);
        Some(vec![
            Some(get("font-family")?),
            Some(get("src")?),
            rule.base().map(String::from),
            get("font-weight"),
            get("font-style"),
        ])
    };
    c.ret(rules.iter().filter_map(face).collect::<Vec<_>>())
}

/// Resolves to whether the URL gave a font.
fn fetch_font(c: &Call) -> Result {
    let base =
        c.arg::<Option<String>>(1)?.and_then(|base| Url::parse(&base).ok()).unwrap_or_else(|| c.base_url());
    let Ok(url) = base.join(&c.text(0)?) else { return c.ret(false) };
    let request = c.request(url, Destination::Font);
    let (promise, resolver) = c.promise();
    c.fetch(request, move |_, fetched| {
        resolver
            .resolve(fetched.is_ok_and(|response| response.is_success() && is_font(&response.body)).into());
        Ok(())
    });
    Ok(promise)
}
