//! The `unbrowser` executable.
//!
//! It is a crate apart from `adapters` because its optimisation level is also that of the link-time pass. That
//! pass must favour speed, or no loop in the program is vectorised, while the adapters should be small.

#[global_allocator]
static ALLOCATOR: js::Meter = js::Meter;

fn main() -> std::process::ExitCode {
    adapters::run()
}
