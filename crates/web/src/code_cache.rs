//! Compiled scripts, kept for a session's later pages: loading bytecode is many times faster than compiling.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use js::{Bytecode, ModuleSource};

/// Smaller scripts compile in well under a millisecond.
const MIN_SOURCE_BYTES: usize = 2048;
const MAX_BYTES: usize = 32 << 20;
const MAX_ENTRIES: usize = 512;

/// Code is stored the second time that it is compiled, so that a session of one page pays nothing.
#[derive(Clone, Default)]
pub struct CodeCache(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// Keyed, so that no page can make its script pass for another's.
    hasher: RandomState,
    /// Least recently used first.
    entries: Mutex<VecDeque<(u64, Option<Bytecode>)>>,
}

impl CodeCache {
    fn entries(&self) -> MutexGuard<'_, VecDeque<(u64, Option<Bytecode>)>> {
        self.0.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn key(&self, name: &str, source: &str, is_module: bool) -> Option<u64> {
        (source.len() >= MIN_SOURCE_BYTES).then(|| self.0.hasher.hash_one((name, source, is_module)))
    }

    fn find(&self, name: &str, source: &str, is_module: bool) -> Option<Bytecode> {
        let (key, mut entries) = (self.key(name, source, is_module)?, self.entries());
        let position = entries.iter().position(|entry| entry.0 == key)?;
        let entry = entries.remove(position)?;
        entries.push_back(entry.clone());
        entry.1
    }

    /// Notes that this source has just been compiled.
    pub(crate) fn offer(
        &self,
        name: &str,
        source: &str,
        is_module: bool,
        compiled: &dyn Fn() -> Option<Bytecode>,
    ) {
        let Some(key) = self.key(name, source, is_module) else { return };
        let mut entries = self.entries();
        match entries.iter_mut().find(|entry| entry.0 == key) {
            Some(entry) => entry.1 = compiled(),
            None => entries.push_back((key, None)),
        }
        while entries.len() > MAX_ENTRIES
            || entries.iter().flat_map(|entry| &entry.1).map(Bytecode::size).sum::<usize>() > MAX_BYTES
        {
            entries.pop_front();
        }
    }

    pub(crate) fn script(&self, js: &js::Context, name: &str, source: &str) -> js::Result<js::Script> {
        if let Some(script) = self.find(name, source, false).and_then(|code| js.restore(&code)) {
            return Ok(script);
        }
        let script = js.compile(source, name)?;
        self.offer(name, source, false, &|| js.save(&script));
        Ok(script)
    }

    pub(crate) fn module(&self, name: &str, source: Rc<str>) -> ModuleSource {
        self.find(name, &source, true).map_or(ModuleSource::Text(source), ModuleSource::Compiled)
    }
}
