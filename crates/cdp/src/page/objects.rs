//! Remote objects: how a script value is described to a client, and the handles that keep it alive.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use dom::{Dom, NodeId};
use js::Value as Js;
use serde::Serialize;
use serde_json::{Map, Value, json};
use web::bindings::{Realm, Wrapper};
use web::events::Listening;

use super::Page;
use super::contexts::{Context, NO_CONTEXT, failure};
use crate::call::{Call, Result, invalid, unsupported};
use crate::network::streams;
use crate::session::Session;

/// A value that is nested more deeply, as a cyclic one is, cannot be returned.
const MAX_DEPTH: usize = 1000;
/// An object that holds another twice, at every level, doubles its JSON each time.
const MAX_VALUES: usize = 16 << 20;
/// A page can log endlessly, so only this many of its logged objects are kept.
const MAX_CONSOLE_HANDLES: usize = 2000;
pub const CONSOLE_GROUP: &str = "console";
const PREVIEWED_PROPERTIES: usize = 5;
const PREVIEWED_ITEMS: usize = 100;
const PREVIEWED_CHARS: usize = 100;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RemoteObject {
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtype: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unserializable_value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Value>,
}

#[derive(Clone)]
pub struct Handle {
    pub value: Js,
    pub context: Rc<Context>,
    pub group: String,
    session_id: String,
}

#[derive(Default)]
pub struct Objects {
    handles: HashMap<u64, Handle>,
    made: u64,
    logged: VecDeque<u64>,
}

impl Objects {
    pub fn release_context(&mut self, id: u32) {
        self.handles.retain(|_, handle| handle.context.id != id);
    }

    /// `None` for all the session's groups.
    pub fn release_group(&mut self, session_id: &str, group: Option<&str>) {
        self.handles.retain(|_, handle| {
            handle.session_id != session_id || group.is_some_and(|group| group != handle.group)
        });
    }
}

/// An id is the number of its context, a dot, and the number of its handle.
fn parse_id(id: &str) -> Result<(u32, u64)> {
    let numbers =
        id.split_once('.').and_then(|(context, handle)| context.parse().ok().zip(handle.parse().ok()));
    numbers.ok_or_else(|| "Invalid remote object id".into())
}

impl Page {
    pub fn handle(&self, id: &str) -> Result<Handle> {
        let (context, number) = parse_id(id)?;
        let found = self.objects.borrow().handles.get(&number).cloned();
        found.ok_or_else(|| {
            if self.context(context).is_ok() { "Could not find object with given id" } else { NO_CONTEXT }
                .into()
        })
    }

    pub fn release(&self, id: &str) -> Result<()> {
        self.objects.borrow_mut().handles.remove(&parse_id(id)?.1);
        Ok(())
    }

    /// Describes a value, and keeps it for the session if it is an object or a symbol.
    pub fn remote(
        &self,
        session: &Session,
        context: &Rc<Context>,
        value: &Js,
        group: &str,
    ) -> Result<RemoteObject> {
        let cx = context.realm()?;
        let mut remote = describe(&cx, value);
        if value.is_object() || value.is_symbol() {
            let (session_id, objects) = (session.id.clone(), &mut *self.objects.borrow_mut());
            objects.made += 1;
            objects.handles.insert(
                objects.made,
                Handle { value: value.clone(), context: context.clone(), group: group.into(), session_id },
            );
            remote.object_id = Some(format!("{}.{}", context.id, objects.made));
            objects.logged.extend((group == CONSOLE_GROUP).then_some(objects.made));
            if objects.logged.len() > MAX_CONSOLE_HANDLES {
                objects.logged.pop_front().map(|oldest| objects.handles.remove(&oldest));
            }
        }
        Ok(remote)
    }

    /// The value of a `CallArgument`.
    pub fn argument(&self, context: &Context, argument: &Value) -> Result<Js> {
        let cx = context.realm()?;
        if let Some(id) = argument["objectId"].as_str() {
            let handle = self.handle(id)?;
            let is_near = handle.context.id == context.id;
            return is_near.then_some(handle.value).ok_or_else(|| {
                "Argument should belong to the same JavaScript world as target object".into()
            });
        }
        let is_bigint = |text: &str| {
            text.strip_suffix('n').is_some_and(|digits| {
                digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
            })
        };
        let value = match (argument.get("value"), argument["unserializableValue"].as_str()) {
            (Some(Value::String(text)), _) => Ok(cx.string(text)),
            (Some(value), _) => cx.parse_json(&value.to_string()),
            (_, Some(text)) if is_bigint(text) => cx.eval(text, ""),
            (_, Some(text)) => Ok(text
                .parse::<f64>()
                .map_err(|_| invalid("Couldn't parse value object in call argument"))?
                .into()),
            (None, None) => Ok(Js::UNDEFINED),
        };
        value.map_err(|error| failure(&cx, error))
    }
}

