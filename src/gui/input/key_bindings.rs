//! The keyboard shortcuts. The input handler and the help dialog read the same table, [`KEY_BINDINGS`].

use bevy::prelude::{Local, Result};
use bevy_egui::{
    EguiContexts,
    egui::{Event, Key, Modifiers},
};

use crate::{
    gui::{
        params::{UiReadParams, UiWriteParams},
        state::{CameraMode, FileDialogRequest, Overlay, PaintShape, Tab, Tool},
    },
    map::{Direction, Goal, Team},
    sim::Intent,
    workbench::{Action, Link, PlaybackSpeed},
};

/// A group of related shortcuts, which is one row in the help dialog.
pub(crate) struct KeyBinding {
    /// The keys, as the help dialog names them.
    pub(crate) label: &'static str,
    pub(crate) description: &'static str,
    /// Whether Ctrl, or Cmd on macOS, must be down.
    needs_command_key: bool,
    shortcuts: &'static [(Key, Command)],
}

impl KeyBinding {
    const fn new(
        label: &'static str,
        description: &'static str,
        shortcuts: &'static [(Key, Command)],
    ) -> Self {
        Self { label, description, needs_command_key: false, shortcuts }
    }

    const fn with_command_key(self) -> Self {
        Self { needs_command_key: true, ..self }
    }

    fn find_command(&self, key: Key) -> Option<Command> {
        self.shortcuts.iter().find(|&&(bound_key, _)| bound_key == key).map(|&(_, command)| command)
    }
}

/// The effect of a shortcut.
#[derive(Clone, Copy)]
enum Command {
    TogglePause,
    StepForward,
    StepBack,
    /// Selects the speed at this index in `PlaybackSpeed::ALL`.
    SetSpeed(usize),
    Restart {
        seed_offset: u64,
    },
    SteerPlayer(Intent),
    FitCamera,
    ToggleCameraFollow,
    ToggleDangerOverlay,
    ToggleGrid,
    ToggleTrails,
    ToggleHelp,
    /// Activates the tool, and opens the Edit tab.
    ActivateEditTool(Tool),
    ActivateSelectTool,
    SetPaintShape(PaintShape),
    Cancel,
    Undo,
    Redo,
    NewMap,
    Open,
    Save,
    SaveAs,
}

const DIGIT_KEYS: [Key; 6] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];

/// The keys whose shortcuts repeat while the key is held.
const REPEATING_KEYS: [Key; 4] = [Key::Period, Key::Comma, Key::Z, Key::Y];

pub(crate) const KEY_BINDINGS: &[KeyBinding] = &[
    KeyBinding::new("Space", "play or pause", &[(Key::Space, Command::TogglePause)]),
    KeyBinding::new(". (period)", "step forward", &[(Key::Period, Command::StepForward)]),
    KeyBinding::new(", (comma)", "step back", &[(Key::Comma, Command::StepBack)]),
    KeyBinding::new(
        "1 to 6",
        "speed",
        &[
            (Key::Num1, Command::SetSpeed(0)),
            (Key::Num2, Command::SetSpeed(1)),
            (Key::Num3, Command::SetSpeed(2)),
            (Key::Num4, Command::SetSpeed(3)),
            (Key::Num5, Command::SetSpeed(4)),
            (Key::Num6, Command::SetSpeed(5)),
        ],
    ),
    KeyBinding::new(
        "R, N",
        "restart: same seed, next seed",
        &[(Key::R, Command::Restart { seed_offset: 0 }), (Key::N, Command::Restart { seed_offset: 1 })],
    ),
    KeyBinding::new(
        "Arrows",
        "steer the player strategy",
        &[
            (Key::ArrowLeft, Command::SteerPlayer(Some(Direction::Left))),
            (Key::ArrowRight, Command::SteerPlayer(Some(Direction::Right))),
            (Key::ArrowUp, Command::SteerPlayer(Some(Direction::Up))),
            (Key::ArrowDown, Command::SteerPlayer(Some(Direction::Down))),
        ],
    ),
    KeyBinding::new("Z", "make the player stand still", &[(Key::Z, Command::SteerPlayer(None))]),
    KeyBinding::new("F", "fit the map", &[(Key::F, Command::FitCamera)]),
    KeyBinding::new("C", "follow the selected bot", &[(Key::C, Command::ToggleCameraFollow)]),
    KeyBinding::new("H", "danger map", &[(Key::H, Command::ToggleDangerOverlay)]),
    KeyBinding::new("G", "grid", &[(Key::G, Command::ToggleGrid)]),
    KeyBinding::new("T", "trails", &[(Key::T, Command::ToggleTrails)]),
    KeyBinding::new(
        "W, X",
        "draw walls, remove bots or goals",
        &[(Key::W, Command::ActivateEditTool(Tool::Wall)), (Key::X, Command::ActivateEditTool(Tool::Remove))],
    ),
    KeyBinding::new(
        "A, D",
        "place attackers, defenders",
        &[
            (Key::A, Command::ActivateEditTool(Tool::Bot(Team::Attacker))),
            (Key::D, Command::ActivateEditTool(Tool::Bot(Team::Defender))),
        ],
    ),
    KeyBinding::new(
        "E, M, U",
        "exits, loot, a bot's route",
        &[
            (Key::E, Command::ActivateEditTool(Tool::Goal(Goal::Exit))),
            (Key::M, Command::ActivateEditTool(Tool::Goal(Goal::Loot))),
            (Key::U, Command::ActivateEditTool(Tool::Route)),
        ],
    ),
    KeyBinding::new("S", "select, drag and pan", &[(Key::S, Command::ActivateSelectTool)]),
    KeyBinding::new(
        "B, L, O, P",
        "brush, line, outline, patch",
        &[
            (Key::B, Command::SetPaintShape(PaintShape::Brush)),
            (Key::L, Command::SetPaintShape(PaintShape::Line)),
            (Key::O, Command::SetPaintShape(PaintShape::Outline)),
            (Key::P, Command::SetPaintShape(PaintShape::FilledRectangle)),
        ],
    ),
    KeyBinding::new("Esc", "put the tool down, or deselect", &[(Key::Escape, Command::Cancel)]),
    KeyBinding::new("Ctrl+Z, Ctrl+Y", "undo, redo", &[(Key::Z, Command::Undo), (Key::Y, Command::Redo)])
        .with_command_key(),
    KeyBinding::new("Ctrl+N", "new map", &[(Key::N, Command::NewMap)]).with_command_key(),
    KeyBinding::new("Ctrl+O", "open", &[(Key::O, Command::Open)]).with_command_key(),
    KeyBinding::new("Ctrl+S", "save; with Shift, save as", &[(Key::S, Command::Save)]).with_command_key(),
    KeyBinding::new(
        "F1 or ?",
        "this help",
        &[(Key::F1, Command::ToggleHelp), (Key::Questionmark, Command::ToggleHelp)],
    ),
];

