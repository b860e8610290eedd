//! The messages in the body of an `EventSource`, as they pass on the network.

use serde::Serialize;

/// A longer message is not reported, so that a server cannot make this grow without end.
const MAX_MESSAGE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct EventStream {
    line: Vec<u8>,
    is_after_return: bool,
    /// Of the message so far.
    size: usize,
    name: String,
    id: String,
    data: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    event_name: String,
    event_id: String,
    data: String,
}

impl EventStream {
    /// Gives the messages that `chunk` completes.
    pub fn read(&mut self, chunk: &[u8]) -> Vec<Message> {
        let mut messages = Vec::new();
        for &byte in chunk {
            match (byte, std::mem::replace(&mut self.is_after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => messages.extend(self.end_line()),
                _ => {
                    self.size += 1;
                    self.line
                        .extend((self.size <= MAX_MESSAGE_BYTES || self.line.is_empty()).then_some(byte));
                }
            }
        }
        messages
    }

    fn end_line(&mut self) -> Option<Message> {
        let line = String::from_utf8_lossy(&std::mem::take(&mut self.line)).into_owned();
        if line.is_empty() {
            let (name, data) = (std::mem::take(&mut self.name), std::mem::take(&mut self.data));
            let is_whole = std::mem::take(&mut self.size) <= MAX_MESSAGE_BYTES && !data.is_empty();
            let event_name = if name.is_empty() { "message".into() } else { name };
            return is_whole.then(|| Message {
                event_name,
                event_id: self.id.clone(),
                data: data.join("\n"),
            });
        }
        let (field, value) = line.split_once(':').unwrap_or((&line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value).to_owned();
        match field {
            "data" => self.data.push(value),
            "event" => self.name = value,
            "id" => self.id = value,
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::{EventStream, Message};

    #[test]
    fn messages_are_the_same_wherever_the_chunks_end() {
        let body =
            b": comment\r\nid: 7\r\nevent: tick\r\ndata: a\r\ndata:b\r\n\r\ndata: c\n\ndata: unfinished";
        let message = |name: &str, data: &str| Message {
            event_name: name.into(),
            event_id: "7".into(),
            data: data.into(),
        };
        for size in 1..body.len() {
            let mut stream = EventStream::default();
            let messages: Vec<_> = body.chunks(size).flat_map(|chunk| stream.read(chunk)).collect();
            assert_eq!(messages, [message("tick", "a\nb"), message("message", "c")], "{size}");
        }
    }
}
