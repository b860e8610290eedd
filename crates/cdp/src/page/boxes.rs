//! Geometry: boxes, the node at a point, scrolling and the viewport. Points are in the top-level viewport.

use dom::{Dom, NodeId};
use serde_json::{Value, json};
use style::{Layout, Rect};

use super::objects::number;
use super::{Page, emulation, nodes};
use crate::call::{Call, Result, done};

const NO_BOX: &str = "Node does not have a layout object";

/// Where the viewport of a node's document lies in the top-level one.
fn frame_origin(dom: &Dom, layout: &mut Layout, node: NodeId) -> Option<[f32; 2]> {
    let mut frames = std::iter::successors(dom.frame_element(dom.owner(node)), |&frame| {
        dom.frame_element(dom.owner(frame))
    });
    frames.try_fold([0.0; 2], |origin, frame| Some(content_rect(layout, frame)?.moved(origin).origin()))
}

fn content_rect(layout: &mut Layout, element: NodeId) -> Option<Rect> {
    Some(layout.content_box(element)?.moved(layout.client_rect(element)?.origin()))
}

/// A text's or an element's border box, in its own viewport.
pub fn own_rect(dom: &Dom, layout: &mut Layout, node: NodeId) -> Option<Rect> {
    if dom.is_element(node) { layout.client_rect(node) } else { layout.text_rect(node) }
}

fn quad(Rect { x, y, width, height }: Rect) -> Value {
    let (right, bottom) = (x + width, y + height);
    [x, y, right, y, right, bottom, x, bottom].into_iter().map(|length| number(length.into())).collect()
}

pub fn handle(page: &Page, call: &Call) -> Result {
    if call.name() == "getNodeForLocation" {
        return node_at(page, [call.get("x")?, call.get("y")?]);
    }
    let node = page.node(call)?;
    let cx = page.window_of(node)?;
    let dom = cx.dom();
    if !dom.is_connected(node) {
        return Err("Node is detached from document".into());
    }
    let margin = |side| {
        cx.styles()
            .computed_value(&dom, node, &format!("margin-{side}"))
            .trim_end_matches("px")
            .parse::<f32>()
            .map_or(0.0, |size| -size)
    };
    let margins = (call.name() == "getBoxModel")
        .then(|| [["left", "right"].map(margin), ["top", "bottom"].map(margin)]);
    let mut layout = cx.styles().layout(&dom);
    let placed = own_rect(&dom, &mut layout, node).zip(frame_origin(&dom, &mut layout, node));
    match (call.name(), placed) {
        ("getContentQuads", placed) => Ok(
            json!({"quads": placed.map(|(rect, origin)| quad(rect.moved(origin))).into_iter().collect::<Value>()}),
        ),
        ("getBoxModel", None) => Err("Could not compute box model.".into()),
        ("getBoxModel", Some((border, origin))) => {
            let is_boxed = dom.is_element(node) && !layout.is_inline_text(node);
            let padding = is_boxed
                .then(|| layout.padding_box(node))
                .flatten()
                .map_or(border, |rect| rect.moved(border.origin()));
            let content = is_boxed.then(|| content_rect(&mut layout, node)).flatten().unwrap_or(border);
            let boxes = [content, padding, border, border.inset(margins.unwrap_or_default())];
            let [content, padding, border_quad, margin] = boxes.map(|rect| quad(rect.moved(origin)));
            let [width, height] = border.size().map(|size| size.round() as i32);
            Ok(
                json!({"model": {"content": content, "padding": padding, "border": border_quad, "margin": margin, "width": width, "height": height}}),
            )
        }
        (_, None) => Err(NO_BOX.into()),
        (_, Some(_)) => {
            let element = if dom.is_element(node) { node } else { dom.flat_parent(node).ok_or(NO_BOX)? };
            let frames = std::iter::successors(Some(element), |&inner| dom.frame_element(dom.owner(inner)));
            let way: Vec<_> = frames.collect();
            drop(layout);
            drop(dom);
            for element in way {
                web::geometry::scroll_into_view(&*page.window_of(element)?, element);
            }
            done()
        }
    }
}

fn node_at(page: &Page, mut point: [f32; 2]) -> Result {
    let top = page.top()?;
    let (dom, mut document) = (top.window.dom(), top.window.document);
    let mut layout = top.window.styles().layout(&dom);
    let node = loop {
        let hit = *layout.elements_at(document, point).first().ok_or("No node found at given location")?;
        let Some((inner, rect)) = dom.content_document(hit).zip(content_rect(&mut layout, hit)) else {
            break hit;
        };
        (document, point) = (inner, [point[0] - rect.x, point[1] - rect.y]);
    };
    let (id, frame) =
        (nodes::id(&dom, node), page.document_of(&*page.window_of(node)?).unwrap_or(top.clone()));
    Ok(json!({"backendNodeId": id, "nodeId": id, "frameId": frame.frame_id}))
}

/// `Page.getLayoutMetrics`.
pub fn metrics(page: &Page) -> Result {
    let (top, [width, height]) = (page.top()?, emulation::viewport(&page.target).map(|size| size as u32));
    let (dom, document) = (top.window.dom(), top.window.document);
    let mut layout = top.window.styles().layout(&dom);
    let [x, y] = layout.scroll_offset(document).map(|offset| offset as i32);
    let [content_width, content_height] =
        layout.scroll_size(document).map_or([width, height], |size| size.map(|size| size as u32));
    let viewport = json!({"pageX": x, "pageY": y, "clientWidth": width, "clientHeight": height});
    let visual = json!({"offsetX": 0, "offsetY": 0, "pageX": x, "pageY": y, "clientWidth": width, "clientHeight": height, "scale": 1, "zoom": 1});
    let content = json!({"x": 0, "y": 0, "width": content_width, "height": content_height});
    Ok(json!({
        "layoutViewport": viewport, "visualViewport": visual, "contentSize": content,
        "cssLayoutViewport": viewport, "cssVisualViewport": visual, "cssContentSize": content,
    }))
}
