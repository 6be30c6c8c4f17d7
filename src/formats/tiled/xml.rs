//! A minimal XML document tree, with line numbers for error messages.

use std::{fmt::Display, str::FromStr};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use crate::formats::import::ReadError;

/// The maximum nesting depth of elements, which bounds the recursion over layer groups.
const MAX_DEPTH: usize = 64;

/// An XML element. The tag name and the attribute names are in lower case.
#[derive(Default)]
pub(super) struct Element {
    pub(super) name: String,
    /// The 1-based line on which the start tag ends.
    pub(super) line_number: usize,
    attributes: Vec<(String, String)>,
    pub(super) text: String,
    pub(super) children: Vec<Element>,
}

/// Converts increasing byte offsets to line numbers, scanning each byte once.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line_number: usize,
}

impl LineCounter<'_> {
    /// Advances to `offset`, and returns the line number there.
    fn advance_to(&mut self, offset: usize) -> usize {
        let offset = offset.clamp(self.offset, self.text.len());
        let scanned_bytes = &self.text.as_bytes()[self.offset..offset];
        self.line_number += scanned_bytes.iter().filter(|&&byte| byte == b'\n').count();
        self.offset = offset;
        self.line_number
    }
}

/// Parses `text`, and returns the root element, whose name must be `expected_root`.
pub(super) fn parse_document(text: &str, expected_root: &str) -> Result<Element, ReadError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut line_counter = LineCounter { text, offset: 0, line_number: 1 };
    let mut open_elements: Vec<Element> = Vec::new();
    loop {
        let event = reader.read_event();
        let line_number = line_counter.advance_to(reader.buffer_position() as usize);
        match event.map_err(|error| create_syntax_error(line_number, error))? {
            Event::Start(tag) => {
                if open_elements.len() == MAX_DEPTH {
                    let message = format!("XML elements are nested deeper than the limit of {MAX_DEPTH}");
                    return Err(ReadError::new(line_number, message));
                }
                let name = tag.name().0.to_lowercase();
                if open_elements.is_empty() && name != expected_root {
                    return Err(create_root_error(line_number, &name, expected_root));
                }
                let attributes = parse_attributes(&tag, line_number)?;
                open_elements.push(Element { name, line_number, attributes, ..Element::default() });
            }
            Event::End(_) => {
                let element = open_elements.pop().unwrap_or_default();
                match open_elements.last_mut() {
                    Some(parent) => parent.append_child(element),
                    None => return Ok(element),
                }
            }
            Event::Text(text) => append_text(&mut open_elements, &text),
            Event::CData(text) => append_text(&mut open_elements, &text),
            Event::Eof => {
                let message = format!("unexpected end of file; expected </{expected_root}>");
                return Err(ReadError::new(line_number, message));
            }
            _ => {}
        }
    }
}

fn parse_attributes(tag: &BytesStart, line_number: usize) -> Result<Vec<(String, String)>, ReadError> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| create_syntax_error(line_number, error))?;
        let value = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(|error| create_syntax_error(line_number, error))?;
        attributes.push((attribute.key.0.to_lowercase(), value.into_owned()));
    }
    Ok(attributes)
}

/// Appends `text` to the innermost open element. Text outside the root element is ignored.
fn append_text(open_elements: &mut [Element], text: &str) {
    if let Some(element) = open_elements.last_mut() {
        element.text += text;
    }
}

fn create_syntax_error(line_number: usize, error: impl Display) -> ReadError {
    ReadError::new(line_number, format!("{:.200}", error.to_string()))
}

fn create_root_error(line_number: usize, root: &str, expected_root: &str) -> ReadError {
    let description = if root == "tileset" {
        "a Tiled tileset; open a map that uses the tileset".to_owned()
    } else {
        format!("XML with the root element <{root:.60}>; expected Tiled's <{expected_root}>")
    };
    ReadError::new_unsupported_format(line_number, &description)
}

impl Element {
    /// Tiled's oldest encoding has a `<tile>` element for each cell. These are appended to the parent's
    /// text as CSV, so that a large layer does not allocate a node for each cell.
    fn append_child(&mut self, child: Self) {
        let is_cell = self.name == "chunk" || (self.name == "data" && child.name == "tile");
        if is_cell {
            self.text += child.find_attribute("gid").unwrap_or("0");
            self.text.push(',');
        } else {
            self.children.push(child);
        }
    }

    pub(super) fn find_children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn find_attribute(&self, key: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    /// Returns the attribute `key`, or an empty string if the attribute is absent.
    pub(super) fn read_string(&self, key: &str) -> String {
        self.find_attribute(key).unwrap_or_default().to_owned()
    }

    /// Parses the attribute `key`, or returns 0 if the attribute is absent.
    pub(super) fn read_number<T: FromStr + Default>(&self, key: &str) -> Result<T, ReadError> {
        match self.find_attribute(key) {
            Some(text) => self.parse_number(key, text),
            None => Ok(T::default()),
        }
    }

    /// Parses `text`, which is all or part of the attribute `key`.
    pub(super) fn parse_number<T: FromStr>(&self, key: &str, text: &str) -> Result<T, ReadError> {
        text.trim().parse().map_err(|_| {
            let message = format!("invalid number `{text:.40}` in attribute `{key}` of <{}>", self.name);
            ReadError::new(self.line_number, message)
        })
    }
}
