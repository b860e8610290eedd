//! Text as a script, under the limits of time and heap, with its value read back and its bytecode run again.

#![no_main]

use std::time::{Duration, Instant};

use js::{Context, Runtime, THREAD_STACK_BYTES};

const HEAP_BYTES: usize = 4 << 20;

fn run(source: &str) -> Option<()> {
    let runtime = Runtime::new(HEAP_BYTES, Default::default());
    let cx = Context::new(&runtime)?;
    runtime.resume(Instant::now() + Duration::from_millis(20));
    let script = cx.compile(source, "fuzz").ok()?;
    let saved = cx.save(&script);
    let value = cx.run(script).unwrap_or_else(|error| cx.error_value(error));
    while runtime.poll().is_none() && runtime.run_microtask().is_some() {}

    runtime.resume(Instant::now() + Duration::from_millis(20));
    drop((cx.to_string(&value), cx.to_json(&value), cx.to_bytes(&value), cx.keys(&value)));
    runtime.collect_garbage();
    cx.run(cx.restore(&saved?)?).ok().map(drop)
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(THREAD_STACK_BYTES)
            .spawn_scoped(scope, || run(source))
            .unwrap();
    });
});
