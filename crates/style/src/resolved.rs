//! Computed styles as scripts read them.
//!
//! <https://drafts.csswg.org/cssom/#dom-window-getcomputedstyle>

use std::rc::Rc;

use cssparser::{ParseError, Parser, Token};
use dom::{Dom, NodeId, Selector};

use crate::Styles;
use crate::computed::Style;
use crate::css::{escape_identifier, scan};
use crate::values::components::{self, Kind, is_among, quoted};

/// The name of the pseudo-element that a selector such as `::before` stands for, if it is one.
pub fn parse_pseudo_element(selector: &str) -> Option<String> {
    let (colons, rest) = selector.split_at(selector.bytes().take(2).take_while(|&byte| byte == b':').count());
    let mut input = Parser::new(rest);
    let name = match input.next_including_whitespace().ok()?.clone() {
        Token::Ident(name) => name.to_ascii_lowercase(),
        Token::Function(name) => {
            let argument = input
                .parse_nested_block(|input| Ok::<_, ParseError<()>>(input.expect_ident_cloned()?))
                .ok()?;
            format!("{}({})", name.to_ascii_lowercase(), escape_identifier(&argument))
        }
        _ => return None,
    };
    let is_known = match colons {
        "::" => {
            Selector::parse(&format!("::{name}")).is_ok()
                && !name.starts_with("part(")
                && !name.starts_with("slotted(")
        }
        _ => is_among("before after first-line first-letter", &name),
    };
    (is_known && input.next_including_whitespace().is_err()).then_some(name)
}

impl Styles {
    /// A property's value for `getComputedStyle()`. Empty for an unknown property, or a node that is no element.
    pub fn computed_value(&self, dom: &Dom, node: NodeId, property: &str) -> String {
        let reported = self.reports.borrow().value(node, property);
        reported.map_or_else(|| self.value(dom, node, None, property, true), str::to_owned)
    }

    /// The same for a pseudo-element, named without its colons.
    pub fn pseudo_value(&self, dom: &Dom, element: NodeId, pseudo: &str, property: &str) -> String {
        self.value(dom, element, Some(pseudo), property, true)
    }

    /// The same before layout, so that `auto` and percentages stay as they are.
    pub fn value_before_layout(&self, dom: &Dom, element: NodeId, property: &str) -> String {
        self.value(dom, element, None, property, false)
    }

    fn value(
        &self,
        dom: &Dom,
        element: NodeId,
        pseudo: Option<&str>,
        property: &str,
        uses_layout: bool,
    ) -> String {
        if !dom.is_element(element) {
            return String::new();
        }
        let style: Rc<Style> = match pseudo {
            Some(pseudo) => self.cascade.borrow_mut().pseudo_style(dom, element, pseudo),
            None => self.cascade.borrow_mut().style(dom, element),
        };
        style.serialize(property, &|name| match name {
            "display" => {
                let (blockified, keyword) = style.display().blockified()?;
                let is_blockified = match pseudo {
                    Some(_) => style.leaves_flow() || self.appearance(dom, element).blockifies_children,
                    None => self.display(dom, element) == blockified,
                };
                is_blockified.then(|| keyword.to_owned())
            }
            "content" => match style.content(dom, element) {
                None if matches!(pseudo, Some("before" | "after")) => Some("none".to_owned()),
                content => content,
            },
            _ if name.ends_with("-image") || name.ends_with("-source") => {
                let (value, owner) = style.specified(name).filter(|(value, _)| value.contains("url("))?;
                let base = owner.base_of(name).unwrap_or_else(|| dom.base_url(dom.owner(element)));
                let absolute = |part: components::Component| {
                    let text =
                        scan::function(&part.text).filter(|_| part.kind == Kind::Url).map(|(_, text)| text);
                    let url = text.and_then(|text| base.join(Parser::new(text).expect_string().ok()?).ok());
                    url.map_or(part.text.clone(), |url| format!("url({})", quoted(url.as_str())))
                };
                let parts: Vec<String> = components::split(&value)?.into_iter().map(absolute).collect();
                Some(components::join(parts.iter().map(String::as_str)))
            }
            _ => uses_layout.then(|| self.layout(dom).used_value(element, pseudo, &style, name))?,
        })
    }
}
