//! Finds the URLs in lines of text, which may be a table. A URL can hold a comma or a semicolon itself, so a
//! line is split only on evidence, and a list that can be read both ways is refused.

use std::convert::Infallible;
use std::str::FromStr;

use super::lines::Lines;
use crate::Outcome;
use crate::batch::parse_url;

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];
/// Words in the heading of a column of URLs, the most telling first.
const HEADINGS: [&str; 11] =
    ["url", "uri", "link", "href", "loc", "website", "homepage", "domain", "host", "site", "address"];
/// Lines that are looked at to tell the layout.
const SAMPLE: usize = 100;

#[derive(Clone)]
pub enum Column {
    /// From 1. 0 is the whole line.
    Number(usize),
    Name(String),
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| Self::Name(text.trim().to_lowercase()), Self::Number))
    }
}

/// Each URL, with the number of its line.
pub struct Urls {
    lines: Lines,
    /// The separator, and the index of the URLs' cell. `None` for a plain list.
    table: Option<(char, usize)>,
    /// The heading of the URLs, which recurs where exports were joined.
    heading: Option<String>,
}

impl Urls {
    pub fn new(lines: Lines, column: Option<Column>) -> Outcome<Self> {
        let mut urls = Self { lines, table: None, heading: None };
        if !matches!(column, Some(Column::Number(0))) {
            urls.find_layout(column)?;
        }
        Ok(urls)
    }

    /// Reads no further than the first URL unless it must, since the list may come from a slow pipe.
    fn find_layout(&mut self, column: Option<Column>) -> Outcome {
        let mut top = Vec::new();
        let (number, first) = loop {
            match self.lines.peek(top.len())?.cloned() {
                Some((number, line)) if !is_comment(&line) && holds_url(&line) => break (number, line),
                Some((_, line)) if top.len() < SAMPLE => top.push(line),
                _ => return Ok(()),
            }
        };
        let header = top.iter().enumerate().rev().find_map(|(at, line)| Some((at, as_header(line, &first)?)));
        let (separator, names) = match header {
            Some((at, header)) => {
                (0..=at).try_for_each(|_| self.lines.pop().map(drop))?;
                header
            }
            None => (self.separator_without_header(number, &first, column.is_some())?, Vec::new()),
        };
        let index = choose(&names, &cells(&first, separator), column)
            .map_err(|cause| format!("line {number} of {}: {cause}", self.lines.name))?;
        (self.table, self.heading) =
            (separator.map(|separator| (separator, index)), names.get(index).cloned());
        Ok(())
    }

    fn separator_without_header(&mut self, number: u64, first: &str, insist: bool) -> Outcome<Option<char>> {
        let splits = |separator: char| {
            let cells = cells(first, Some(separator));
            cells.len() > 1 && cells.iter().any(|cell| is_url(cell))
        };
        let Some(separator) =
            SEPARATORS.into_iter().filter(|&it| splits(it)).min_by_key(|&it| (it != '\t', first.find(it)))
        else {
            return Ok(None);
        };
        if insist || separator == '\t' {
            return Ok(Some(separator));
        }
        let mut sample = Vec::new();
        for index in 0..SAMPLE {
            sample.extend(self.lines.peek(index)?.map(|(_, line)| line.clone()));
        }
        sample.retain(|line| !is_comment(line) && holds_url(line));
        let separated = sample.iter().filter(|line| line.contains(separator)).count();
        if separated * 2 >= sample.len() && sample.iter().any(|line| shows_columns(line, separator)) {
            return Ok(Some(separator));
        }
        // Lists of values are common in a query, and so is a path's `;name=value`.
        let in_path = |line: &String| {
            let cut = line.split_once(separator);
            cut.is_some_and(|(url, rest)| !url.contains(['?', '#']) && !rest.contains('='))
        };
        if !sample.iter().all(in_path) {
            return Ok(None);
        }
        Err(format!(
            "line {number} of {}: is the {separator:?} part of the URL, or does a second column follow? \
             Give --column 0 for whole lines, or --column 1",
            self.lines.name
        )
        .into())
    }

