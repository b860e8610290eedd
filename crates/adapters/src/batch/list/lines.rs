//! The numbered lines of a list, with a way to look ahead.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use crate::Outcome;

pub struct Lines {
    pub name: String,
    source: Box<dyn BufRead + Send>,
    ahead: VecDeque<(u64, String)>,
    read: u64,
}

impl Lines {
    pub fn new(name: String, source: impl BufRead + Send + 'static) -> Self {
        Self { name, source: Box::new(source), ahead: VecDeque::new(), read: 0 }
    }

    /// The line `index` ahead. Blank lines do not count.
    pub fn peek(&mut self, index: usize) -> Outcome<Option<&(u64, String)>> {
        while self.ahead.len() <= index {
            let (mut text, name, line) = (String::new(), &self.name, self.read + 1);
            let size = self.source.read_line(&mut text).map_err(|error| match error.kind() {
                io::ErrorKind::InvalidData => {
                    format!("line {line} of {name} is not UTF-8; save the list as UTF-8")
                }
                _ => format!("cannot read {name}: {error}"),
            })?;
            if size == 0 {
                break;
            }
            if text.contains('\0') {
                return Err(format!("line {line} of {name} is not UTF-8; save the list as UTF-8").into());
            }
            // There are several in a file whose lines end with a bare carriage return.
            for line in text.trim_end_matches(['\r', '\n']).split('\r') {
                self.read += 1;
                let line = line.trim_start_matches('\u{feff}');
                if !line.trim().is_empty() {
                    self.ahead.push_back((self.read, line.to_owned()));
                }
            }
        }
        Ok(self.ahead.get(index))
    }

    pub fn pop(&mut self) -> Outcome<Option<(u64, String)>> {
        self.peek(0)?;
        Ok(self.ahead.pop_front())
    }
}
