//! Records the debug drawings of a decision in its explanation.

use super::context::DecisionContext;
use crate::{
    map::{Cell, Grid},
    sim::{Colour, Drawing, Figure},
};

/// The maximum number of drawings in one decision. Further drawings are discarded.
const MAX_DRAWINGS: usize = 20_000;

const MAX_LABEL_CHARS: usize = 24;
const MAX_FIELD_NAME_CHARS: usize = 60;

impl DecisionContext {
    pub(in crate::scripting) fn draw_figures(
        &mut self,
        figures: impl Iterator<Item = Figure>,
        colour: Option<Colour>,
    ) {
        self.update_explanation(|explanation| {
            let remaining_count = MAX_DRAWINGS - explanation.drawings.len();
            explanation
                .drawings
                .extend(figures.take(remaining_count).map(|figure| Drawing { figure, colour }));
        });
    }

    /// Sets the field overlay to the finite values that `value_at` returns for floor cells.
    pub(in crate::scripting) fn show_field(&mut self, name: &str, value_at: impl Fn(Cell) -> Option<f64>) {
        if self.includes_fields
            && let Some(explanation) = &mut self.explanation
        {
            let map = self.world.map();
            let values = Grid::from_fn(map.size(), |cell| {
                let value = value_at(cell)? as f32;
                (map.is_floor(cell) && value.is_finite()).then_some(value)
            });
            explanation.field = Some((format!("{name:.MAX_FIELD_NAME_CHARS$}"), values));
        }
    }

    /// Sets the text beside the bot, truncated to [`MAX_LABEL_CHARS`].
    pub(in crate::scripting) fn set_label(&mut self, text: &str) {
        self.badge.label = format!("{text:.MAX_LABEL_CHARS$}");
    }
}
