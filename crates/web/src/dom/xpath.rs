//! The XPath interfaces. <https://dom.spec.whatwg.org/#xpath>

use std::cell::Cell;

use ::dom::xpath::{self, XPath};

use super::NODE;
use crate::bindings::*;

const ANY: u16 = 0;
const NUMBER: u16 = 1;
const STRING: u16 = 2;
const BOOLEAN: u16 = 3;
const ITERATORS: [u16; 2] = [4, 5];
const SNAPSHOTS: [u16; 2] = [6, 7];
const SINGLE_NODES: [u16; 2] = [8, 9];

/// Shared by `Document` and `XPathEvaluator`.
pub const EVALUATOR: &[Member] = &[
    method("createExpression", 1, |c| c.create(&XPATH_EXPRESSION, compile(c, &c.value(1))?)),
    method("createNSResolver", 1, |c| c.instance(0, &NODE)),
    method("evaluate", 2, |c| evaluate(c, &compile(c, &c.value(2))?, c.arg(1)?, c.arg(3)?)),
];

pub static XPATH_EVALUATOR: Interface =
    Interface::new("XPathEvaluator").constructor(0, |c| c.construct(())).members(EVALUATOR);

pub static XPATH_EXPRESSION: Interface =
    Interface::new("XPathExpression")
        .members(&[method("evaluate", 1, |c| evaluate(c, &*c.this::<XPath>()?, c.arg(0)?, c.arg(1)?))]);

struct Found {
    kind: u16,
    nodes: Vec<NodeId>,
    /// How many of them `iterateNext` has given.
    given: Cell<usize>,
    /// The document's subtree version at the time.
    version: u64,
}

pub static XPATH_RESULT: Interface = Interface::new("XPathResult")
    .members(&[
        constant("ANY_TYPE", 0),
        constant("NUMBER_TYPE", 1),
        constant("STRING_TYPE", 2),
        constant("BOOLEAN_TYPE", 3),
        constant("UNORDERED_NODE_ITERATOR_TYPE", 4),
        constant("ORDERED_NODE_ITERATOR_TYPE", 5),
        constant("UNORDERED_NODE_SNAPSHOT_TYPE", 6),
        constant("ORDERED_NODE_SNAPSHOT_TYPE", 7),
        constant("ANY_UNORDERED_NODE_TYPE", 8),
        constant("FIRST_ORDERED_NODE_TYPE", 9),
        getter("resultType", |c| c.ret(c.this::<Found>()?.kind)),
        getter("numberValue", |c| scalar(c, NUMBER)),
        getter("stringValue", |c| scalar(c, STRING)),
        getter("booleanValue", |c| scalar(c, BOOLEAN)),
        getter("singleNodeValue", |c| c.ret(found(c, &SINGLE_NODES)?.nodes.first().copied())),
        getter("invalidIteratorState", |c| {
            c.ret(found(c, &ITERATORS).is_ok_and(|found| is_outdated(c, &found)))
        }),
        getter("snapshotLength", |c| c.ret(found(c, &SNAPSHOTS)?.nodes.len())),
        method("snapshotItem", 1, |c| {
            c.ret(found(c, &SNAPSHOTS)?.nodes.get(c.arg::<u32>(0)? as usize).copied())
        }),
        method("iterateNext", 0, |c| {
            let found = found(c, &ITERATORS)?;
            if is_outdated(c, &found) {
                return Err(dom_error(
                    "InvalidStateError",
                    "The document has changed since the result was made.",
                ));
            }
            c.ret(found.nodes.get(found.given.replace(found.given.get() + 1)).copied())
        }),
    ])
    .holds(|result, hold| {
        result.data::<Found>().iter().for_each(|found| found.nodes.iter().copied().for_each(&mut *hold))
    });

fn compile(c: &Call, resolver: &Value) -> Result<XPath> {
    let mut resolve = |prefix: &str| {
        let prefix = [c.string(prefix)];
        let namespace = match c.is_function(resolver) {
            _ if !resolver.is_object() => return None,
            true => c.call(resolver, &Value::UNDEFINED, &prefix),
            false => c.call_method(resolver, "lookupNamespaceURI", &prefix),
        };
        namespace
            .and_then(|namespace| c.convert(&namespace))
            .map_err(|error| c.report_exception(error))
            .ok()?
    };
    XPath::parse(&c.text(0)?, &mut resolve).or_throw()
}

fn evaluate(c: &Call, path: &XPath, context: NodeId, kind: u16) -> Result {
    let value = path.evaluate(&c.dom(), context).or_throw()?;
    let kind = match value {
        _ if kind != ANY => kind,
        xpath::Value::Number(_) => NUMBER,
        xpath::Value::String(_) => STRING,
        xpath::Value::Boolean(_) => BOOLEAN,
        xpath::Value::Nodes(_) => ITERATORS[0],
    };
    let (scalar, items) = match kind {
        NUMBER => (c.ret(value.number(&c.dom()))?, Vec::new()),
        STRING => (c.ret(value.string(&c.dom()))?, Vec::new()),
        BOOLEAN => (c.ret(value.boolean())?, Vec::new()),
        _ => (Value::UNDEFINED, value.into_nodes().map_err(|error| type_error(error.message))?),
    };
    let node =
        |item: xpath::Item| item.attribute.map_or(item.node, |index| c.dom_mut().attr_node(item.node, index));
    let (nodes, document) = (items.into_iter().map(node).collect(), c.dom().owner(context));
    let found = Found { kind, nodes, given: Cell::new(0), version: c.dom().subtree_version(document) };
    let result = c.create_on(document, &XPATH_RESULT, found)?;
    result.set_slot("scalar", scalar);
    Ok(result)
}

fn found(c: &Call, kinds: &[u16]) -> Result<std::rc::Rc<Found>> {
    Some(c.this::<Found>()?)
        .filter(|found| kinds.contains(&found.kind))
        .ok_or_else(|| type_error("The result is of another type."))
}

fn scalar(c: &Call, kind: u16) -> Result {
    found(c, &[kind]).and_then(|_| c.ret(c.this.slot("scalar")))
}

fn is_outdated(c: &Call, found: &Found) -> bool {
    c.dom().subtree_version(c.node()) != found.version
}
