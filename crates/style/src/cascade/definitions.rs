//! What a tree's at-rules define by name: keyframes, registered custom properties and fonts.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::precedence::{Matched, Precedence};
use crate::computed::Style;
use crate::css::block::Block;
use crate::css::media::Media;
use crate::css::scan;
use crate::css::sheet::Rule;
use crate::motion::Ending;
use crate::values;
use crate::values::registered::Registration;

/// An animation that takes longer than this to hide something, as a toast's does, leaves time to read it.
const READING_SECONDS: f32 = 2.0;

#[derive(Default)]
pub(crate) struct Definitions {
    rules: Vec<Rc<Rule>>,
    /// What the tree's media queries were answered for.
    pub media: Media,
    /// The same for any two that hold the same keyframes and properties, and have the same viewport.
    pub identity: u64,
    keyframes: OnceCell<FxHashMap<String, Rc<Rule>>>,
    properties: OnceCell<FxHashMap<String, Registration>>,
}

impl Definitions {
    pub fn new(media: Media) -> Definitions {
        let identity = FxBuildHasher.hash_one([media.width, media.height].map(f32::to_bits));
        Definitions { media, identity, ..Definitions::default() }
    }

    pub fn add(&mut self, rule: &Rc<Rule>) {
        if rule.at_name() != "font-face" {
            self.identity = FxBuildHasher.hash_one((self.identity, Rc::as_ptr(rule)));
        }
        self.rules.push(rule.clone());
    }

    /// The at-rules whose names end so.
    pub fn rules(&self, kind: &str) -> impl Iterator<Item = &Rc<Rule>> {
        self.rules.iter().filter(move |rule| rule.at_name().ends_with(kind))
    }

    fn keyframes(&self, name: &str) -> Option<&Rc<Rule>> {
        let all = || self.rules("keyframes").map(|rule| (rule.name(), rule.clone())).collect();
        self.keyframes.get_or_init(all).get(name.trim_matches(['"', '\'']))
    }

    pub fn registration(&self, name: &str) -> Option<&Registration> {
        let read = |rule: &Rc<Rule>| Some((rule.name(), Registration::read(&rule.declarations())?));
        self.properties.get_or_init(|| self.rules("property").filter_map(read).collect()).get(name)
    }

    /// The keyframes that a style's animations leave in force. Nothing is interpolated, so they hold at once.
    ///
    /// <https://drafts.csswg.org/css-animations/#animation-fill-mode>
    pub fn end_states(&self, style: &Style) -> Vec<Matched> {
        let mut matched = Vec::new();
        for Ending { name, offset, seconds } in Ending::all_of(style) {
            let is_final = |key: &str| match key {
                "from" => offset == 0.0,
                "to" => offset == 1.0,
                percent => values::fraction(percent) == Some(offset),
            };
            let Some(keyframes) = self.keyframes(&name) else { continue };
            for keyframe in keyframes.children().borrow().iter() {
                let block = keyframe.block();
                if scan::list(&keyframe.prelude()).any(is_final)
                    && (seconds <= READING_SECONDS || !hides(&block))
                {
                    matched.push(Matched { block, precedence: Precedence::animation(matched.len() as u32) });
                }
            }
        }
        matched
    }
}

fn hides(block: &Block) -> bool {
    block.declarations.iter().any(|declaration| match declaration.name() {
        "opacity" => values::fraction(&declaration.value) == Some(0.0),
        "visibility" | "display" => matches!(&*declaration.value, "hidden" | "none"),
        _ => false,
    })
}
