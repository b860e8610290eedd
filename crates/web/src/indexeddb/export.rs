//! An origin's databases as Playwright's `storageState` has them, read straight from the ordered map that
//! `tables.js` describes, so that no script has to run.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use net::state::Database;
use serde_json::{Map, Value, json};

use crate::storage::Area;

/// An imported database waits under this and its name, as JSON, until `import.js` builds it.
const IMPORTED: u16 = b'i' as u16;
const SCHEMAS: u16 = b's' as u16;
const DATA: u16 = b'd' as u16;
/// Playwright's names for typed arrays, and the size of an element.
const TYPED_ARRAYS: [(&str, &str, u64); 11] = [
    ("Int8Array", "i8", 1),
    ("Uint8Array", "ui8", 1),
    ("Uint8ClampedArray", "ui8c", 1),
    ("Int16Array", "i16", 2),
    ("Uint16Array", "ui16", 2),
    ("Int32Array", "i32", 4),
    ("Uint32Array", "ui32", 4),
    ("Float32Array", "f32", 4),
    ("Float64Array", "f64", 8),
    ("BigInt64Array", "bi64", 8),
    ("BigUint64Array", "bui64", 8),
];

pub(crate) fn import(area: &Area, database: &Database) {
    let key: Vec<_> = [IMPORTED].into_iter().chain(database.name.encode_utf16()).collect();
    area.restore(&key, Some(json!(database).to_string().encode_utf16().collect()));
}

pub(crate) fn export(area: &Area) -> Vec<Database> {
    let waiting = starting_with(area, &[IMPORTED]).filter_map(|(_, text)| serde_json::from_str(&text).ok());
    let mut databases: Vec<Database> = waiting.collect();
    for (name, schema) in starting_with(area, &[SCHEMAS]) {
        let built = database(area, &name, &schema);
        let built = built.filter(|built| databases.iter().all(|waiting| waiting.name != built.name));
        databases.extend(built);
    }
    databases.sort_by(|one, other| one.name.cmp(&other.name));
    databases
}

/// The rest of each key, with its value.
fn starting_with(area: &Area, prefix: &[u16]) -> impl Iterator<Item = (Vec<u16>, String)> + use<> {
    let (items, skipped) =
        (area.scan(prefix, &[prefix, &[0xffff; 2]].concat(), false, usize::MAX), prefix.len());
    items.into_iter().map(move |(key, value)| (key[skipped..].to_vec(), String::from_utf16_lossy(&value)))
}

fn database(area: &Area, encoded_name: &[u16], schema: &str) -> Option<Database> {
    let schema: Value = serde_json::from_str(schema).ok()?;
    let store = |store: &Value| {
        let prefix = [&[DATA], encoded_name, &number_key(store["id"].as_f64()?)].concat();
        let records = starting_with(area, &prefix).filter_map(|(key, value)| {
            let key =
                if store["keyPath"].is_null() { Some(field("key", &read_key(&mut &*key)?)) } else { None };
            let value = field("value", &serde_json::from_str(&value).ok()?);
            Some(key.into_iter().chain([value]).collect::<Map<_, _>>())
        });
        let indexes =
            store["indexes"].as_array()?.iter().map(|index| table(index, &["multiEntry", "unique"]));
        let mut fields = table(store, &["autoIncrement"]);
        fields.insert("indexes".into(), indexes.collect());
        fields.insert("records".into(), records.collect());
        Some(fields)
    };
    Some(Database {
        name: read_key(&mut &*encoded_name)?.as_str()?.to_owned(),
        version: schema["version"].as_u64()?,
        stores: schema["stores"].as_array()?.iter().filter_map(store).collect(),
    })
}

/// A store's or an index's name, key path and flags.
fn table(schema: &Value, flags: &[&str]) -> Map<String, Value> {
    let mut fields: Map<_, _> =
        ["name"].iter().chain(flags).map(|&name| (name.into(), schema[name].clone())).collect();
    match &schema["keyPath"] {
        Value::Null => None,
        path => fields.insert(if path.is_array() { "keyPathArray" } else { "keyPath" }.into(), path.clone()),
    };
    fields
}

/// As `keys.js` encodes a positive number.
fn number_key(number: f64) -> Vec<u16> {
    let bits = number.to_bits() | 1 << 63;
    [b'a'.into()].into_iter().chain([48, 32, 16, 0].map(|shift| (bits >> shift) as u16)).collect()
}

/// Takes one key of `keys.js` off the front, and gives it in the form of a stored value.
fn read_key(units: &mut &[u16]) -> Option<Value> {
    let kind = u8::try_from(*units.split_off_first()?).ok()?;
    let mut text = || {
        let length = units.iter().position(|&unit| unit == 0)?;
        Some(String::from_utf16_lossy(&units.split_off(..=length)?[..length]))
    };
    match kind {
        b'a' | b'b' => {
            let bits = units.split_off(..4)?.iter().fold(0, |bits, &unit| bits << 16 | u64::from(unit));
            let number = match f64::from_bits(if bits >> 63 == 1 { bits ^ 1 << 63 } else { !bits }) {
                f64::INFINITY => json!(["number", "Infinity"]),
                f64::NEG_INFINITY => json!(["number", "-Infinity"]),
                whole if whole as i64 as f64 == whole => json!(whole as i64),
                number => json!(number),
            };
            Some(if kind == b'b' { json!(["Date", number]) } else { number })
        }
        b'c' => {
            let parts: Vec<_> =
                text()?.split("\x01\x01").map(|part| part.replace("\x01\x02", "\x01")).collect();
            Some(parts.join("\0").into())
        }
        b'd' => {
            let hex = text()?;
            let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
            Some(json!(["ArrayBuffer", STANDARD.encode(bytes.collect::<Option<Vec<_>>>()?)]))
        }
        _ => {
            let mut items = Vec::new();
            while *units.first()? != 0 {
                items.extend([json!((items.len() / 2).to_string()), read_key(units)?]);
            }
            units.split_off_first();
            Some([json!("Array"), json!(items.len() / 2)].into_iter().chain(items).collect())
        }
    }
}

