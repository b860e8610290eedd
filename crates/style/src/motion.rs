//! Notices the CSS transitions and animations that a page's changes start, so that their events can be fired.
//!
//! Deviation: only the element that was changed or inserted is looked at, not its descendants. Libraries
//! that wait for a motion's end put their classes on the element that moves.

use std::rc::Rc;

use dom::{Dom, NodeId, Touched};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Styles;
use crate::computed::Style;
use crate::css::property::Property;
use crate::css::scan;
use crate::values;

/// What `transition: all` is taken to cover, the likeliest first.
const COMMONLY_MOVED: [&str; 12] = [
    "opacity",
    "transform",
    "height",
    "max-height",
    "width",
    "top",
    "left",
    "translate",
    "scale",
    "visibility",
    "color",
    "background-color",
];
/// Of a list of transitions or animations, only so many count.
const MAX_PER_ELEMENT: usize = 16;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum MotionKind {
    Transition,
    Animation,
}

#[derive(Clone, Debug)]
pub struct Motion {
    pub element: NodeId,
    pub kind: MotionKind,
    /// Of the property, or of the animation.
    pub name: String,
    /// In seconds.
    pub delay: f32,
    /// In seconds, and infinite for an animation that never ends.
    pub duration: f32,
}

#[derive(Default)]
pub(crate) struct Motions {
    seen_version: u64,
    /// The style that each changed element had at the last look.
    pub styles: FxHashMap<NodeId, Rc<Style>>,
}

/// The member of a list-valued property that goes with the transition or animation at `index`.
fn nth(style: &Style, property: &str, index: usize) -> String {
    let list = style.keyword(property);
    scan::list(&list).nth(index % scan::list(&list).count().max(1)).unwrap_or_default().to_owned()
}

fn names(style: &Style, property: &str) -> Vec<String> {
    let list = style.specified(property).map(|(list, _)| list).unwrap_or_default();
    scan::list(&list).take(MAX_PER_ELEMENT).map(str::to_owned).collect()
}

fn seconds(style: &Style, property: &str, index: usize) -> f32 {
    values::seconds(&nth(style, property, index)).unwrap_or(0.0)
}

/// An animation that ends, and then keeps one of its keyframes in force.
pub(crate) struct Ending {
    pub name: String,
    /// Of that keyframe: 0 or 1.
    pub offset: f32,
    pub seconds: f32,
}

impl Ending {
    pub fn all_of(style: &Style) -> impl Iterator<Item = Ending> {
        let ending = |(index, name)| {
            let count: f32 = Some(nth(style, "animation-iteration-count", index))
                .filter(|count| !count.is_empty())
                .map_or(Some(1.0), |count| count.parse().ok())?;
            let direction = nth(style, "animation-direction", index);
            let turns_back = direction.starts_with("alternate") && count % 2.0 == 0.0;
            let fills = matches!(&*nth(style, "animation-fill-mode", index), "forwards" | "both");
            (fills && count.is_finite() && nth(style, "animation-play-state", index) != "paused").then(|| {
                Ending {
                    name,
                    offset: if direction.ends_with("reverse") == turns_back { 1.0 } else { 0.0 },
                    seconds: seconds(style, "animation-delay", index)
                        + seconds(style, "animation-duration", index) * count,
                }
            })
        };
        names(style, "animation-name").into_iter().enumerate().filter_map(ending)
    }
}

fn animations(element: NodeId, style: &Style, old: Option<&Style>) -> Vec<Motion> {
    let running = old.map(|old| names(old, "animation-name")).unwrap_or_default();
    let start = |(index, name): (usize, String)| {
        let count = nth(style, "animation-iteration-count", index);
        let count = if count == "infinite" { f32::INFINITY } else { count.parse().unwrap_or(1.0) };
        let (delay, duration) =
            (seconds(style, "animation-delay", index), seconds(style, "animation-duration", index) * count);
        let starts = name != "none"
            && !running.contains(&name)
            && nth(style, "animation-play-state", index) != "paused";
        starts.then_some(Motion { element, kind: MotionKind::Animation, name, delay, duration })
    };
    names(style, "animation-name").into_iter().enumerate().filter_map(start).collect()
}

/// With no `old` style to compare, the first property that the element declares is taken to have changed.
fn transitions(element: NodeId, style: &Style, old: Option<&Style>) -> Vec<Motion> {
    if style.own("transition-duration").is_none() {
        return Vec::new();
    }
    let mut listed = names(style, "transition-property");
    if listed.is_empty() {
        listed.push("all".to_owned());
    }
    let mut started = Vec::new();
    for (index, listed) in listed.iter().enumerate() {
        let (delay, duration) =
            (seconds(style, "transition-delay", index), seconds(style, "transition-duration", index));
        let longhands = Property::named(listed)
            .map(Property::longhands)
            .unwrap_or_default()
            .iter()
            .map(|longhand| longhand.physical.name);
        let covered = longhands.chain(COMMONLY_MOVED.into_iter().filter(|_| listed == "all"));
        let has_changed = |name: &&str| match old {
            Some(old) => old.serialize(name, &|_| None) != style.serialize(name, &|_| None),
            None => style.own(name).is_some(),
        };
        let changed = covered.filter(|_| delay + duration > 0.0).filter(has_changed);
        started.extend(changed.map(|name| Motion {
            element,
            kind: MotionKind::Transition,
            name: name.to_owned(),
            delay,
            duration,
        }));
    }
    started.truncate(if old.is_some() { MAX_PER_ELEMENT } else { 1 });
    started
}

impl Styles {
    /// The motions that have begun since the last call.
    pub fn started_motions(&self, dom: &Dom) -> Vec<Motion> {
        let mut motions = self.motions.borrow_mut();
        let since = std::mem::replace(&mut motions.seen_version, dom.version());
        let (mut started, mut visited) = (Vec::new(), FxHashSet::default());
        for change in dom.touched_since(since).into_iter().flatten() {
            let (element, is_new) = match change {
                Touched::Inserted(node) => (node, true),
                Touched::Subtree(node) | Touched::Label(node) | Touched::Style(node) => (node, false),
                _ => continue,
            };
            if !dom.is_element(element) || !dom.is_connected(element) || !visited.insert(element) {
                continue;
            }
            let style = self.cascade.borrow_mut().style(dom, element);
            let old = motions.styles.insert(element, style.clone()).filter(|_| !is_new);
            if old.as_ref().is_none_or(|old| !Rc::ptr_eq(old, &style)) {
                started.extend(animations(element, &style, old.as_deref()));
                started.extend(if is_new {
                    Vec::new()
                } else {
                    transitions(element, &style, old.as_deref())
                });
            }
        }
        started
    }

    /// Whether nothing has cancelled the motion.
    pub fn is_in_progress(&self, dom: &Dom, motion: &Motion) -> bool {
        self.layout(dom).is_rendered(motion.element)
            && (motion.kind == MotionKind::Transition
                || names(&self.cascade.borrow_mut().style(dom, motion.element), "animation-name")
                    .contains(&motion.name))
    }
}
