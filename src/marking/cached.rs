//! Keeping a result that is worked out on several cores.

use std::sync::OnceLock;

/// Like `get_or_init`, but `make` runs outside the lock. A thread that waits for its parallel
/// work takes on other jobs, and one of those may want the same result.
pub fn cached<T>(kept: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    kept.get().unwrap_or_else(|| {
        let made = make();
        kept.get_or_init(|| made)
    })
}
