//! The signature in the metadata of an exported PNG or GIF. The command line overwrites only an image that has it.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

pub(super) const SIGNATURE: &str = "Exported by chaselab";

/// The signature lies within this number of bytes from the start of the file. In a GIF, it follows the palette.
const HEADER_BYTE_COUNT: u64 = 1024;

/// Whether the file at `path` is an exported image.
pub(crate) fn has_image_signature(path: &Path) -> io::Result<bool> {
    let mut header = Vec::new();
    File::open(path)?.take(HEADER_BYTE_COUNT).read_to_end(&mut header)?;
    Ok(String::from_utf8_lossy(&header).contains(SIGNATURE))
}
