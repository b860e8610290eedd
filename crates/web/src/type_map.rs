//! State that modules attach to a page or a realm: one value of each type.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct TypeMap(RefCell<FxHashMap<TypeId, Rc<dyn Any>>>);

impl TypeMap {
    pub fn get<T: Any + Default>(&self) -> Rc<T> {
        self.get_or(TypeId::of::<T>(), || Rc::new(T::default()))
            .downcast()
            .expect("stored under its own type")
    }

    fn get_or(&self, id: TypeId, make: fn() -> Rc<dyn Any>) -> Rc<dyn Any> {
        self.0.borrow_mut().entry(id).or_insert_with(make).clone()
    }

    pub fn clear(&self) {
        drop(self.0.take());
    }
}
