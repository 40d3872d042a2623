//! Whether the user has asked this process to stop. A run then reports what it knows.

use std::sync::atomic::{AtomicBool, Ordering};

pub static INTERRUPT: AtomicBool = AtomicBool::new(false);

/// Says whether that was asked before.
pub fn interrupt() -> bool {
    INTERRUPT.swap(true, Ordering::Relaxed)
}

pub fn is_interrupted() -> bool {
    INTERRUPT.load(Ordering::Relaxed)
}
