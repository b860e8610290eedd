//! Which URLs belong to a crawl.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use url::{Origin, Position, Url};

use crate::batch::matches;

/// Only generated links grow this long, or repeat one folder's name this often.
const MAX_URL_BYTES: usize = 2_000;
const MAX_REPEATS: usize = 3;
/// Files without text to read. `.js` is not among them, since it also ends the names of pages.
const SKIPPED_EXTENSIONS: &str = "7z apk avi avif bin bmp bz2 css deb dmg eot exe flac gif gz ico iso jar jpeg jpg \
    m4a mkv mov mp3 mp4 msi ogg otf png rar rpm svg tar tgz tif tiff ttf wasm wav webm webp whl woff woff2 xz zip zst";

pub struct Scope {
    /// The start's, and the one that it redirects to.
    origins: Vec<Origin>,
    folder: String,
    include: Vec<Glob>,
    exclude: Vec<Glob>,
}

/// Why a URL is not fetched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    Outside,
    Excluded,
    NotText,
    Trap,
}

impl Scope {
    pub fn new(start: &Url, include: &[String], exclude: &[String]) -> Self {
        let globs = |patterns: &[String]| patterns.iter().map(|pattern| Glob::new(pattern)).collect();
        let (include, exclude) = (globs(include), globs(exclude));
        Self { origins: vec![start.origin()], folder: folder_of(start).into(), include, exclude }
    }

    /// The start has led to `home`, as `example.com/docs` does to `www.example.com/docs/intro`.
    pub fn settle(&mut self, start: &Url, home: &Url) {
        self.origins.push(home.origin());
        let folders = [format!("{}/", start.path()), folder_of(start).into()];
        let folder = folders.into_iter().find(|folder| home.path().starts_with(folder));
        self.folder = folder.unwrap_or_else(|| folder_of(home).into());
    }

    pub fn judge(&self, url: &Url) -> Result<(), Refusal> {
        let on_site = self.origins.contains(&url.origin());
        let in_folder = on_site
            && (url.path().starts_with(&self.folder) || self.folder.strip_suffix('/') == Some(url.path()));
        let includes = |glob: &Glob| {
            let in_reach = match glob.kind {
                Kind::Url => true,
                Kind::Path => on_site,
                Kind::Name => in_folder,
            };
            in_reach && glob.matches(url)
        };
        if !(self.include.iter().any(includes) || self.include.is_empty() && in_folder) {
            Err(Refusal::Outside)
        } else if self.exclude.iter().any(|glob| glob.matches(url)) {
            Err(Refusal::Excluded)
        } else if has_no_text(url) {
            Err(Refusal::NotText)
        } else if is_trap(url) {
            Err(Refusal::Trap)
        } else {
            Ok(())
        }
    }
}

fn folder_of(url: &Url) -> &str {
    url.path().trim_end_matches(|character| character != '/')
}

fn has_no_text(url: &Url) -> bool {
    let name = url.path().rsplit('/').next().unwrap_or_default();
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    SKIPPED_EXTENSIONS.split(' ').any(|skipped| skipped.eq_ignore_ascii_case(extension))
}

fn is_trap(url: &Url) -> bool {
    let mut counts = HashMap::new();
    let repeats = |segment: &str| {
        *counts.entry(segment.to_owned()).and_modify(|count| *count += 1).or_insert(1) > MAX_REPEATS
    };
    url.as_str().len() > MAX_URL_BYTES || url.path().split('/').any(repeats)
}

/// `*` is any text, slashes included. `?` and brackets are not special, since they occur in URLs.
struct Glob {
    kind: Kind,
    /// As [`matches`] takes it.
    pattern: String,
}

#[derive(PartialEq)]
enum Kind {
    /// With a scheme.
    Url,
    /// With a slash, which says where on the site.
    Path,
    Name,
}

impl Glob {
    fn new(text: &str) -> Self {
        let kind = if text.contains("://") {
            Kind::Url
        } else if text.contains('/') {
            Kind::Path
        } else {
            Kind::Name
        };
        let before = if kind == Kind::Url || text.starts_with(['/', '*']) { "" } else { "*/" };
        // A folder stands for what is in it, and `/**/` also for no folder at all.
        let after = if text.ends_with('/') { "" } else { "$" };
        let text = percent_decode_str(text).decode_utf8_lossy().replace("/**/", "/*");
        Self { kind, pattern: format!("{before}{text}{after}") }
    }

    /// With its query or without.
    fn matches(&self, url: &Url) -> bool {
        let is_of_path = self.kind == Kind::Name || self.pattern.starts_with('/');
        let start = if is_of_path { Position::BeforePath } else { Position::BeforeScheme };
        [Position::AfterPath, Position::AfterQuery]
            .into_iter()
            .any(|end| matches(&self.pattern, &percent_decode_str(&url[start..end]).decode_utf8_lossy()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse("http://a.test/").unwrap().join(text).unwrap()
    }

    fn admitted(scope: &Scope, urls: &str) -> String {
        urls.split(' ').filter(|text| scope.judge(&url(text)).is_ok()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn globs_narrow_the_folder_or_name_another_place() {
        let urls = "/docs/a.html /docs/api/b?print=1 /blog/caf%C3%A9.html //b.test/docs/a.html";
        for (include, exclude, expected) in [
            ("", "", "/docs/a.html /docs/api/b?print=1"),
            ("*.html", "", "/docs/a.html"),
            ("/blog/café*", "", "/blog/caf%C3%A9.html"),
            ("/docs/**/*.html", "", "/docs/a.html"),
            ("api/*", "", "/docs/api/b?print=1"),
            ("http://*.test/docs/", "*?print=*", "/docs/a.html //b.test/docs/a.html"),
            ("", "/docs/api/b", "/docs/a.html"),
        ] {
            let globs = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
            let scope = Scope::new(&url("/docs/index.html"), &globs(include), &globs(exclude));
            assert_eq!(admitted(&scope, urls), expected, "{include} but not {exclude}");
        }
    }

    #[test]
    fn the_folder_follows_the_starts_redirect() {
        for (start, home, expected) in [
            ("/docs", "/docs/v2/intro", "/docs/a /docs/v2/b"),
            ("/", "/docs/v2/", "/c /docs/a /docs/v2/b"),
            ("/old/", "/docs/v2/intro", "/docs/v2/b"),
        ] {
            let mut scope = Scope::new(&url(start), &[], &[]);
            scope.settle(&url(start), &url(home));
            assert_eq!(admitted(&scope, "/c /docs/a /docs/v2/b"), expected, "{start}");
        }
    }

    #[test]
    fn files_without_text_and_endless_paths_are_left() {
        let scope = Scope::new(&url("/"), &[], &[]);
        assert_eq!(admitted(&scope, "/a.PNG /a.tar.gz /a.pdf /x/y/x/y/x/y/x/ /x/x/x"), "/a.pdf /x/x/x");
    }
}
