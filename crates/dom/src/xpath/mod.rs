//! XPath 1.0 over the arena. <https://www.w3.org/TR/1999/REC-xpath-19991116/>

mod axes;
mod evaluate;
mod functions;
mod lexer;
mod syntax;

use crate::{Dom, DomError, NodeId};
use syntax::Expr;

/// A node as XPath sees it. Most attributes have no `NodeId`, so they are named by their place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub node: NodeId,
    /// An index into the attributes of `node`.
    pub attribute: Option<usize>,
}

impl From<NodeId> for Item {
    fn from(node: NodeId) -> Self {
        Self { node, attribute: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// In document order, without repeats.
    Nodes(Vec<Item>),
    Boolean(bool),
    Number(f64),
    String(String),
}

pub struct XPath(Expr);

impl XPath {
    /// `resolve` gives the namespace of a prefix.
    pub fn parse(source: &str, resolve: &mut dyn FnMut(&str) -> Option<String>) -> Result<Self, DomError> {
        syntax::parse(source, resolve).map(Self)
    }

    pub fn evaluate(&self, dom: &Dom, context: NodeId) -> Result<Value, DomError> {
        let item = match dom.as_attr(context).and_then(|attr| Some((attr.element?, &attr.name))) {
            Some((node, name)) => Item { node, attribute: dom.attr_index_ns(node, &name.ns, &name.local) },
            None => context.into(),
        };
        evaluate::Evaluator::new(dom).value(&self.0, evaluate::Focus { item, position: 1, size: 1 })
    }
}

impl Item {
    fn string(self, dom: &Dom) -> String {
        match self.attribute {
            Some(index) => dom.attrs(self.node)[index].value.to_string(),
            None => dom.text_content(self.node),
        }
    }
}

impl Value {
    pub fn boolean(&self) -> bool {
        match self {
            Self::Nodes(items) => !items.is_empty(),
            Self::Boolean(boolean) => *boolean,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
        }
    }

    pub fn number(&self, dom: &Dom) -> f64 {
        match self {
            Self::Boolean(boolean) => f64::from(*boolean),
            Self::Number(number) => *number,
            _ => {
                let text = self.string(dom);
                let is_plain = text
                    .trim_ascii()
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b'-'));
                text.trim_ascii().parse().ok().filter(|_| is_plain).unwrap_or(f64::NAN)
            }
        }
    }

    pub fn string(&self, dom: &Dom) -> String {
        match self {
            Self::Nodes(items) => items.first().map(|item| item.string(dom)).unwrap_or_default(),
            Self::Boolean(boolean) => boolean.to_string(),
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).to_string().replace("inf", "Infinity"),
            Self::String(text) => text.clone(),
        }
    }

    pub fn into_nodes(self) -> Result<Vec<Item>, DomError> {
        match self {
            Self::Nodes(items) => Ok(items),
            _ => Err(DomError { name: "TypeError", message: "The XPath value is not a set of nodes." }),
        }
    }
}