    fn next_url(&mut self) -> Outcome<Option<(u64, String)>> {
        while let Some((number, mut line)) = self.lines.pop()? {
            if is_comment(&line) {
                continue;
            }
            // In a plain list, a tab still ends the URL.
            let (separator, index) = self.table.unwrap_or(('\t', 0));
            if self.table.is_some() && split(&line, Some(separator)).1 {
                self.finish_record(number, &mut line, separator)?;
            }
            let cells = cells(if self.table.is_some() { &line } else { line.trim() }, Some(separator));
            let url = cells.get(index).cloned().unwrap_or_default();
            let is_heading = self.heading.as_ref().is_some_and(|heading| heading.eq_ignore_ascii_case(&url));
            // A record without its URL goes on, to become a row that says so.
            if !is_heading && !is_comment(&url) && cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(Some((number, url)));
            }
        }
        Ok(None)
    }

    /// Adds the further lines of a record whose last cell so far holds a line break.
    fn finish_record(&mut self, number: u64, record: &mut String, separator: char) -> Outcome {
        while let Some((_, line)) = self.lines.pop()? {
            record.extend(["\n", &line]);
            if !split(&format!("\"-{line}"), Some(separator)).1 {
                return Ok(());
            }
        }
        Err(format!("line {number} of {} opens a quote that never closes", self.lines.name).into())
    }
}

