//! No buffer outlives the memory that it shows.

use unbrowser_js::WasmStore;
use wasmi::{Engine, Memory, MemoryType};

use crate::embedder::{Embedder, HEAP_BYTES, far_off, on_script_thread};

const PAGE: usize = 64 << 10;

#[test]
fn a_buffer_aliases_its_memory_until_that_grows_or_goes() {
    on_script_thread(|| {
        let embedder = Embedder::plain();
        let (cx, store) = (&embedder.cx, WasmStore::new(&embedder.cx, &Engine::default()));
        embedder.runtime.resume(far_off());
        let memory = store.with(|store| Memory::new(store, MemoryType::new(1, None))).unwrap();
        cx.set(&cx.global(), "buffer", store.lend(cx, memory).unwrap()).unwrap();
        embedder.text("var view = new Uint8Array(buffer); view[5] = 7");
        assert_eq!(store.with(|store| memory.data(&store)[5]), 7);

        // Whatever methods a later engine has, none may take the memory elsewhere.
        let taken = "Object.getOwnPropertyNames(ArrayBuffer.prototype).filter((name) => {
            try { buffer[name]() } catch {}
            return buffer.detached;
        })";
        assert_eq!(embedder.text(taken), "");
        assert_eq!(embedder.text("new ArrayBuffer(3).transfer(2).byteLength"), "2");

        store.with(|store| memory.grow(store, 1)).unwrap();
        assert_eq!(embedder.text("[buffer.detached, view.length]"), "true,0");
        cx.set(&cx.global(), "buffer", store.lend(cx, memory).unwrap()).unwrap();
        assert_eq!(embedder.text("new Uint8Array(buffer)[5]"), "7");
        drop(store);
        assert_eq!(embedder.text("buffer.detached"), "true");
    });
}

#[test]
fn memory_counts_against_the_heap() {
    on_script_thread(|| {
        let embedder = Embedder::plain();
        let store = WasmStore::new(&embedder.cx, &Engine::default());
        embedder.runtime.resume(far_off());
        let half = MemoryType::new((HEAP_BYTES / 2 / PAGE) as u32, None);
        assert!(store.with(|store| Memory::new(store, half)).is_ok() && !store.take_refusal());
        assert!(embedder.runtime.heap_bytes() > HEAP_BYTES / 2);
        assert!(store.with(|store| Memory::new(store, half)).is_err() && store.take_refusal());
    });
}
