//! Prints the passages of a page that answer a question. Start `examples/harbour/serve.py` first.

use serde_json::json;
use unbrowser_session::{Config, Error, Session};

fn main() -> Result<(), Error> {
    let mut arguments = std::env::args().skip(1);
    let url = arguments.next().unwrap_or_else(|| "http://127.0.0.1:8940/".into());
    let query = arguments.next().unwrap_or_else(|| "where can I buy diesel".into());

    let reply = Session::new(Config::default())?.call("read", json!({ "url": url, "query": query }))?;
    println!("{}", reply.value.as_str().unwrap_or_default());
    // Set when the page is blocked or incomplete.
    reply.advice.inspect(|advice| eprintln!("{advice}"));
    Ok(())
}