impl RemoteObject {
    /// The value itself, as JSON.
    pub fn by_value(cx: &Realm, value: &Js) -> Result<Self> {
        if !value.is_object() {
            return if value.is_symbol() {
                Err("Object couldn't be returned by value".into())
            } else {
                Ok(describe(cx, value))
            };
        }
        let kind = if cx.is_function(value) { "function" } else { "object" };
        Ok(Self { kind, value: Some(to_json(cx, value, 0, &mut 0)?), ..Self::default() })
    }

    /// Adds the first properties of an object, from which drivers make the text of a console message.
    pub fn with_preview(mut self, cx: &Realm, value: &Js) -> Self {
        if self.kind == "object" && value.is_object() {
            let (keys, most) = (
                cx.keys(value).unwrap_or_default(),
                if value.is_array() { PREVIEWED_ITEMS } else { PREVIEWED_PROPERTIES },
            );
            let property = |key: &Js| {
                let Self { kind, subtype, value, description, .. } = describe(cx, &cx.get(value, key).ok()?);
                let text = description
                    .or(value.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
                let text: String = text.as_deref().unwrap_or(kind).chars().take(PREVIEWED_CHARS).collect();
                let mut property = json!({"name": cx.to_string(key).ok()?, "type": kind, "value": text});
                subtype.into_iter().for_each(|subtype| property["subtype"] = subtype.into());
                Some(property)
            };
            let properties: Value = keys.iter().take(most).filter_map(property).collect();
            let mut preview = json!({"type": "object", "description": self.description, "overflow": keys.len() > most, "properties": properties});
            self.subtype.into_iter().for_each(|subtype| preview["subtype"] = subtype.into());
            self.preview = Some(preview);
        }
        self
    }
}

/// A whole number is written without a fraction, as typed clients expect.
pub fn number(number: f64) -> Value {
    const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
    if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// As V8 does it: own enumerable properties, and no `toJSON`.
fn to_json(cx: &Realm, value: &Js, depth: usize, count: &mut usize) -> Result {
    *count += 1;
    if depth > MAX_DEPTH || *count > MAX_VALUES {
        return Err("Object reference chain is too long".into());
    }
    let fail = |error| failure(cx, error);
    if !value.is_object() {
        return match (value.as_bool(), value.as_number()) {
            (Some(flag), _) => Ok(flag.into()),
            (_, Some(amount)) => Ok(number(amount)),
            _ if value.is_nullish() => Ok(Value::Null),
            _ if value.is_string() => cx.to_string(value).map(Value::from).map_err(fail),
            _ => Err("Object couldn't be returned by value".into()),
        };
    }
    if value.is_array() {
        let length = cx.get(value, "length").map_err(fail)?.as_number().unwrap_or_default() as u32;
        return (0..length)
            .map(|index| to_json(cx, &cx.get(value, index).map_err(fail)?, depth + 1, count))
            .collect();
    }
    let mut object = Map::new();
    for key in cx.keys(value).map_err(fail)? {
        let property = cx.get(value, &key).map_err(fail)?;
        if !property.is_undefined() {
            object.insert(cx.to_string(&key).map_err(fail)?, to_json(cx, &property, depth + 1, count)?);
        }
    }
    Ok(object.into())
}

fn text_of(cx: &Realm, object: &Js, name: &str) -> Option<String> {
    cx.to_string(&cx.get(object, name).ok().filter(|value| value.is_string() || value.as_number().is_some())?)
        .ok()
}

fn describe(cx: &Realm, value: &Js) -> RemoteObject {
    let of = |kind| RemoteObject { kind, ..RemoteObject::default() };
    let text = || cx.to_string(value).unwrap_or_default();
    let unserializable = |kind, text: String| RemoteObject {
        unserializable_value: Some(text.clone()),
        description: Some(text),
        ..of(kind)
    };
    match (value.as_bool(), value.as_number()) {
        (Some(flag), _) => RemoteObject { value: Some(flag.into()), ..of("boolean") },
        (_, Some(amount)) if amount == 0.0 && amount.is_sign_negative() => {
            unserializable("number", "-0".into())
        }
        (_, Some(amount)) if !amount.is_finite() => unserializable("number", text()),
        (_, Some(amount)) => {
            RemoteObject { value: Some(number(amount)), description: Some(text()), ..of("number") }
        }
        _ if value.is_undefined() => of("undefined"),
        _ if value.is_null() => {
            RemoteObject { subtype: Some("null"), value: Some(Value::Null), ..of("object") }
        }
        _ if value.is_string() => RemoteObject { value: Some(text().into()), ..of("string") },
        _ if value.is_symbol() => {
            let description = format!("Symbol({})", text_of(cx, value, "description").unwrap_or_default());
            RemoteObject { description: Some(description), ..of("symbol") }
        }
        _ if !value.is_object() => unserializable("bigint", text() + "n"),
        _ if cx.is_function(value) => {
            RemoteObject { class_name: Some("Function".into()), description: Some(text()), ..of("function") }
        }
        _ => {
            let constructor = || cx.get(&cx.prototype_of(value).ok()?, "constructor").ok();
            let class =
                constructor().and_then(|class| text_of(cx, &class, "name")).filter(|name| !name.is_empty());
            let class = class.unwrap_or_else(|| "Object".into());
            let (subtype, description) = classify(cx, value, &class);
            RemoteObject {
                subtype,
                description: description.or(Some(class.clone())),
                class_name: Some(class),
                ..of("object")
            }
        }
    }
}

/// An object's subtype, and its description where that is more than its class.
fn classify(cx: &Realm, object: &Js, class: &str) -> (Option<&'static str>, Option<String>) {
    let sized =
        |subtype, size| (Some(subtype), text_of(cx, object, size).map(|size| format!("{class}({size})")));
    if let Some(node) = object.node() {
        return (Some("node"), Some(describe_node(&cx.dom(), node)));
    }
    match class {
        _ if object.is_array() => sized("array", "length"),
        _ if object.is_error() || class == "DOMException" => {
            let (heading, stack) =
                (cx.describe_error(object), text_of(cx, object, "stack").unwrap_or_default());
            let is_headed = !stack.is_empty() && !stack.starts_with("    at ");
            (
                Some("error"),
                Some(if is_headed { stack } else { format!("{heading}\n{stack}").trim_end().into() }),
            )
        }
        _ if cx.promise_state(object).is_some() => (Some("promise"), None),
        "NodeList" | "HTMLCollection" | "DOMTokenList" => sized("array", "length"),
        "Date" => (Some("date"), cx.to_string(object).ok()),
        "RegExp" => (Some("regexp"), cx.to_string(object).ok()),
        "Map" => sized("map", "size"),
        "Set" => sized("set", "size"),
        "WeakMap" => (Some("weakmap"), None),
        "WeakSet" => (Some("weakset"), None),
        "ArrayBuffer" => sized("arraybuffer", "byteLength"),
        "DataView" => sized("dataview", "byteLength"),
        _ if class.ends_with("Array") && text_of(cx, object, "BYTES_PER_ELEMENT").is_some() => {
            sized("typedarray", "length")
        }
        _ => (None, None),
    }
}

/// As a selector would name it: `div#main.wide`.
fn describe_node(dom: &Dom, node: NodeId) -> String {
    if !dom.is_element(node) {
        return dom.node_name(node).into();
    }
    let id = dom.attr(node, "id").filter(|id| !id.is_empty()).map(|id| format!("#{id}"));
    let classes = dom.classes(node).map(|class| format!(".{class}"));
    [dom.local_name(node).to_owned()].into_iter().chain(id).chain(classes).collect()
}

/// `DOMDebugger.getEventListeners`, of the object itself.
pub fn listeners(page: &Page, call: &Call) -> Result {
    if call.get::<Option<i64>>("depth")?.is_some_and(|depth| depth != 1) {
        return unsupported(call, "a depth other than 1");
    }
    let Handle { value, context, group, .. } = page.handle(call.get("objectId")?)?;
    let describe = |Listening { kind, callback, capture, once, passive }| {
        let mut listener = json!({
            "type": kind, "useCapture": capture, "passive": passive, "once": once,
            "scriptId": "0", "lineNumber": 0, "columnNumber": 0,
        });
        if !group.is_empty() {
            listener["handler"] = json!(page.remote(&call.session, &context, &callback, &group)?);
        }
        Ok(listener)
    };
    let listeners = web::events::listeners_of(&*context.realm()?, &value).into_iter().map(describe);
    Ok(json!({"listeners": listeners.collect::<Result>()?}))
}

/// `IO.resolveBlob`.
pub fn open_blob(page: &Page, call: &Call) -> Result {
    let Handle { value, context, .. } = page.handle(call.get("objectId")?)?;
    let cx = context.realm()?;
    let blob = web::file::upload_of(&cx, &value).map_err(|error| failure(&cx, error))?;
    Ok(
        json!({"uuid": streams::open(&call.session, blob.ok_or("Object id doesn't reference a Blob")?.bytes.into())}),
    )
}
