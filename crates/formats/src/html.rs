//! Writes the HTML. A newline follows each block, so that its bare text is readable too.

/// What a file says about itself. Dates are ISO 8601.
#[derive(Default)]
pub(crate) struct Properties {
    pub title: Option<String>,
    pub author: Option<String>,
    pub description: Option<String>,
    pub created: Option<String>,
    pub modified: Option<String>,
    pub language: Option<String>,
}

pub(crate) struct Html(String);

impl Html {
    pub fn new(properties: Properties) -> Self {
        let mut html = Self("<!doctype html><title>".into());
        html.text(&properties.title.unwrap_or_default());
        html.markup("</title>");
        for (name, content) in [
            ("author", properties.author),
            ("description", properties.description),
            ("dcterms.created", properties.created),
            ("dcterms.modified", properties.modified),
            ("dc.language", properties.language),
        ] {
            if let Some(content) = content {
                html.open("meta", &[("name", name), ("content", &content)]);
            }
        }
        html.markup("<body>");
        html
    }

    pub fn markup(&mut self, markup: &str) {
        self.0.push_str(markup);
    }

    pub fn text(&mut self, text: &str) {
        for c in text.chars() {
            match c {
                '&' => self.markup("&amp;"),
                '<' => self.markup("&lt;"),
                '"' => self.markup("&quot;"),
                _ => self.0.push(c),
            }
        }
    }

    pub fn open(&mut self, tag: &str, attributes: &[(&str, &str)]) {
        self.0.extend(["<", tag]);
        for (name, value) in attributes {
            self.0.extend([" ", name, "=\""]);
            self.text(value);
            self.0.push('"');
        }
        self.0.push('>');
    }

    pub fn close(&mut self, tag: &str) {
        self.0.extend(["</", tag, ">"]);
    }

    pub fn close_block(&mut self, tag: &str) {
        self.close(tag);
        self.0.push('\n');
    }

    /// Its id is the fragment with which a URL names a page of a PDF (RFC 8118).
    pub fn open_page(&mut self, number: usize, missing: Option<&str>) {
        let (id, number) = (format!("page={number}"), number.to_string());
        let mut attributes = vec![("id", id.as_str()), ("data-page", &number)];
        attributes.extend(missing.map(|cause| ("data-missing", cause)));
        self.open("section", &attributes);
    }

    pub fn close_page(&mut self) {
        self.close_block("section");
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn finish(self) -> String {
        self.0
    }
}
