//! `FileList`, and the files of an `input`. <https://w3c.github.io/FileAPI/#filelist-section>

use ::dom::{InputType, UploadFile};

use crate::bindings::*;
use crate::file::{create_file, upload_of};

pub static FILE_LIST: Interface =
    Interface::new("FileList").exotic(&Exotic::new().indexed(length, item)).members(&[
        getter("length", |c| c.ret(length(c)?)),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        indexed_iterator(),
    ]);

/// A list of the `File`s in `array`, which it follows.
pub fn file_list(cx: &Realm, array: Value) -> Result {
    let list = cx.create(&FILE_LIST, ())?;
    list.set_slot("array", array);
    Ok(list)
}

fn array(list: &Value) -> Value {
    list.slot("array").unwrap_or_default()
}

fn length(c: &Call) -> Result<usize> {
    Ok(c.convert::<u32>(&c.get(&array(&c.this), "length")?)? as usize)
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    Ok(Some(c.get(&array(&c.this), index as u32)?).filter(Value::is_object))
}

fn uploads(cx: &Realm, list: &Value) -> Result<Vec<UploadFile>> {
    cx.convert::<Vec<Value>>(&array(list))?
        .iter()
        .filter_map(|file| upload_of(cx, file).transpose())
        .collect()
}

/// The same list for as long as the input has the same files.
pub(super) fn get(c: &Call) -> Result {
    if c.dom().input_type(c.node()) != InputType::File {
        return Ok(Value::NULL);
    }
    let files = c.dom().files(c.node()).to_vec();
    if let Some(list) = c.this.slot("files")
        && uploads(c, &list)? == files
    {
        return Ok(list);
    }
    let list = file_list(c, c.array(files.iter().map(|file| create_file(c, file)).collect::<Result<_>>()?))?;
    c.this.set_slot("files", list.clone());
    Ok(list)
}

pub(super) fn set(c: &Call) -> Result {
    if !c.value(0).is_nullish() && c.dom().input_type(c.node()) == InputType::File {
        let list = c.instance(0, &FILE_LIST)?;
        let files = uploads(c, &list)?;
        c.dom_mut().set_files(c.node(), files);
        c.this.set_slot("files", list);
    }
    c.ret(())
}
