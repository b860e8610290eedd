//! Script loading.

use crate::bindings::*;

pub static MODULE: Module = Module::new();

pub(crate) fn load_document(_: &Realm, _: &str) {}
pub(crate) fn abandon_parsing(_: &Realm) {}
pub(crate) fn evaluate(_: &Realm, _: &str) -> Result<serde_json::Value, crate::ScriptError> {
    Ok(serde_json::Value::Null)
}
impl Realm {
    pub fn run_script(&self, _: &str, _: &url::Url) {}
    pub fn run_module(&self, _: &url::Url, _: impl FnOnce(&Realm, Result<()>) + 'static) {}
}
pub(crate) mod modules {
    use super::*;
    pub fn resolve(_: &Realm, _: &str, s: &str) -> Result<String> {
        Ok(s.into())
    }
    pub fn load(_: &Realm, _: &str, _: Option<&str>) -> Result<js::ModuleSource> {
        Err(type_error(""))
    }
    pub fn fill_import_meta(_: &Realm, _: &str, _: &Value) -> Result<()> {
        Ok(())
    }
    pub fn import_dynamically(_: &Realm, _: js::DynamicImport) {}
}
