//! Wrappers for derived data, which a clone does not copy because it can be recomputed.

use std::sync::{Mutex, OnceLock};

use bevy::prelude::{Deref, DerefMut};

/// A buffer that [`Strategy::plan`](super::Strategy::plan) refills on every tick. A clone holds
/// `T::default()`, which keeps snapshots small.
#[derive(Debug, Default, Deref, DerefMut)]
pub struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A value that is computed on first use, by any thread. After `invalidate`, the next computation
/// reuses the allocations of the previous value.
#[derive(Debug, Default)]
pub(super) struct LazyCache<T> {
    value: OnceLock<Box<T>>,
    stale_value: Mutex<Option<Box<T>>>,
}

impl<T: Default> LazyCache<T> {
    /// Returns the cached value. If there is none, `compute` first overwrites the stale value or a default.
    #[inline]
    pub(super) fn get_or_compute(&self, compute: impl FnOnce(&mut T)) -> &T {
        self.value.get_or_init(|| {
            let stale_value = self.stale_value.lock().ok().and_then(|mut stale_value| stale_value.take());
            let mut value = stale_value.unwrap_or_default();
            compute(&mut value);
            value
        })
    }

    #[inline]
    pub(super) fn get(&self) -> Option<&T> {
        self.value.get().map(Box::as_ref)
    }

    /// Calls `compute` even if a value is cached.
    #[inline]
    pub(super) fn recompute(&mut self, compute: impl FnOnce(&mut T)) {
        if let Some(value) = self.value.get_mut() {
            compute(value);
        } else {
            self.get_or_compute(compute);
        }
    }

    #[inline]
    pub(super) fn invalidate(&mut self) {
        if let Some(value) = self.value.take() {
            self.stale_value = Mutex::new(Some(value));
        }
    }
}

/// A clone is empty, and computes its own value on first use.
impl<T: Default> Clone for LazyCache<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
