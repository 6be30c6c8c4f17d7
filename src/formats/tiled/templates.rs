//! Object templates: external files from which objects inherit their names, shapes and properties.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::json;

use super::{
    model::{TiledObject, format_property_value, iter_properties},
    tmx,
    xml::Element,
};
use crate::formats::{external_files::ExternalFileReader, import::ReadError};

/// The maximum number of bytes that the objects of a map may copy from templates.
const MAX_COPIED_BYTES: usize = 256 << 20;

/// The estimated memory of one property, excluding the text of its name and value.
const PROPERTY_OVERHEAD_BYTES: usize = 700;

#[derive(Deserialize)]
struct TemplateFile {
    object: TiledObject,
}

/// Reads each template once, and applies templates to objects within [`MAX_COPIED_BYTES`].
#[derive(Default)]
pub(super) struct TemplateCache {
    templates_by_path: HashMap<String, TiledObject>,
    copied_bytes: usize,
}

impl TemplateCache {
    /// Copies the fields that `object` does not set from its template, if it has a template.
    ///
    /// An unreadable template counts as empty, so only its file name can classify `object`.
    pub(super) fn apply_template(
        &mut self,
        object: &mut TiledObject,
        file_reader: &mut ExternalFileReader,
    ) -> Result<(), String> {
        if object.template_path.is_empty() {
            return Ok(());
        }
        let template = self
            .templates_by_path
            .entry(object.template_path.clone())
            .or_insert_with_key(|path| read_template(path, file_reader).unwrap_or_default());
        inherit_names(object, template);
        inherit_shape(object, template);
        inherit_properties(object, template);

        self.copied_bytes += estimate_copied_bytes(template);
        if self.copied_bytes > MAX_COPIED_BYTES {
            return Err(format!(
                "the data copied from templates exceeds the limit of {} MiB",
                MAX_COPIED_BYTES >> 20
            ));
        }
        Ok(())
    }
}

fn read_template(path: &str, file_reader: &mut ExternalFileReader) -> Option<TiledObject> {
    let text = file_reader.read_text(path).ok()?;
    let file = tmx::parse_json_or_xml(&text, "template", convert_template).ok()?;
    Some(file.object)
}

fn convert_template(root: &Element) -> Result<TemplateFile, ReadError> {
    Ok(TemplateFile { object: tmx::convert_child_objects(root)?.pop().unwrap_or_default() })
}

/// Inherited names are truncated to 100 characters, so they need not count towards [`MAX_COPIED_BYTES`].
fn inherit_names(object: &mut TiledObject, template: &TiledObject) {
    for (name, template_name) in [
        (&mut object.name, &template.name),
        (&mut object.type_name, &template.type_name),
        (&mut object.class, &template.class),
    ] {
        if name.is_empty() {
            *name = format!("{template_name:.100}");
        }
    }
}

fn inherit_shape(object: &mut TiledObject, template: &TiledObject) {
    if object.width == 0.0 && object.height == 0.0 {
        object.width = template.width;
        object.height = template.height;
    }
    // The template's GID refers to the template's tileset, not the map's. The sentinel only marks
    // `object` as a tile object.
    if !object.is_tile() && template.is_tile() {
        object.gid = u32::MAX;
    }
    if !object.is_ellipse && !object.has_vertices() {
        object.is_ellipse = template.is_ellipse;
        object.polygon = template.polygon.clone();
        object.polyline = template.polyline.clone();
    }
}

/// Appends the properties of `template` that `object` does not override.
fn inherit_properties(object: &mut TiledObject, template: &TiledObject) {
    let is_overridden =
        |name: &str| iter_properties(&object.properties).any(|(override_name, _)| override_name == name);
    let inherited_properties = iter_properties(&template.properties).filter(|(name, _)| !is_overridden(name));
    object.properties = iter_properties(&object.properties)
        .chain(inherited_properties)
        .map(|(name, value)| json!({ "name": name, "value": value }))
        .collect();
}

/// Estimates the memory that one object uses for the vertices and properties of `template`.
fn estimate_copied_bytes(template: &TiledObject) -> usize {
    let vertex_bytes = size_of_val(template.polygon.as_slice()) + size_of_val(template.polyline.as_slice());
    let property_bytes: usize = iter_properties(&template.properties)
        .map(|(name, value)| PROPERTY_OVERHEAD_BYTES + name.len() + format_property_value(value).len())
        .sum();
    vertex_bytes + property_bytes
}
