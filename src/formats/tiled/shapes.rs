//! Converts the shape of a Tiled object to an outline, and rasterizes the outline to cells.

use std::f64::consts::TAU;

use bevy::math::DVec2;

use super::model::TiledObject;
use crate::{
    formats::{layered_level::MAX_TOTAL_CELL_COUNT, level_objects::floor_to_cell},
    map::{Cell, Size},
};

/// The number of vertices of the polygon that approximates an ellipse.
const ELLIPSE_VERTEX_COUNT: u32 = 24;

const UNIT_SQUARE: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];

/// The distance, in cells, by which the vertices of a thin shape move towards its centre, so that an
/// edge on a cell boundary covers the cells on its inner side.
const EDGE_INSET: f64 = 0.01;

/// Converts a layer's pixel coordinates to map coordinates, which are measured in cells.
#[derive(Clone, Copy)]
pub(super) struct LayerTransform {
    /// The position of the layer's origin relative to the map's top left corner, in pixels.
    pub(super) pixel_offset: DVec2,
    /// The size of a cell in pixels.
    pub(super) tile_size: DVec2,
}

/// The shape of an object in map coordinates.
pub(super) struct Outline {
    /// Never empty.
    pub(super) vertices: Vec<DVec2>,
    /// False for a polyline, which has no interior and no edge from the last vertex to the first.
    is_closed: bool,
}

impl Outline {
    pub(super) fn from_object(object: &TiledObject, transform: LayerTransform) -> Self {
        let origin = DVec2::new(object.x, object.y) + transform.pixel_offset;
        let rotation = DVec2::from_angle(object.rotation.to_radians());
        let mut vertices = compute_local_vertices(object, transform.tile_size);
        for vertex in &mut vertices {
            *vertex = (origin + rotation.rotate(*vertex)) / transform.tile_size;
        }
        Self { vertices, is_closed: !object.is_polyline() }
    }

    /// Returns the mean of the vertices of a closed shape, or the first vertex of a polyline.
    pub(super) fn compute_position(&self) -> DVec2 {
        if self.is_closed {
            self.vertices.iter().sum::<DVec2>() / self.vertices.len() as f64
        } else {
            self.vertices[0]
        }
    }

    fn iter_edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let edge_count = if self.is_closed { self.vertices.len() } else { self.vertices.len() - 1 };
        let vertices = self.vertices.iter().copied();
        vertices.clone().zip(vertices.cycle().skip(1)).take(edge_count)
    }

    /// Tests `point` against a closed outline with the even-odd rule, using a ray towards positive x.
    fn contains_point(&self, point: DVec2) -> bool {
        let mut is_inside = false;
        for (start, end) in self.iter_edges() {
            let spans_ray = (start.y > point.y) != (end.y > point.y);
            if spans_ray && point.x < start.x + (point.y - start.y) / (end.y - start.y) * (end.x - start.x) {
                is_inside = !is_inside;
            }
        }
        is_inside
    }
}

/// Returns the vertices of `object` in pixels relative to its position, before rotation.
fn compute_local_vertices(object: &TiledObject, tile_size: DVec2) -> Vec<DVec2> {
    let size = DVec2::new(object.width, object.height);
    if object.has_vertices() {
        object.polygon.iter().chain(&object.polyline).map(|vertex| DVec2::new(vertex.x, vertex.y)).collect()
    } else if object.is_ellipse {
        let compute_vertex = |index: u32| {
            let angle = TAU * f64::from(index) / f64::from(ELLIPSE_VERTEX_COUNT);
            size * (DVec2::from_angle(angle) + 1.0) / 2.0
        };
        (0..ELLIPSE_VERTEX_COUNT).map(compute_vertex).collect()
    } else if object.is_tile() {
        // A tile object's position is its bottom left corner. Other shapes use the top left.
        let size = if size == DVec2::ZERO { tile_size } else { size };
        UNIT_SQUARE.map(|corner| DVec2::new(0.0, -size.y) + corner * size).into()
    } else {
        UNIT_SQUARE.map(|corner| corner * size).into()
    }
}

/// Rasterizes the objects of one map, with a limit on the total work.
pub(super) struct Rasterizer {
    map_size: Size,
    /// One unit is a test of one cell against up to four edges.
    remaining_budget: usize,
}

impl Rasterizer {
    pub(super) fn new(map_size: Size) -> Self {
        Self { map_size, remaining_budget: MAX_TOTAL_CELL_COUNT }
    }

    /// Calls `fill_cell` for each map cell whose centre is inside `outline`.
    ///
    /// A shape that contains no cell centre fills the cells along its edges instead.
    pub(super) fn rasterize_outline(
        &mut self,
        outline: &Outline,
        mut fill_cell: impl FnMut(Cell),
    ) -> Result<(), String> {
        let map_extent = DVec2::new(self.map_size.width().into(), self.map_size.height().into());
        let mut min_corner = map_extent;
        let mut max_corner = DVec2::ZERO;
        for &vertex in &outline.vertices {
            min_corner = min_corner.min(vertex);
            max_corner = max_corner.max(vertex);
        }
        let first_cell = floor_to_cell(min_corner.max(DVec2::ZERO));
        let last_cell = floor_to_cell(max_corner.min(map_extent - 0.5));
        self.consume_budget(first_cell, last_cell, outline.vertices.len())?;

        let mut has_interior_cell = false;
        if outline.is_closed {
            for cell in first_cell.rectangle(last_cell) {
                let cell_centre = DVec2::new(cell.x.into(), cell.y.into()) + 0.5;
                if self.map_size.contains(cell) && outline.contains_point(cell_centre) {
                    fill_cell(cell);
                    has_interior_cell = true;
                }
            }
        }
        let is_point = min_corner == max_corner;
        if has_interior_cell || is_point {
            return Ok(());
        }

        let centre = (min_corner + max_corner) / 2.0;
        let to_inset_cell = |vertex: DVec2| {
            floor_to_cell(vertex.move_towards(centre, EDGE_INSET).clamp(DVec2::NEG_ONE, map_extent))
        };
        for (start, end) in outline.iter_edges() {
            for cell in to_inset_cell(start).line(to_inset_cell(end)) {
                if self.map_size.contains(cell) {
                    fill_cell(cell);
                }
            }
        }
        Ok(())
    }

    /// Subtracts the cost of a shape with `vertex_count` vertices whose bounding box spans the two cells.
    fn consume_budget(
        &mut self,
        first_cell: Cell,
        last_cell: Cell,
        vertex_count: usize,
    ) -> Result<(), String> {
        let column_count = first_cell.x.abs_diff(last_cell.x) as usize + 1;
        let row_count = first_cell.y.abs_diff(last_cell.y) as usize + 1;
        let cost = (column_count * row_count + column_count + row_count) * vertex_count.div_ceil(4);
        if cost > self.remaining_budget {
            return Err(format!(
                "the total area of the objects exceeds the limit of {MAX_TOTAL_CELL_COUNT} cells"
            ));
        }
        self.remaining_budget -= cost;
        Ok(())
    }
}
