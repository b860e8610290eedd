//! A literal with too many groups reaches the `RegExp` constructor unchanged.

use crate::embedder::{Embedder, on_script_thread};

#[test]
fn a_wide_literal_becomes_a_call_wherever_it_stands() {
    on_script_thread(|| {
        let embedder = Embedder::plain();
        embedder.text("RegExp.prototype.constructor = function (...given) { this.given = given.join('|') }");
        let pattern = format!(r#"[/"]\/\d{}"#, "(a)".repeat(300));
        for before in ["", "'é𝄞'; ", "1\r\n2;\n\t", "/* a\n b */ `\n`; ", "'a/b',", "0, /x/, 4 / 2, "] {
            let source = format!("(() => {{ {before}/{pattern}/; return/{pattern}/gi.given }})()");
            assert_eq!(embedder.text(&source), format!("{pattern}|gi"), "{before:?}");
        }
    });
}