/// `name` with plain JSON where that says it all, or else `nameEncoded`.
fn field(name: &str, stored: &Value) -> (String, Value) {
    match plain(stored) {
        Some(value) => (name.to_owned(), value),
        None => (format!("{name}Encoded"), Encoder::default().encode(stored)),
    }
}

/// A stored object's or array's names and values.
fn properties(record: &[Value]) -> impl Iterator<Item = (&Value, &Value)> {
    record.get(2..).unwrap_or_default().chunks_exact(2).map(|pair| (&pair[0], &pair[1]))
}

fn plain(stored: &Value) -> Option<Value> {
    let Value::Array(record) = stored else { return Some(stored.clone()) };
    match stored[0].as_str()? {
        "Object" => properties(record).map(|(name, value)| Some((name.as_str()?, plain(value)?))).collect(),
        "Array" if stored[1] == properties(record).count() => {
            properties(record).map(|(_, item)| plain(item)).collect()
        }
        _ => None,
    }
}

/// From the records of `clone.js` to Playwright's. What that has no form for becomes `{}`, as it does there.
#[derive(Default)]
struct Encoder {
    /// What stands for each object when it is met again, in `clone.js`'s order.
    seen: Vec<Value>,
    /// Playwright numbers only these.
    containers: usize,
}

impl Encoder {
    fn encode(&mut self, stored: &Value) -> Value {
        let Value::Array(record) = stored else {
            return if stored.is_null() { json!({"v": "null"}) } else { stored.clone() };
        };
        let (kind, first) = (stored[0].as_str().unwrap_or_default(), &stored[1]);
        match kind {
            "undefined" => return json!({"v": "undefined"}),
            "number" => return json!({"v": first}),
            "bigint" => return json!({"bi": first}),
            "seen" => {
                return first.as_u64().and_then(|at| self.seen.get(at as usize)).cloned().unwrap_or_default();
            }
            _ => {}
        }
        let place = self.seen.len();
        self.seen.push(Value::Null);
        if let Some(leaf) = self.leaf(kind, stored) {
            self.seen[place] = leaf.clone();
            return leaf;
        }
        self.containers += 1;
        self.seen[place] = json!({"ref": self.containers});
        let items = || first.as_array().into_iter().flatten();
        let (tag, contents): (_, Vec<_>) = match kind {
            "Object" => (
                "o",
                properties(record).flat_map(|(name, value)| [name.clone(), self.encode(value)]).collect(),
            ),
            "Array" => ("a", self.elements(record)),
            "Map" => ("m", items().flat_map(|pair| [self.encode(&pair[0]), self.encode(&pair[1])]).collect()),
            "Set" => ("s", items().map(|item| self.encode(item)).collect()),
            _ => ("o", Vec::new()),
        };
        [json!(tag)].into_iter().chain(contents).collect()
    }

    fn elements(&mut self, record: &[Value]) -> Vec<Value> {
        /// Holes take room here and none in the store, so a page could make any number of them.
        const MAX_HOLES: usize = 1000;

        let mut elements = Vec::new();
        for (name, value) in properties(record) {
            let (index, value) =
                (name.as_str().and_then(|name| name.parse::<usize>().ok()), self.encode(value));
            if let Some(index) = index.filter(|&index| index <= record.len() + MAX_HOLES) {
                elements.resize(index, json!({"v": "undefined"}));
                elements.push(value);
            }
        }
        elements
    }

    fn leaf(&mut self, kind: &str, stored: &Value) -> Option<Value> {
        Some(match kind {
            "boxed" => self.encode(&stored[1]),
            "Date" => {
                let time = stored[1].as_i64().and_then(|time| jiff::Timestamp::from_millisecond(time).ok());
                json!({"d": time.map(|time| format!("{time:.3}"))})
            }
            "RegExp" => json!({"r": {"p": stored[1], "f": stored[2]}}),
            "Error" => {
                // Its cause takes a number.
                stored.get(4).map(|cause| self.encode(cause));
                json!({"e": {"n": stored[1], "m": stored[2], "s": stored[3]}})
            }
            "ArrayBuffer" => json!({"ab": {"b": stored[1]}}),
            "view" => {
                let buffer = STANDARD.decode(self.encode(&stored[2])["ab"]["b"].as_str()?).ok()?;
                let &(_, name, size) = TYPED_ARRAYS.iter().find(|(kind, ..)| stored[1] == *kind)?;
                let bytes = buffer
                    .get(stored[3].as_u64()? as usize..)?
                    .get(..(stored[4].as_u64()? * size) as usize)?;
                json!({"ta": {"b": STANDARD.encode(bytes), "k": name}})
            }
            _ => return None,
        })
    }
}
