//! A stateful, non-visual web session for agents.
