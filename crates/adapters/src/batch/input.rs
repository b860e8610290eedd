//! The list of URLs: one per line, read as it is needed. Blank lines and `#` comments are skipped.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::Job;
use crate::Outcome;

pub struct List {
    name: String,
    source: Box<dyn BufRead + Send>,
    /// More than one only in a file whose lines end with a bare carriage return.
    lines: VecDeque<String>,
    line: u64,
    len: Option<u64>,
}

impl List {
    /// No path, or `-`, is standard input.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self::new("standard input".into(), io::stdin()));
        };
        let open = || -> Outcome<Self> {
            let file =
                File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
            Ok(Self::new(path.display().to_string(), file))
        };
        // Counting also finds an unreadable line before any page is fetched. A pipe can be read only once.
        let len =
            path.is_file().then(|| open()?.try_fold(0, |count, job| job.map(|_| count + 1))).transpose()?;
        Ok(Self { len, ..open()? })
    }

    fn new(name: String, source: impl io::Read + Send + 'static) -> Self {
        Self { name, source: Box::new(BufReader::new(source)), lines: VecDeque::new(), line: 0, len: None }
    }

    /// The number of URLs, when the list is a file.
    pub fn len(&self) -> Option<u64> {
        self.len
    }

    fn next_line(&mut self) -> Outcome<Option<String>> {
        self.line += 1;
        if self.lines.is_empty() {
            let (mut text, name, line) = (String::new(), &self.name, self.line);
            self.source.read_line(&mut text).map_err(|error| match error.kind() {
                io::ErrorKind::InvalidData => {
                    format!("line {line} of {name} is not UTF-8; save the list as UTF-8")
                }
                _ => format!("cannot read {name}: {error}"),
            })?;
            self.lines.extend(text.lines().flat_map(|line| line.split('\r')).map(String::from));
        }
        Ok(self.lines.pop_front())
    }
}

impl Iterator for List {
    type Item = Outcome<Job>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.next_line().transpose()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            if let Some(url) = url_of(&line) {
                return Some(Ok(Job { url, line: self.line, tries: 0 }));
            }
        }
    }
}

/// A spreadsheet quotes a cell that holds a comma, and may start the file with a byte order mark.
fn url_of(line: &str) -> Option<String> {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let quoted = line.strip_prefix('"').and_then(|line| line.strip_suffix('"'));
    let url = quoted.map_or_else(|| line.to_owned(), |cell| cell.trim().replace("\"\"", "\""));
    (!url.is_empty() && !url.starts_with('#')).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_as_people_save_them() {
        let saved = "\u{feff}http://a/\r\n\r\n# later\n  http://b/ \r\"http://c/?x=1,2\"\n\"\"\nhttp://d/";
        let jobs =
            List::new("list".into(), saved.as_bytes()).map(|job| job.map(|job| (job.line, job.url)).unwrap());
        let expected = [(1, "http://a/"), (4, "http://b/"), (5, "http://c/?x=1,2"), (7, "http://d/")];
        assert_eq!(jobs.collect::<Vec<_>>(), expected.map(|(line, url)| (line, url.to_owned())));
    }

    #[test]
    fn utf_16_is_named_as_the_cause() {
        let error = List::new("list".into(), &b"\xff\xfeh\0"[..]).next().unwrap().err().unwrap();
        assert_eq!(error.to_string(), "line 1 of list is not UTF-8; save the list as UTF-8");
    }
}
