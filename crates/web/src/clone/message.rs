//! A value on its way to another realm. It is serialised in the sender's realm, and only data crosses over:
//! any object would lead its receiver, by way of `constructor`, to all that the sender can reach.

use std::any::Any;
use std::rc::Rc;

use js::HostKind;

use super::{CLONE, is_plain};
use crate::bindings::*;

pub enum Message {
    Plain(Value),
    /// What `serialize` gave, with each list after its items.
    Serialized(Vec<Token>),
}

pub enum Token {
    Primitive(Value),
    Bytes(Vec<u8>),
    /// The Rust data of a library's handle, such as the endpoint of a port.
    Handle(Rc<dyn Any>),
    List(usize),
}

impl Message {
    pub fn write(sender: &Realm, value: &Value, transfer: &Value) -> Result<Self> {
        if is_plain(value, transfer) {
            return Ok(Self::Plain(value.clone()));
        }
        let record = sender.call_library(&CLONE, "serialize", &[value.clone(), transfer.clone()])?;
        // The sender's scripts can tamper with the serialiser, so nothing is assumed of what it gave.
        let (mut tokens, mut pending) = (Vec::new(), vec![record]);
        while let Some(item) = pending.pop() {
            tokens.push(match item.host_data() {
                _ if tokens.len() % 1024 == 0 && sender.page.runtime.poll().is_some() => {
                    return Err(uncloneable());
                }
                _ if !item.is_object() => Token::Primitive(item),
                _ if item.is_typed_array() => Token::Bytes(sender.to_bytes(&item)?),
                _ if item.is_array() => {
                    let length = sender.convert::<u32>(&sender.get(&item, "length")?)?;
                    for index in (0..length).take_while(|_| sender.page.runtime.poll().is_none()) {
                        pending.push(sender.get(&item, js::Key::Index(index))?);
                    }
                    Token::List(length as usize)
                }
                Some(data) if item.native().is_none() && !sender.is_function(&item) => Token::Handle(data),
                _ => return Err(uncloneable()),
            });
        }
        tokens.reverse();
        sender.page.runtime.stopped().map_or(Ok(Self::Serialized(tokens)), |_| Err(uncloneable()))
    }

    /// The data, made in `receiver`, and the array of the ports that came with it.
    pub fn read(&self, receiver: &Realm) -> Result<(Value, Value)> {
        let tokens = match self {
            Self::Plain(value) => return Ok((value.clone(), receiver.array(Vec::new()))),
            Self::Serialized(tokens) => tokens,
        };
        let mut values = Vec::new();
        for token in tokens {
            let value = match token {
                Token::Primitive(value) => value.clone(),
                Token::Bytes(bytes) => receiver.uint8_array(bytes)?,
                Token::Handle(data) => receiver.host_object(HostKind::Plain, &Value::NULL, data.clone()),
                Token::List(length) => receiver.array(values.split_off(values.len() - length)),
            };
            values.push(value);
        }
        let copy = receiver.call_library(&CLONE, "deserialize", &values)?;
        Ok((receiver.get(&copy, "data")?, receiver.get(&copy, "ports")?))
    }

    pub fn into_handles(self) -> impl Iterator<Item = Rc<dyn Any>> {
        let tokens = if let Self::Serialized(tokens) = self { tokens } else { Vec::new() };
        tokens.into_iter().filter_map(|token| if let Token::Handle(data) = token { Some(data) } else { None })
    }
}

fn uncloneable() -> Error {
    dom_error("DataCloneError", "The message could not be cloned.")
}
