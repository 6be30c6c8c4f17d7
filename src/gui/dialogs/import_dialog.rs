//! The import dialog: selects the level of a file and the layers or values that are walls, with a preview.

use bevy::prelude::{DetectChanges, Local, MessageWriter, Res, Result};
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, ColorImage, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2},
};

use crate::{
    formats::{ImportOptions, ImportReport},
    gui::{
        markup::{format_message, show_error, show_message},
        screen::get_max_dialog_size,
        theme,
    },
    map::{Cell, Map},
    scenario::Scenario,
    workbench::{Action, ImportPreview},
};

const PREVIEW_SIZE: Vec2 = vec2(380.0, 300.0);
const OPTIONS_COLUMN_WIDTH: f32 = 250.0;
const COLUMN_SPACING: f32 = 10.0;

/// Three lines are reserved for the status, so that the layout is stable when the text changes.
const STATUS_HEIGHT: f32 = 52.0;

/// The height of the heading, the status and the buttons, with their spacing.
const FIXED_ROWS_HEIGHT: f32 = 150.0;

/// The maximum width and height of the preview texture, in pixels. A larger map is subsampled.
const MAX_TEXTURE_SIDE: usize = 512;

/// The maximum number of bots, and of goals, that the preview draws.
const MAX_MARKER_COUNT: usize = 2000;

/// The arrangement of the options and the preview in a window of some size.
struct DialogLayout {
    width: f32,
    direction: egui::Layout,
    options_size: Vec2,
    preview_size: Vec2,
}

impl DialogLayout {
    /// Places the preview beside the options if `max_size` is wide enough, and otherwise below them.
    fn new(max_size: Vec2) -> Self {
        let width = max_size.x.min(OPTIONS_COLUMN_WIDTH + COLUMN_SPACING + PREVIEW_SIZE.x);
        let available_height = (max_size.y - FIXED_ROWS_HEIGHT).max(0.0);
        if width < 1.8 * OPTIONS_COLUMN_WIDTH {
            let size = vec2(width, (available_height / 2.0).min(0.75 * PREVIEW_SIZE.y));
            let direction = egui::Layout::top_down(egui::Align::Min);
            return Self { width, direction, options_size: size, preview_size: size };
        }
        let height = available_height.min(PREVIEW_SIZE.y);
        Self {
            width,
            direction: egui::Layout::left_to_right(egui::Align::Min),
            options_size: vec2(OPTIONS_COLUMN_WIDTH, height),
            preview_size: vec2(width - OPTIONS_COLUMN_WIDTH - COLUMN_SPACING, height),
        }
    }
}

pub(super) fn show_import_dialog(
    mut contexts: EguiContexts,
    preview: Res<ImportPreview>,
    mut actions: MessageWriter<Action>,
    mut map_texture: Local<Option<TextureHandle>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let loaded = preview.result.as_ref().ok();
    let scenario = loaded.map(|loaded| &loaded.scenario);
    let report = loaded.and_then(|loaded| loaded.import.as_ref());
    if preview.is_changed() {
        *map_texture = scenario.map(|scenario| {
            context.load_texture("preview", render_map_image(&scenario.map), TextureOptions::NEAREST)
        });
    }
    let is_ambiguous = report.is_some_and(|report| report.ambiguity.is_some());
    let can_open = !is_ambiguous && scenario.is_some_and(|scenario| scenario.map.floor_cells() > 0);

    let mut options = preview.options.clone();
    let mut is_confirmed = false;
    let mut is_cancelled = false;
    let modal = egui::Modal::new("import".into()).show(context, |ui| {
        let layout = DialogLayout::new(get_max_dialog_size(context));
        ui.set_width(layout.width);
        let title = format!("What is wall in {}?", preview.path.file_name().unwrap_or_default().display());
        ui.add(egui::Label::new(egui::RichText::new(title).heading()).truncate());
        ui.allocate_ui_with_layout(vec2(layout.width, 0.0), layout.direction, |ui| {
            show_options_column(ui, layout.options_size, &preview.level_names, report, &mut options.import);
            if let Some(scenario) = scenario
                && let Some(texture) = &*map_texture
            {
                show_map_preview(ui, layout.preview_size, scenario, texture);
            }
        });
        show_import_status(ui, preview.result.as_ref().err().map(String::as_str), report);
        ui.horizontal(|ui| {
            is_confirmed = ui.add_enabled(can_open, egui::Button::new("Open")).clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });
    });

    if is_confirmed {
        actions.write(Action::Open(preview.path.clone(), options.into()));
    } else if is_cancelled || modal.should_close() {
        actions.write(Action::Cancel);
    } else if options != preview.options {
        actions.write(Action::PreviewImport(preview.path.clone(), options.into()));
    }
    Ok(())
}

