//! Bytes as calls on the engine's interface: host objects, hooks, buffers, promises, modules and the collector.

#![no_main]

extern crate js as unbrowser_js;

#[path = "../../crates/js/tests/it/machine.rs"]
mod machine;

libfuzzer_sys::fuzz_target!(|program: &[u8]| {
    let thread = std::thread::Builder::new().stack_size(js::THREAD_STACK_BYTES);
    std::thread::scope(|scope| drop(thread.spawn_scoped(scope, || machine::run(program)).unwrap()));
});
