//! The `CSS` and `DOMSnapshot` domains: computed styles, of one node or of a whole page with its boxes.

use std::collections::HashMap;

use dom::{Dom, NodeId};
use serde_json::{Value, json};
use style::{Property, Styles};

use super::{Page, boxes, nodes};
use crate::call::{Call, Result, done, unknown};

pub fn handle(page: &Page, call: &Call) -> Result {
    match call.method.as_str() {
        // Chrome refuses their other methods until then. No event follows.
        "CSS.enable" | "CSS.disable" | "DOMSnapshot.enable" | "DOMSnapshot.disable" => done(),
        "CSS.getComputedStyleForNode" => {
            let node = page.node(call)?;
            let cx = page.window_of(node)?;
            let longhands = Property::all().iter().filter(|property| property.is_longhand());
            let entry = |property: &Property| json!({"name": property.name, "value": cx.styles().computed_value(&cx.dom(), node, property.name)});
            Ok(json!({"computedStyle": longhands.map(entry).collect::<Value>()}))
        }
        "DOMSnapshot.captureSnapshot" => snapshot(page, call),
        _ => unknown(call),
    }
}

/// The snapshot's table of strings, to which everything else refers by index.
#[derive(Default)]
struct Strings(HashMap<String, usize>);

impl Strings {
    fn index(&mut self, text: impl Into<String>) -> usize {
        let next = self.0.len();
        *self.0.entry(text.into()).or_insert(next)
    }
}

/// Named columns, which grow a row at a time.
struct Table(Value);

impl Table {
    fn new(columns: &[&str], sparse_columns: &[&str]) -> Self {
        let dense = columns.iter().map(|&name| (name, json!([])));
        Self(
            dense
                .chain(sparse_columns.iter().map(|&name| (name, json!({"index": [], "value": []}))))
                .collect(),
        )
    }

    fn push(&mut self, column: &str, value: impl Into<Value>) {
        self.0[column].as_array_mut().into_iter().for_each({
            let mut value = Some(value.into());
            move |cells| cells.extend(value.take())
        });
    }

    /// A sparse column lists only the rows that have a value.
    fn mark(&mut self, column: &str, row: usize, value: Option<usize>) {
        for (part, cell) in [("index", Some(row)), ("value", value)] {
            if let Some(cells) = self.0[column][part].as_array_mut() {
                cells.extend(cell.map(Value::from));
            }
        }
    }
}

fn snapshot(page: &Page, call: &Call) -> Result {
    let (properties, documents) = (call.get::<Vec<&str>>("computedStyles")?, page.documents());
    let roots: Vec<_> = documents.iter().map(|document| document.window.document).collect();
    let mut strings = Strings::default();
    let mut describe = |document: &std::rc::Rc<super::frames::Document>| {
        let (dom, styles, root) =
            (&*document.window.dom(), document.window.styles(), document.window.document);
        let (nodes, layout) = tables(dom, styles, root, &roots, &properties, &mut strings);
        let (offset, size) = {
            let mut layout = styles.layout(dom);
            (layout.scroll_offset(root), layout.scroll_size(root).unwrap_or_default())
        };
        json!({
            "documentURL": strings.index(dom.info(root).url.as_str()),
            "title": strings.index(dom.title(root)),
            "baseURL": strings.index(dom.base_url(root)),
            "contentLanguage": -1,
            "encodingName": strings.index(dom.info(root).encoding.name()),
            "publicId": -1,
            "systemId": -1,
            "frameId": strings.index(&document.frame_id),
            "nodes": nodes.0,
            "layout": layout.0,
            "textBoxes": Table::new(&["layoutIndex", "bounds", "start", "length"], &[]).0,
            "scrollOffsetX": offset[0], "scrollOffsetY": offset[1], "contentWidth": size[0], "contentHeight": size[1],
        })
    };
    let documents: Value = documents.iter().map(&mut describe).collect();
    let mut strings: Vec<_> = strings.0.into_iter().collect();
    strings.sort_unstable_by_key(|(_, index)| *index);
    Ok(
        json!({"documents": documents, "strings": strings.into_iter().map(|(text, _)| text).collect::<Value>()}),
    )
}

/// A document's `NodeTreeSnapshot` and `LayoutTreeSnapshot`.
fn tables(
    dom: &Dom,
    styles: &Styles,
    root: NodeId,
    roots: &[NodeId],
    properties: &[&str],
    strings: &mut Strings,
) -> (Table, Table) {
    let mut tree = Table::new(
        &["parentIndex", "nodeType", "nodeName", "nodeValue", "backendNodeId", "attributes"],
        &["inputValue", "textValue", "inputChecked", "optionSelected", "contentDocumentIndex", "isClickable"],
    );
    let mut layout = Table::new(&["nodeIndex", "styles", "bounds", "text"], &["stackingContexts"]);
    let (scrolled, mut rows) = (styles.layout(dom).scroll_offset(root), HashMap::new());
    let opened = dom
        .flat_traverse(root)
        .filter_map(|edge| if let dom::Edge::Open(node) = edge { Some(node) } else { None });
    for (row, node) in opened.enumerate() {
        rows.insert(node, row as i64);
        let text = dom.character_data(node).map_or(-1, |text| strings.index(text) as i64);
        tree.push(
            "parentIndex",
            dom.flat_parent(node).and_then(|parent| rows.get(&parent).copied()).unwrap_or(-1),
        );
        tree.push("nodeType", dom.node_type(node));
        tree.push("nodeName", strings.index(dom.node_name(node)));
        tree.push("nodeValue", text);
        tree.push("backendNodeId", nodes::id(dom, node));
        tree.push(
            "attributes",
            nodes::attributes(dom, node).into_iter().map(|text| strings.index(text)).collect::<Value>(),
        );
        match dom.tag(node) {
            "input" if dom.input_type(node).is_checkable() && dom.checked(node) => {
                tree.mark("inputChecked", row, None)
            }
            "input" => tree.mark("inputValue", row, Some(strings.index(dom.value(node)))),
            "textarea" => tree.mark("textValue", row, Some(strings.index(dom.value(node)))),
            "option" if dom.selected(node) => tree.mark("optionSelected", row, None),
            _ => {}
        }
        if let Some(index) =
            dom.content_document(node).and_then(|inner| roots.iter().position(|&root| root == inner))
        {
            tree.mark("contentDocumentIndex", row, Some(index));
        }
        if dom.has_activation_behavior(node) || dom.has_attr(node, "onclick") {
            tree.mark("isClickable", row, None);
        }

        let Some(rect) = boxes::own_rect(dom, &mut styles.layout(dom), node).map(|rect| rect.moved(scrolled))
        else {
            continue;
        };
        let element = if dom.is_element(node) { node } else { dom.flat_parent(node).unwrap_or(node) };
        layout.push("nodeIndex", row);
        layout.push(
            "styles",
            properties
                .iter()
                .map(|name| strings.index(styles.computed_value(dom, element, name)))
                .collect::<Value>(),
        );
        layout.push("bounds", vec![rect.x, rect.y, rect.width, rect.height]);
        layout.push("text", text);
    }
    (tree, layout)
}