impl Iterator for Urls {
    type Item = Outcome<(u64, String)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_url().transpose()
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn is_url(cell: &str) -> bool {
    parse_url(cell).is_ok()
}

fn has_scheme(cell: &str) -> bool {
    cell.contains("://") && is_url(cell)
}

fn holds_url(line: &str) -> bool {
    SEPARATORS.into_iter().any(|separator| cells(line, Some(separator)).iter().any(|cell| is_url(cell)))
}

/// Whether the line cannot be one URL, or what follows the separator is a name or another URL.
fn shows_columns(line: &str, separator: char) -> bool {
    let is_name = |cell: &str| cell.starts_with(char::is_uppercase) && cell.chars().all(char::is_alphabetic);
    match &cells(line, Some(separator))[..] {
        [first, second, ..] => {
            let ends_at_host = first.matches('/').count() <= 2 && !first.contains('?');
            !is_url(line.trim())
                || line.contains('"')
                || ends_at_host
                || is_name(second)
                || has_scheme(second)
        }
        _ => false,
    }
}

/// The separator and the names in lower case, if `line` is a header for records such as `first`.
fn as_header(line: &str, first: &str) -> Option<(Option<char>, Vec<String>)> {
    let fits = |separator: char| {
        let (names, record) = (cells(line, Some(separator)), cells(first, Some(separator)));
        // A title above the table has one cell, though a spreadsheet pads it with empty ones.
        let named = names.iter().filter(|name| !name.is_empty()).count();
        let is_header =
            named > 1 && record.len() > 1 || names.len() > 1 && names.iter().any(|name| rank(name).is_some());
        is_header && record.iter().any(|cell| is_url(cell))
    };
    let separator = SEPARATORS.into_iter().find(|&separator| fits(separator));
    let names: Vec<_> = cells(line, separator).iter().map(|name| name.to_lowercase()).collect();
    let is_lone_heading = !is_comment(line) && !line.contains([':', '/']) && rank(&names[0]).is_some();
    let is_commented_out = is_comment(line) && !(names[0] == "#" && separator.is_some());
    (!is_commented_out && (separator.is_some() || is_lone_heading)).then_some((separator, names))
}

/// How surely the heading is that of URLs; lower is surer.
fn rank(heading: &str) -> Option<(bool, usize)> {
    let heading = heading.to_lowercase();
    let words: Vec<_> = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let position = HEADINGS.iter().position(|wanted| {
        words.iter().any(|word| word.trim_end_matches('s') == wanted.trim_end_matches('s'))
    })?;
    Some((words.len() > 1, position))
}

/// The index of the URLs' column.
fn choose(names: &[String], first: &[String], column: Option<Column>) -> Result<usize, String> {
    let width = names.len().max(first.len());
    match column {
        Some(Column::Number(number)) if number <= width => return Ok(number - 1),
        Some(Column::Number(number)) => return Err(format!("there is no column {number}, only {width}")),
        Some(Column::Name(name)) => {
            let index = names.iter().position(|other| *other == name);
            return index.ok_or_else(|| format!("no column is called {name:?}; the header has {names:?}"));
        }
        None => {}
    }
    let columns =
        |test: &dyn Fn(&str) -> bool| (0..first.len()).filter(|&at| test(&first[at])).collect::<Vec<_>>();
    let rank_of = |index: usize| rank(names.get(index)?);
    let best = columns(&|cell| is_url(cell) || cell.is_empty()).into_iter().filter_map(rank_of).min();
    let by_name = (0..width).filter(|&index| best.is_some() && rank_of(index) == best).collect();
    let candidates =
        [by_name, columns(&has_scheme), columns(&is_url)].into_iter().find(|found| !found.is_empty());
    match candidates.as_deref() {
        Some(&[index]) => Ok(index),
        Some(&[one, other, ..]) => {
            Err(format!("columns {} and {} both hold URLs; choose one with --column", one + 1, other + 1))
        }
        _ => Ok(0),
    }
}

fn cells(line: &str, separator: Option<char>) -> Vec<String> {
    split(line, separator).0
}

/// The trimmed cells as RFC 4180 has them, and whether the last one's quote is still open.
fn split(line: &str, separator: Option<char>) -> (Vec<String>, bool) {
    let (mut cells, mut cell, mut quoted) = (Vec::new(), String::new(), false);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' if quoted && characters.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if quoted || cell.trim_start().is_empty() => quoted = !quoted,
            _ if !quoted && Some(character) == separator => {
                cells.push(std::mem::take(&mut cell).trim().into())
            }
            _ => cell.push(character),
        }
    }
    cells.push(cell.trim().into());
    (cells, quoted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &'static [u8], column: Option<&str>) -> Result<Vec<(u64, String)>, String> {
        let urls = Urls::new(Lines::new("list".into(), text), column.map(|column| column.parse().unwrap()));
        urls.and_then(Iterator::collect).map_err(|error| error.to_string())
    }

    fn urls(text: &'static str, column: Option<&str>) -> String {
        let urls: Vec<_> = read(text.as_bytes(), column).unwrap().into_iter().map(|(_, url)| url).collect();
        urls.join(" ")
    }

    #[test]
    fn lists_are_read_as_people_save_them() {
        let saved = "\u{feff}http://a/\r\n\r\n# later\n  http://b/ \r\"http://c/?x=1,2\"\n\"\"\nhttp://d/";
        let expected = [(1, "http://a/"), (4, "http://b/"), (5, "http://c/?x=1,2"), (7, "http://d/")];
        assert_eq!(read(saved.as_bytes(), None).unwrap(), expected.map(|(line, url)| (line, url.to_owned())));
    }

    #[test]
    fn the_column_of_urls_is_found() {
        for table in [
            "URL\nhttp://a/x\nhttp://b/y",
            "url,company\nhttp://a/x,acme\nhttp://b/y,beta",
            "http://a/x,Acme\nhttp://b/y,Beta",
            "http://a/x,7\nhttp://b/y,two words",
            "http://a/x\t7\nhttp://b/y",
            "1;\"Acme; Ltd\";http://a/x\n2;Beta;http://b/y\n;;",
            "Exported links,,\n\n#,Firma,Adresse\n1,shop.test,http://a/x\n2,\"two\n\nlines\",http://b/y",
            "sep=;\nLogo URL;Page;URL\nhttp://a/i;7;http://a/x\nLogo URL;Page;URL\nhttp://b/i;8;http://b/y",
            "name | link\nAcme | http://a/x\nBeta | http://b/y",
        ] {
            assert_eq!(urls(table, None), "http://a/x http://b/y", "{table}");
        }
        assert_eq!(urls("1,a.test\n2,b.test", None), "a.test b.test");
        assert_eq!(urls("old,new\nhttp://a/,http://b/", Some("New")), "http://b/");
    }

    #[test]
    fn a_separator_inside_a_url_stays() {
        for list in ["http://a/?x=1,2", "http://a/x;id=7", "http://a/Paris,_Texas\nhttp://a/Rome"] {
            assert_eq!(urls(list, None), list.replace('\n', " "));
        }
        assert_eq!(urls("url\nhttp://a/1,2", None), "http://a/1,2");
        assert_eq!(urls("http://a/1,2", Some("0")), "http://a/1,2");
        assert_eq!(urls("http://a/1,2", Some("1")), "http://a/1");
    }

    #[test]
    fn a_list_that_cannot_be_read_names_the_cause() {
        for (text, column, cause) in [
            (&b"\xff\xfeh\0"[..], None, "line 1 of list is not UTF-8; save the list as UTF-8"),
            (b"http://a/1,2\nhttp://a/3,4", None, "--column 0"),
            (b"old,new\nhttp://a/,http://b/", None, "columns 1 and 2 both hold URLs"),
            (b"old,new\nhttp://a/,http://b/", Some("url"), "no column is called \"url\""),
            (b"url,note\nhttp://a/,\"open\nhttp://b/,x", None, "line 2 of list opens a quote"),
        ] {
            assert!(read(text, column).unwrap_err().contains(cause), "{cause}");
        }
    }
}
