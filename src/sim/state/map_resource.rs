//! The map as an ECS resource.

use std::sync::Arc;

use bevy::prelude::*;

use crate::map::Map;

/// The map of the running match.
#[derive(Resource, Clone)]
#[allow(
    clippy::redundant_allocation,
    reason = "every tick clones it, and matches on other threads would contend for the inner reference count"
)]
pub struct Terrain(Arc<Arc<Map>>);

impl Terrain {
    pub(super) fn new(map: &Arc<Map>) -> Self {
        Self(Arc::new(map.clone()))
    }
}

impl std::ops::Deref for Terrain {
    type Target = Arc<Map>;

    #[inline]
    fn deref(&self) -> &Arc<Map> {
        &self.0
    }
}
