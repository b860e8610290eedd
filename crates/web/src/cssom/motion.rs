//! Animations take their time and then end, since apps wait for that. No value is ever interpolated.
//!
//! <https://drafts.csswg.org/css-transitions/#transition-events>, <https://drafts.csswg.org/css-animations/#events>

use std::time::Duration;

use style::{Motion, MotionKind};

use super::delegate;
use crate::bindings::*;
use crate::events::{ANIMATION_EVENT, Event, TRANSITION_EVENT};

pub(super) static ANIMATIONS: Library = library!("cssom/animations.js")
    .globals(&["Animation", "AnimationEffect", "KeyframeEffect", "AnimationTimeline", "DocumentTimeline"])
    .natives(&[method("setAnimated", 2, |c| {
        c.styles().set_animated(c.arg(0)?, &c.text(1)?);
        c.ret(())
    })])
    .exposed(Exposure::Window);

pub(super) static VIEW_TRANSITIONS: Library =
    library!("cssom/view_transition.js").globals(&["ViewTransition"]).exposed(Exposure::Window);

fn in_library(c: &Call) -> Result {
    delegate(c, &ANIMATIONS)
}

pub(super) static OF_ELEMENT: &[Member] =
    &[method("animate", 1, in_library), method("getAnimations", 0, in_library)];
pub(super) static OF_ROOT: &[Member] = &[method("getAnimations", 0, in_library)];
pub(super) static OF_DOCUMENT: &[Member] = &[
    getter("timeline", in_library),
    method("startViewTransition", 0, |c| delegate(c, &VIEW_TRANSITIONS)),
    getter("activeViewTransition", |c| delegate(c, &VIEW_TRANSITIONS)),
];

/// Schedules the events of the CSS transitions and animations that the latest changes began, in any window.
pub(super) fn start_motions(cx: &Realm) {
    let motions = cx.styles().started_motions(&cx.dom());
    for motion in motions {
        let Some(realm) = cx.page.realm_of(motion.element) else { continue };
        // The wrapper keeps the element from being freed while its timers wait.
        let Ok(target) = realm.wrap(motion.element) else { continue };
        let (start, end) = match motion.kind {
            MotionKind::Transition => (&["transitionrun", "transitionstart"][..], &["transitionend"][..]),
            MotionKind::Animation => (&["animationstart"][..], &["animationend"][..]),
        };
        for (names, elapsed) in [(start, 0.0), (end, motion.duration)] {
            let Ok(wait) = Duration::try_from_secs_f32((motion.delay + elapsed).max(0.0)) else { continue };
            let (motion, target) = (motion.clone(), target.clone());
            realm.set_timer(wait, move |cx| {
                names.iter().try_for_each(|name| fire(cx, &target, &motion, name, elapsed))
            });
        }
    }
}

fn fire(cx: &Realm, target: &Value, motion: &Motion, name: &'static str, elapsed: f32) -> Result<()> {
    if !cx.styles().is_in_progress(&cx.dom(), motion) {
        return Ok(());
    }
    let event = match motion.kind {
        MotionKind::Transition => {
            Event::new(name).of(&TRANSITION_EVENT).with("propertyName", motion.name.clone())
        }
        MotionKind::Animation => {
            Event::new(name).of(&ANIMATION_EVENT).with("animationName", motion.name.clone())
        }
    };
    event
        .bubbles()
        .with("elapsedTime", (f64::from(elapsed) * 1000.0).round() / 1000.0)
        .fire(cx, target)
        .map(drop)
}
