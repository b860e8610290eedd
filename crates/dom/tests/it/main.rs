//! The arena, its parsers, selectors and forms, through the public interface.

mod forms;
<<<<<<< HEAD
mod select;
=======
mod tree;
>>>>>>> a4cad6a (Release unreachable trees, and test the DOM)
