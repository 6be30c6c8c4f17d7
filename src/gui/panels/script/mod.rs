//! The script editor, which is a panel to the right of the map.

mod api_reference;
mod editor;
mod find_bar;
mod highlight;
mod indentation;
mod key_commands;
mod script_list;
mod text_area;
mod undo_history;

pub(super) use editor::{ScriptEditorState, show_script_editor};
