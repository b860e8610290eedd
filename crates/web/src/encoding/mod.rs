//! `TextEncoder` and `TextDecoder`. <https://encoding.spec.whatwg.org/#api>

use std::cell::RefCell;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::bindings::*;

pub static MODULE: Module = Module::new().interfaces(&[&TEXT_ENCODER, &TEXT_DECODER]).libraries(&[&TEXT]);

static TEXT: Library = library!("encoding/text.js").natives(&[
    method("encodeUtf8", 1, |c| c.uint8_array(c.text(0)?.as_bytes())),
    method("decodeUtf8", 1, |c| c.ret(UTF_8.decode_with_bom_removal(&c.to_bytes(&c.value(0))?).0)),
    method("decodeText", 2, |c| {
        let encoding = Encoding::for_label(c.text(1)?.as_bytes()).unwrap_or(UTF_8);
        c.ret(encoding.decode(&c.to_bytes(&c.value(0))?).0)
    }),
]);

static TEXT_ENCODER: Interface =
    Interface::new("TextEncoder").everywhere().constructor(0, |c| c.construct(())).members(&[
        getter("encoding", |c| c.ret("utf-8")),
        method("encode", 0, |c| c.uint8_array(c.optional::<String>(0)?.unwrap_or_default().as_bytes())),
        method("encodeInto", 2, encode_into),
    ]);

fn encode_into(c: &Call) -> Result {
    let (text, target) = (c.text(0)?, c.value(1));
    if !target.is_typed_array() {
        return Err(type_error("parameter 2 is not of type 'Uint8Array'."));
    }
    let room = c.convert::<u32>(&c.get(&target, "byteLength")?)?;
    let fitting = &text[..text.floor_char_boundary(room as usize)];
    c.write_bytes(&target, fitting.as_bytes())?;
    c.record(&[("read", c.ret(fitting.encode_utf16().count())?), ("written", c.ret(fitting.len())?)])
}

struct TextDecoder {
    encoding: &'static Encoding,
    fatal: bool,
    ignore_bom: bool,
    /// Present between the calls of one stream.
    stream: RefCell<Option<Decoder>>,
}

static TEXT_DECODER: Interface =
    Interface::new("TextDecoder").everywhere().constructor(0, construct_decoder).members(&[
        getter("encoding", |c| c.ret(c.this::<TextDecoder>()?.encoding.name().to_ascii_lowercase())),
        getter("fatal", |c| c.ret(c.this::<TextDecoder>()?.fatal)),
        getter("ignoreBOM", |c| c.ret(c.this::<TextDecoder>()?.ignore_bom)),
        method("decode", 0, |c| {
            let bytes = if c.value(0).is_undefined() { Vec::new() } else { c.to_bytes(&c.value(0))? };
            let last = !c.dictionary(1)?.flag("stream")?;
            c.ret(c.this::<TextDecoder>()?.decode(&bytes, last)?)
        }),
    ]);

fn construct_decoder(c: &Call) -> Result {
    let label = c.optional::<String>(0)?.unwrap_or_else(|| "utf-8".to_owned());
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| range_error(format!("The encoding label provided ('{label}') is invalid.")))?;
    let options = c.dictionary(1)?;
    let (fatal, ignore_bom) = (options.flag("fatal")?, options.flag("ignoreBOM")?);
    c.construct(TextDecoder { encoding, fatal, ignore_bom, stream: RefCell::default() })
}

impl TextDecoder {
    fn decode(&self, bytes: &[u8], last: bool) -> Result<String> {
        let mut decoder = self.stream.take().unwrap_or_else(|| match self.ignore_bom {
            true => self.encoding.new_decoder_without_bom_handling(),
            false => self.encoding.new_decoder_with_bom_removal(),
        });
        let size = decoder
            .max_utf8_buffer_length(bytes.len())
            .ok_or_else(|| range_error("The input is too long."))?;
        let mut text = String::with_capacity(size);
        if !self.fatal {
            // There is room for all of it, and errors become U+FFFD.
            let _ = decoder.decode_to_string(bytes, &mut text, last);
        } else if decoder.decode_to_string_without_replacement(bytes, &mut text, last).0
            != DecoderResult::InputEmpty
        {
            return Err(type_error("The encoded data was not valid."));
        }
        self.stream.replace((!last).then_some(decoder));
        Ok(text)
    }
}
