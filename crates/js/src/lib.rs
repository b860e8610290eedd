//! QuickJS behind a safe interface: realms, limits, modules and conversions.
