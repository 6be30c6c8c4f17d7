//! The cached background of a GIF's frames: the map and the goals. Taken loot is erased cell by cell.

use std::sync::Arc;

use bevy::prelude::World;

use super::raster::RasterImage;
use crate::{
    map::{Goal, Goals, Map},
    sim::{GoalsLeft, Terrain},
};

/// The approximate length of the image's longer side, in pixels.
const TARGET_SIZE: i32 = 720;

pub(super) struct Background {
    map: Arc<Map>,
    goals: GoalsLeft,
    /// The source of the pixels that erase taken loot. `None` if there is no loot.
    image_without_loot: Option<RasterImage>,
    pub(super) image: RasterImage,
}

impl Background {
    pub(super) fn from_world(world: &World) -> Self {
        let map = Arc::clone(world.resource::<Terrain>());
        let goals = world.resource::<GoalsLeft>().clone();
        let mut image = RasterImage::from_map(&map, TARGET_SIZE, None);
        image.draw_goals(&goals, Goal::Exit);
        let image_without_loot = (!goals.loot().is_empty()).then(|| image.clone());
        image.draw_goals(&goals, Goal::Loot);
        Self { map, goals, image_without_loot, image }
    }

    /// Updates the image to the map and the goals of `world`.
    pub(super) fn update_image(&mut self, world: &World) {
        let goals = world.resource::<GoalsLeft>();
        let has_same_layout =
            Arc::ptr_eq(&self.map, world.resource::<Terrain>()) && self.goals.at_start() == goals.at_start();
        if has_same_layout && Goals::eq(&self.goals, goals) {
            return;
        }

        // Taking the last loot opens the exits, and a restart restores loot.
        let can_erase = has_same_layout
            && goals.wanted() == self.goals.wanted()
            && goals.loot().iter().all(|&cell| self.goals.at(cell).is_some());
        if can_erase && let Some(image_without_loot) = &self.image_without_loot {
            for &cell in self.goals.loot() {
                if goals.at(cell).is_none() {
                    self.image.copy_cell_from(image_without_loot, cell);
                }
            }
            self.goals = goals.clone();
        } else {
            *self = Self::from_world(world);
        }
    }
}
