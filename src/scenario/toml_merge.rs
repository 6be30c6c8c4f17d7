//! Merges new values into an existing TOML file, preserving its comments and layout.

use std::collections::{HashMap, VecDeque};

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};
use toml_parser::{Source, lexer::TokenKind};

/// Returns `old_text` with the values of `new_text`. The comments of removed keys move to the end.
pub(super) fn merge_documents(old_text: &str, new_text: String) -> String {
    let mut merged_text = match (old_text.parse::<DocumentMut>(), new_text.parse::<DocumentMut>()) {
        (Ok(mut document), Ok(new_document)) => {
            merge_table(document.as_table_mut(), new_document.as_table());
            document.to_string()
        }
        _ => new_text,
    };
    append_lost_comments(&mut merged_text, old_text);
    merged_text
}

/// Appends each comment of `old_text` that `merged_text` lacks, counting duplicates separately.
fn append_lost_comments(merged_text: &mut String, old_text: &str) {
    let mut retained_counts = HashMap::<String, usize>::new();
    for comment in iter_comments(merged_text) {
        *retained_counts.entry(comment.to_owned()).or_default() += 1;
    }
    for comment in iter_comments(old_text) {
        match retained_counts.get_mut(comment) {
            Some(retained_count @ 1..) => *retained_count -= 1,
            _ => {
                merged_text.push_str(comment);
                merged_text.push('\n');
            }
        }
    }
}

fn iter_comments(text: &str) -> impl Iterator<Item = &str> {
    let comment_tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    comment_tokens.map(|token| text[token.span().start()..token.span().end()].trim_end())
}

/// Gives `table` exactly the keys and values of `new_table`, recursively.
fn merge_table(table: &mut dyn TableLike, new_table: &dyn TableLike) {
    let removed_keys: Vec<_> =
        table.iter().map(|(key, _)| key.to_owned()).filter(|key| !new_table.contains_key(key)).collect();
    for key in removed_keys {
        table.remove(&key);
    }

    for (key, new_item) in new_table.iter() {
        match (table.get_mut(key), new_item) {
            (Some(Item::ArrayOfTables(bots)), Item::ArrayOfTables(new_bots)) => {
                merge_bot_tables(bots, new_bots)
            }
            (Some(item), Item::Table(new_child)) if item.is_table_like() => {
                if let Some(child) = item.as_table_like_mut() {
                    merge_table(child, new_child);
                }
            }
            (Some(Item::Value(value)), Item::Value(new_value)) => merge_value(value, new_value),
            (_, Item::Table(new_child)) => {
                table.insert(key, Item::Table(clone_without_position(new_child)));
            }
            (_, Item::ArrayOfTables(new_bots)) => {
                table.remove(key);
                table.insert(key, Item::ArrayOfTables(new_bots.iter().map(clone_without_position).collect()));
            }
            _ => {
                table.insert(key, new_item.clone());
            }
        }
    }
}

/// Replaces `value` unless it differs from `new_value` only in formatting. Keeps the surrounding
/// whitespace and comments.
fn merge_value(value: &mut Value, new_value: &Value) {
    if to_plain_value(value) != to_plain_value(new_value) {
        let decor = value.decor().clone();
        *value = new_value.clone();
        *value.decor_mut() = decor;
    }
}

/// Converts `value` to a representation without formatting.
fn to_plain_value(value: &Value) -> Option<toml::Value> {
    value.clone().decorated("", "").to_string().parse().ok()
}

/// Identifies a `[[bots]]` table across saves.
#[derive(PartialEq, Eq, Hash)]
struct BotKey {
    team: Option<String>,
    x: Option<i64>,
    y: Option<i64>,
}

impl BotKey {
    fn from_table(table: &Table) -> Self {
        Self {
            team: table.get("team").and_then(Item::as_str).map(str::to_lowercase),
            x: table.get("x").and_then(Item::as_integer),
            y: table.get("y").and_then(Item::as_integer),
        }
    }
}

/// Merges each of `new_bots` into the table of `bots` that has the same team and cell. Removes the
/// unmatched tables of `bots`, and appends the unmatched tables of `new_bots` in their order.
fn merge_bot_tables(bots: &mut ArrayOfTables, new_bots: &ArrayOfTables) {
    let mut unmatched_bots = HashMap::<BotKey, VecDeque<(usize, &Table)>>::new();
    for (index, new_bot) in new_bots.iter().enumerate() {
        unmatched_bots.entry(BotKey::from_table(new_bot)).or_default().push_back((index, new_bot));
    }

    for mut bot in std::mem::take(bots) {
        if let Some(candidates) = unmatched_bots.get_mut(&BotKey::from_table(&bot))
            && let Some((_, new_bot)) = candidates.pop_front()
        {
            merge_table(&mut bot, new_bot);
            bots.push(bot);
        }
    }

    let mut added_bots: Vec<_> = unmatched_bots.into_values().flatten().collect();
    added_bots.sort_by_key(|&(index, _)| index);
    for (_, new_bot) in added_bots {
        bots.push(clone_without_position(new_bot));
    }
}

/// Clones `table` without its position in its document, so that the clone is written directly after
/// the preceding table of the merged document.
fn clone_without_position(table: &Table) -> Table {
    let mut table = table.clone();
    table.set_position(None);
    table
}