/// Executes this frame's shortcuts and opens pasted links, unless a text field or a popup has the keyboard.
pub(crate) fn handle_shortcuts(
    mut contexts: EguiContexts,
    ui_read: UiReadParams,
    mut ui_write: UiWriteParams,
    mut was_keyboard_captured: Local<bool>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let is_keyboard_captured = context.text_edit_focused() || context.any_popup_open();
    // The key that closes a popup or leaves a text field must not also act as a shortcut.
    let ignores_input = is_keyboard_captured || *was_keyboard_captured;
    *was_keyboard_captured = is_keyboard_captured;
    if ignores_input {
        return Ok(());
    }

    // egui gives a frame's events only to its first pass, so no shortcut is executed twice.
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::Paste(text) if Link::is_link_text(&text) => ui_write.send_action(Action::OpenLink(text)),
            Event::Key { key, physical_key, pressed: true, repeat, modifiers, .. } => {
                if repeat && !REPEATING_KEYS.contains(&key) {
                    continue;
                }
                if let Some(command) = find_command(resolve_key(key, physical_key), modifiers) {
                    execute_command(command, &ui_read, &mut ui_write);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Some keyboard layouts need Shift for digits. Returns `physical_key` if it is a digit key and `logical_key`
/// has no binding, and otherwise returns `logical_key`.
fn resolve_key(logical_key: Key, physical_key: Option<Key>) -> Key {
    let is_bound = KEY_BINDINGS.iter().any(|binding| binding.find_command(logical_key).is_some());
    match physical_key {
        Some(physical_key) if !is_bound && DIGIT_KEYS.contains(&physical_key) => physical_key,
        _ => logical_key,
    }
}

fn find_command(key: Key, modifiers: Modifiers) -> Option<Command> {
    let has_command_and_shift = modifiers.command && modifiers.shift;
    match key {
        Key::Z if has_command_and_shift => Some(Command::Redo),
        Key::S if has_command_and_shift => Some(Command::SaveAs),
        _ if modifiers.alt => None,
        _ => KEY_BINDINGS
            .iter()
            .filter(|binding| binding.needs_command_key == modifiers.command)
            .find_map(|binding| binding.find_command(key)),
    }
}

fn execute_command(command: Command, ui_read: &UiReadParams, ui_write: &mut UiWriteParams) {
    match command {
        Command::TogglePause => ui_write.send_action(Action::SetPaused(ui_read.is_playing())),
        Command::StepForward => ui_write.send_action(Action::Step(1)),
        Command::StepBack => ui_write.send_action(Action::StepBack),
        Command::SetSpeed(index) => ui_write.send_action(Action::SetSpeed(PlaybackSpeed::ALL[index])),
        Command::Restart { seed_offset } => ui_write.restart_match(seed_offset),
        Command::SteerPlayer(intent) => ui_write.send_action(Action::Steer(intent)),
        Command::FitCamera => ui_write.next_camera_mode.set(CameraMode::Fit),
        Command::ToggleCameraFollow => ui_write.toggle_camera_follow(),
        Command::ToggleDangerOverlay => ui_write.view_options.toggle_overlay(Overlay::Danger),
        Command::ToggleGrid => ui_write.view_options.is_grid_visible.toggle(),
        Command::ToggleTrails => ui_write.view_options.are_trails_visible.toggle(),
        Command::ToggleHelp => ui_write.view_options.is_help_open.toggle(),
        Command::ActivateEditTool(tool) => {
            ui_write.next_tab.set(Tab::Edit);
            *ui_write.tool = tool;
        }
        Command::ActivateSelectTool => *ui_write.tool = Tool::Select,
        Command::SetPaintShape(shape) => *ui_write.paint_shape = shape,
        Command::Cancel => cancel_tool_or_selection(ui_write),
        Command::Undo => ui_write.send_action(Action::Undo),
        Command::Redo => ui_write.send_action(Action::Redo),
        Command::NewMap => ui_write.open_empty_map(),
        Command::Open => ui_write.open_file_dialog(FileDialogRequest::Open),
        Command::Save => ui_write.send_action(Action::Save),
        Command::SaveAs => ui_write.open_file_dialog(FileDialogRequest::SaveAs),
    }
}

/// Closes the help dialog and returns to the select tool. If neither is needed, clears the selection.
fn cancel_tool_or_selection(ui_write: &mut UiWriteParams) {
    if *ui_write.tool == Tool::Select && !ui_write.view_options.is_help_open {
        ui_write.selection.0 = None;
    }
    *ui_write.tool = Tool::Select;
    ui_write.view_options.is_help_open = false;
}
