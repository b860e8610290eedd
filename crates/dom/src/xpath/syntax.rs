//! The expression tree, and the parser that makes it.

use super::axes::Axis;
use super::functions;
use super::lexer::{Token, tokens};
use crate::DomError;

/// Parsing and evaluation recurse once for each level of brackets.
const MAX_NESTING: usize = 64;

/// Binary operators, loosest first.
const PRECEDENCE: [&[&str]; 6] =
    [&["or"], &["and"], &["=", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "div", "mod"]];

pub enum Expr {
    Literal(String),
    Number(f64),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(&'static str, Expr)>),
    Union(Vec<Expr>),
    Call(String, Vec<Expr>),
    Filter(Box<Expr>, Vec<Expr>),
    Path(Box<Expr>, Vec<Step>),
    Root,
    Context,
}

pub struct Step {
    pub axis: Axis,
    pub test: Test,
    pub predicates: Vec<Expr>,
}

pub enum Test {
    Node,
    Text,
    Comment,
    Instruction(Option<String>),
    /// `None` for a missing prefix, and for `*`.
    Name {
        namespace: Option<String>,
        local: Option<String>,
    },
}

type Parsed<T> = Result<T, DomError>;

fn invalid() -> DomError {
    DomError::syntax("The string is not a valid XPath expression.")
}

pub fn parse(source: &str, resolve: &mut dyn FnMut(&str) -> Option<String>) -> Parsed<Expr> {
    let tokens = tokens(source).ok_or_else(invalid)?;
    let mut parser = Parser { rest: &tokens, resolve, nesting: 0 };
    let expr = parser.expression()?;
    if parser.rest.is_empty() { Ok(expr) } else { Err(invalid()) }
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
    resolve: &'a mut dyn FnMut(&str) -> Option<String>,
    nesting: usize,
}

fn any_node(axis: Axis) -> Step {
    Step { axis, test: Test::Node, predicates: Vec::new() }
}

fn is_node_type(name: &str) -> bool {
    matches!(name, "node" | "text" | "comment" | "processing-instruction")
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Parsed<Token<'a>> {
        self.rest.split_off_first().copied().ok_or_else(invalid)
    }

    /// Takes a symbol, or a name that is an operator here.
    fn eat(&mut self, wanted: &str) -> bool {
        let found = matches!(self.rest, [Token::Symbol(text) | Token::Name(text), ..] if *text == wanted);
        self.rest = &self.rest[found.into()..];
        found
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        self.eat(symbol).then_some(()).ok_or_else(invalid)
    }

    fn expression(&mut self) -> Parsed<Expr> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(DomError::syntax("The XPath expression is nested too deeply."));
        }
        let expr = self.binary(&PRECEDENCE);
        self.nesting -= 1;
        expr
    }

    fn binary(&mut self, levels: &[&[&'static str]]) -> Parsed<Expr> {
        let Some((operators, tighter)) = levels.split_first() else { return self.unary() };
        let (first, mut rest) = (self.binary(tighter)?, Vec::new());
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            rest.push((*operator, self.binary(tighter)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(first.into(), rest) })
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let mut signs = Vec::new();
        while self.eat("-") {
            signs.push(("*", Expr::Number(-1.0)));
        }
        let mut paths = vec![self.path()?];
        while self.eat("|") {
            paths.push(self.path()?);
        }
        let expr = if paths.len() == 1 { paths.remove(0) } else { Expr::Union(paths) };
        Ok(if signs.is_empty() { expr } else { Expr::Chain(expr.into(), signs) })
    }

    fn path(&mut self) -> Parsed<Expr> {
        let mut steps = Vec::new();
        let start = match self.rest {
            [Token::Symbol("/"), Token::Name(_) | Token::Symbol("." | ".." | "@" | "*"), ..]
            | [Token::Symbol("//"), ..] => Expr::Root,
            [Token::Symbol("/"), ..] => return self.next().map(|_| Expr::Root),
            [Token::Name(name), Token::Symbol("("), ..] if !is_node_type(name) => self.filter()?,
            [Token::Symbol("(") | Token::Literal(_) | Token::Number(_), ..] => self.filter()?,
            _ => {
                steps.push(self.step()?);
                Expr::Context
            }
        };
        loop {
            if self.eat("//") {
                steps.push(any_node(Axis::DescendantOrSelf));
            } else if !self.eat("/") {
                return Ok(if steps.is_empty() { start } else { Expr::Path(start.into(), steps) });
            }
            steps.push(self.step()?);
        }
    }

    fn filter(&mut self) -> Parsed<Expr> {
        let primary = match self.next()? {
            Token::Literal(text) => Expr::Literal(text.into()),
            Token::Number(number) => Expr::Number(number),
            Token::Name(name) => self.call(name)?,
            Token::Symbol(_) => {
                let inner = self.expression()?;
                self.expect(")")?;
                inner
            }
        };
        let predicates = self.predicates()?;
        Ok(if predicates.is_empty() { primary } else { Expr::Filter(primary.into(), predicates) })
    }

    fn call(&mut self, name: &str) -> Parsed<Expr> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression()?);
        }
        let is_known = functions::arity(name).is_some_and(|arity| arity.contains(&arguments.len()));
        is_known.then(|| Expr::Call(name.into(), arguments)).ok_or_else(invalid)
    }

    fn predicates(&mut self) -> Parsed<Vec<Expr>> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.expression()?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn step(&mut self) -> Parsed<Step> {
        let upcoming = self.rest;
        let axis = match upcoming {
            _ if self.eat(".") => return Ok(any_node(Axis::Itself)),
            _ if self.eat("..") => return Ok(any_node(Axis::Parent)),
            _ if self.eat("@") => Axis::Attribute,
            [Token::Name(name), Token::Symbol("::"), rest @ ..] => {
                self.rest = rest;
                Axis::named(name).ok_or_else(invalid)?
            }
            _ => Axis::Child,
        };
        Ok(Step { axis, test: self.test()?, predicates: self.predicates()? })
    }

    fn test(&mut self) -> Parsed<Test> {
        let (Token::Name(name) | Token::Symbol(name @ "*")) = self.next()? else { return Err(invalid()) };
        if is_node_type(name) && self.eat("(") {
            let test = match (name, self.rest) {
                ("node", _) => Test::Node,
                ("text", _) => Test::Text,
                ("comment", _) => Test::Comment,
                (_, [Token::Literal(target), ..]) => {
                    self.next().map(|_| Test::Instruction(Some((*target).into())))?
                }
                _ => Test::Instruction(None),
            };
            return self.expect(")").map(|()| test);
        }
        let (prefix, local) =
            name.split_once(':').map_or((None, name), |(prefix, local)| (Some(prefix), local));
        let unbound = DomError::namespace("The XPath expression uses a prefix that has no namespace.");
        let namespace = prefix.map(|prefix| (self.resolve)(prefix).ok_or(unbound)).transpose()?;
        Ok(Test::Name { namespace, local: (local != "*").then(|| local.into()) })
    }
}
