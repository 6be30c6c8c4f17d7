//! Suggests the function or property that a script's author probably meant.

use std::collections::BTreeSet;

use crate::scripting::api::engine::ENGINE;

/// The prefix of the function that implements a property.
const GETTER_PREFIX: &str = "get$";

/// Names from other languages, and what to write in their place.
const FOREIGN_NAMES: &[(&[&str], &str)] = &[
    (&["append", "add", "push_back"], "`push`"),
    (&["extend", "concat"], "`append`"),
    (&["length", "size", "count"], "`len()`"),
    (&["includes", "has", "contains_key", "containsKey"], "`contains`"),
    (&["index", "indexOf"], "`index_of`"),
    (&["popleft", "pop_front"], "`shift`"),
    (&["sorted"], "`order`"),
    (&["any"], "`some`"),
    (&["str", "toString"], "`to_string`"),
    (&["int"], "`to_int`"),
    (&["float"], "`to_float`"),
    (&["ceil"], "`ceiling`"),
    (&["println", "printf", "puts"], "`print`"),
    (&["randint", "rand"], "`me.random(n)`"),
    (&["choice"], "`me.pick(list)`"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    Function,
    Property,
}

/// Returns a hint for a use of `name` as a `kind` that failed to resolve, or `None` if there is none.
pub(super) fn suggest_name(name: &str, kind: NameKind) -> Option<String> {
    if let Some((_, replacement)) = FOREIGN_NAMES.iter().find(|(names, _)| names.contains(&name)) {
        return Some(format!("Did you mean {replacement}?"));
    }

    let all_names =
        BTreeSet::from_iter(ENGINE.collect_fn_metadata(None, |info| Some(info.metadata.name.clone()), true));
    let is_function = all_names.contains(name);
    let is_property = all_names.contains(format!("{GETTER_PREFIX}{name}").as_str());
    match kind {
        NameKind::Function if is_function => None,
        NameKind::Property if is_property => None,
        NameKind::Function if is_property => Some(format!("`{name}` is a property: write it without `()`")),
        NameKind::Property if is_function => Some(format!("`{name}` is a function: write `{name}(…)`")),
        _ => {
            let candidates = all_names.iter().map(|candidate| candidate.trim_start_matches(GETTER_PREFIX));
            find_similar_name(name, candidates).map(|similar_name| format!("Did you mean `{similar_name}`?"))
        }
    }
}

/// Returns the first of `candidates` with the smallest edit distance to `name`, ignoring case, if that
/// distance is at most a third of the length of `name`.
fn find_similar_name<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = format!("{name:.40}").to_lowercase();
    let (distance, candidate) =
        candidates.map(|candidate| (compute_edit_distance(&name, candidate), candidate)).min()?;
    (distance <= name.len() / 3).then_some(candidate)
}

/// The Levenshtein distance between the bytes of `first` and `second`.
fn compute_edit_distance(first: &str, second: &str) -> usize {
    let mut previous_row: Vec<usize> = (0..=second.len()).collect();
    for (row_index, first_byte) in first.bytes().enumerate() {
        let mut row = vec![row_index + 1];
        for (column_index, second_byte) in second.bytes().enumerate() {
            let substitution_cost = previous_row[column_index] + usize::from(first_byte != second_byte);
            let gap_cost = previous_row[column_index + 1].min(row[column_index]) + 1;
            row.push(substitution_cost.min(gap_cost));
        }
        previous_row = row;
    }
    previous_row[second.len()]
}