fn show_options_column(
    ui: &mut Ui,
    size: Vec2,
    level_names: &[String],
    report: Option<&ImportReport>,
    options: &mut ImportOptions,
) {
    ui.allocate_ui_with_layout(size, egui::Layout::top_down(egui::Align::Min), |ui| {
        ui.set_min_size(size);
        if level_names.len() > 1 {
            show_level_menu(ui, level_names, options);
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(report) = report {
                show_wall_checkboxes(ui, report, options);
            }
        });
    });
}

fn show_level_menu(ui: &mut Ui, level_names: &[String], options: &mut ImportOptions) {
    egui::ComboBox::from_id_salt("level")
        .width(240.0)
        .truncate()
        .selected_text(options.level.as_ref().unwrap_or(&level_names[0]))
        .show_ui(ui, |ui| {
            for name in level_names {
                ui.selectable_value(&mut options.level, Some(name.clone()), name);
            }
        });
}

fn show_wall_checkboxes(ui: &mut Ui, report: &ImportReport, options: &mut ImportOptions) {
    for choice in &report.choices {
        let mut is_wall = report.walls.contains(&choice.name);
        let label = format_message(&choice.to_string(), theme::BODY_FONT_SIZE, theme::TEXT);
        if ui.checkbox(&mut is_wall, label).changed() {
            let mut wall_names = report.walls.clone();
            wall_names.retain(|name| *name != choice.name);
            if is_wall {
                wall_names.push(choice.name.clone());
            }
            options.walls = Some(wall_names.join(","));
        }
    }
}

/// Shows `error` if the import failed, and otherwise the ambiguity or the summary in `report`.
fn show_import_status(ui: &mut Ui, error: Option<&str>, report: Option<&ImportReport>) {
    let scroll_area = egui::ScrollArea::vertical().id_salt("status").auto_shrink(false);
    scroll_area.max_height(STATUS_HEIGHT).min_scrolled_height(STATUS_HEIGHT).show(ui, |ui| {
        if let Some(error) = error {
            show_error(ui, error);
        } else if let Some(ambiguity) = report.and_then(|report| report.ambiguity.as_deref()) {
            show_message(ui, &format!("Tick what is wall: {ambiguity}."), theme::TEAM_COLOURS[0]);
        } else {
            show_message(ui, report.map_or("", |report| &report.summary), theme::SECONDARY_TEXT);
        }
    });
}

/// An image of `map` with a pixel for each cell, subsampled to at most `MAX_TEXTURE_SIDE` pixels a side.
fn render_map_image(map: &Map) -> ColorImage {
    let map_width = map.size().width() as usize;
    let map_height = map.size().height() as usize;
    let stride = map_width.max(map_height).div_ceil(MAX_TEXTURE_SIDE);
    let image_width = map_width.div_ceil(stride);
    let image_height = map_height.div_ceil(stride);
    let mut pixels = Vec::with_capacity(image_width * image_height);
    for y in (0..map_height).step_by(stride) {
        for x in (0..map_width).step_by(stride) {
            let is_floor = map.is_floor(Cell::new(x as i32, y as i32));
            pixels.push(if is_floor { theme::BACKGROUND } else { theme::SECONDARY_TEXT });
        }
    }
    ColorImage::new([image_width, image_height], pixels)
}

/// Draws `map_texture` scaled to fit `size`, with a marker for each goal and bot of `scenario`.
fn show_map_preview(ui: &mut Ui, size: Vec2, scenario: &Scenario, map_texture: &TextureHandle) {
    let (preview_rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let map_size = vec2(scenario.map.size().width() as f32, scenario.map.size().height() as f32);
    let cell_size = (size / map_size).min_elem();
    let map_rect = Rect::from_center_size(preview_rect.center(), map_size * cell_size);
    egui::Image::new(map_texture).paint_at(ui, map_rect);

    let show_marker = |cell: Cell, colour: Color32| {
        let centre = map_rect.min + vec2(cell.x as f32 + 0.5, cell.y as f32 + 0.5) * cell_size;
        ui.painter().circle_filled(centre, (0.4 * cell_size).max(2.0), colour);
    };
    for (cell, goal) in scenario.goals.iter().take(MAX_MARKER_COUNT) {
        show_marker(cell, theme::GOAL_COLOURS[goal as usize]);
    }
    for placement in scenario.bots.fixed_bots().iter().take(MAX_MARKER_COUNT) {
        show_marker(placement.cell, theme::TEAM_COLOURS[placement.team]);
    }
}
