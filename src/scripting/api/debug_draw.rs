//! Bindings for the inspector's text and drawings, and for the bot's colour and label.
//!
//! Arguments are validated and charged for even when the bot is not being inspected, so that inspection
//! does not change whether a script fails.

use rhai::{Dynamic, Engine, FLOAT};
use strum::VariantArray;

use crate::{
    scripting::{
        sandbox::{
            budget::{charge_bytes, charge_search},
            script_context::ScriptResult,
        },
        values::{
            convert::{dynamic_to_point, dynamic_to_points, parse_direction},
            format::format_value,
            grid::ScriptGrid,
            me::Me,
        },
    },
    sim::{Colour, Figure},
};

/// Draws at a position, or at each position of an array.
type DrawFn = fn(&Me, &Dynamic, Option<Colour>) -> ScriptResult<()>;

pub(super) fn register_functions(engine: &mut Engine) {
    let draw_functions: [(&str, DrawFn); 3] =
        [("mark", draw_markers), ("paint", paint_cells), ("line", draw_polyline)];
    for (name, draw) in draw_functions {
        engine.register_fn(name, move |me: &mut Me, positions: Dynamic| draw(me, &positions, None));
        engine.register_fn(name, move |me: &mut Me, positions: Dynamic, colour_name: &str| {
            draw(me, &positions, Some(parse_colour(colour_name)?))
        });
    }
    engine
        .register_fn("line", |me: &mut Me, start: Dynamic, end: Dynamic| draw_segment(me, &start, &end, None))
        .register_fn("line", |me: &mut Me, start: Dynamic, end: Dynamic, colour_name: &str| {
            draw_segment(me, &start, &end, Some(parse_colour(colour_name)?))
        })
        .register_fn("show", |me: &mut Me, grid: ScriptGrid| show_grid(me, grid, "the script's grid"))
        .register_fn("show", show_grid)
        .register_fn("note", set_reason)
        .register_fn("score", set_score)
        .register_fn("label", set_label)
        .register_fn("colour", set_colour)
        .register_fn("color", set_colour);
}

fn parse_colour(name: &str) -> ScriptResult<Colour> {
    name.parse().map_err(|_| {
        let valid_names: Vec<_> = Colour::VARIANTS.iter().map(Colour::to_string).collect();
        format!(r#""{name:.60}" is not a colour: {}"#, valid_names.join(", ")).into()
    })
}

fn draw_figures(
    me: &Me,
    figures: impl ExactSizeIterator<Item = Figure>,
    colour: Option<Colour>,
) -> ScriptResult<()> {
    charge_search(figures.len())?;
    me.lock().draw_figures(figures, colour);
    Ok(())
}

/// Without a `colour`, the last of `positions` also becomes the bot's target.
fn draw_markers(me: &Me, positions: &Dynamic, colour: Option<Colour>) -> ScriptResult<()> {
    let positions = dynamic_to_points(positions)?;
    if colour.is_none()
        && let Some(&target) = positions.last()
    {
        me.lock().update_explanation(|explanation| explanation.target = Some(target));
    }
    draw_figures(me, positions.into_iter().map(Figure::Mark), colour)
}

fn paint_cells(me: &Me, positions: &Dynamic, colour: Option<Colour>) -> ScriptResult<()> {
    let positions = dynamic_to_points(positions)?;
    draw_figures(me, positions.iter().map(|position| Figure::Cell(position.cell())), colour)
}

fn draw_polyline(me: &Me, vertices: &Dynamic, colour: Option<Colour>) -> ScriptResult<()> {
    let vertices = dynamic_to_points(vertices)?;
    draw_figures(me, vertices.array_windows().map(|&[start, end]| Figure::Line(start, end)), colour)
}

fn draw_segment(me: &Me, start: &Dynamic, end: &Dynamic, colour: Option<Colour>) -> ScriptResult<()> {
    let segment = Figure::Line(dynamic_to_point(start)?, dynamic_to_point(end)?);
    draw_figures(me, std::iter::once(segment), colour)
}

fn show_grid(me: &mut Me, grid: ScriptGrid, name: &str) -> ScriptResult<()> {
    charge_bytes(grid.byte_count())?;
    me.lock().show_field(name, |cell| grid.get_number(cell));
    Ok(())
}

fn set_reason(me: &mut Me, reason: Dynamic) {
    me.lock().update_explanation(|explanation| explanation.reason = format_value(&reason));
}

/// A `score` that is not a number clears the direction's score.
fn set_score(me: &mut Me, direction_name: &str, score: Dynamic) -> ScriptResult<()> {
    let direction = parse_direction(direction_name)?;
    let score = score.as_float().or(score.as_int().map(|integer| integer as FLOAT)).ok();
    me.lock().update_explanation(|explanation| explanation.scores[direction as usize] = score);
    Ok(())
}

fn set_label(me: &mut Me, label: Dynamic) {
    me.lock().set_label(&format_value(&label));
}

fn set_colour(me: &mut Me, colour_name: &str) -> ScriptResult<()> {
    me.lock().badge.colour = Some(parse_colour(colour_name)?);
    Ok(())
}
