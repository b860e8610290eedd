//! Small files of each kind, made in the test.

mod fonts;
mod layout;
mod loading;
mod office;

use std::time::{Duration, Instant};

use unbrowser_formats::{Converted, Error, pdf};

/// A PDF of one page. Objects 1 to 5 are the catalog, the page tree, the page, its content and its font `/F`.
#[derive(Clone, Copy)]
struct File<'a> {
    content: &'a str,
    catalog: &'a str,
    page: &'a str,
    font: &'a str,
    trailer: &'a str,
    more: &'a [&'a str],
}

const FILE: File = File {
    content: "",
    catalog: "",
    page: "",
    font: "/BaseFont/Helvetica/Encoding/WinAnsiEncoding",
    trailer: "",
    more: &[],
};

fn stream(content: &str, entries: &str) -> String {
    format!("<</Length {}{entries}>>\nstream\n{content}\nendstream", content.len())
}

impl File<'_> {
    fn source(self) -> String {
        let Self { content, catalog, page, font, trailer, more } = self;
        let objects = [
            &format!("<</Type/Catalog/Pages 2 0 R{catalog}>>"),
            "<</Type/Pages/Kids[3 0 R]/Count 1/Resources<</Font<</F 5 0 R>>>>>>",
            &format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R{page}>>"),
            &stream(content, ""),
            &format!("<</Type/Font{font}>>"),
        ];
        let size = objects.len() + more.len() + 1;
        let (mut body, mut table) =
            ("%PDF-1.4\n".to_owned(), format!("xref\n0 {size}\n0000000000 65535 f \n"));
        for (number, object) in (1..).zip(objects.iter().chain(more)) {
            table += &format!("{:010} 00000 n \n", body.len());
            body += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        format!(
            "{body}{table}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{}\n%%EOF\n",
            body.len()
        )
    }

    fn read(self) -> Result<String, Error> {
        read(self.source().as_bytes())
    }
}

fn convert(bytes: &[u8]) -> Result<Converted, Error> {
    pdf::convert(bytes, Instant::now() + Duration::from_secs(600))
}

/// The HTML within the one page, on one line.
fn read(bytes: &[u8]) -> Result<String, Error> {
    let html = convert(bytes)?.html.replace(['\n', '\t'], "");
    Ok(html.split_once("data-page=\"1\">").unwrap().1.trim_end_matches("</section>").to_owned())
}

fn at(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}
