//! Decodes the tiles of a layer from CSV, or from base64 with optional compression.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::model::{Chunk, EncodedTiles, GID_MASK, TiledLayer};
use crate::platform::pluralize::format_count;

/// Returns the GID of each cell of `chunk` in row-major order, without flip flags. 0 is an empty cell.
pub(super) fn decode_chunk(chunk: &Chunk, layer: &TiledLayer) -> Result<Vec<u32>, String> {
    let EncodedTiles(text) = &chunk.data;
    let expected_count = chunk.tile_count();

    // One extra tile is enough to detect excess data, so a decompression bomb is never expanded.
    let max_count = expected_count + 1;
    let gids = if layer.encoding.eq_ignore_ascii_case("base64") {
        decode_base64(text, &layer.compression, max_count)?
    } else {
        decode_csv(text, max_count)?
    };

    if gids.len() > expected_count {
        Err(format!("expected {}, found more", format_count(expected_count, "tile", "tiles")))
    } else if gids.len() < expected_count {
        Err(format!("expected {}, found {}", format_count(expected_count, "tile", "tiles"), gids.len()))
    } else {
        Ok(gids)
    }
}

/// Decodes at most `max_count` little-endian 32-bit GIDs.
fn decode_base64(text: &str, compression: &str, max_count: usize) -> Result<Vec<u32>, String> {
    let base64_bytes: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let compressed_bytes =
        STANDARD.decode(base64_bytes).map_err(|error| format!("invalid base64: {error}"))?;
    let input = compressed_bytes.as_slice();

    let format_error = |error: io::Error| format!("cannot decompress the tile data: {error}");
    let decompressor: Box<dyn Read> = match compression.to_lowercase().as_str() {
        "" => Box::new(input),
        "zlib" => Box::new(ZlibDecoder::new(input)),
        "gzip" => Box::new(GzDecoder::new(input)),
        "zstd" => Box::new(StreamingDecoder::new(input).map_err(io::Error::other).map_err(format_error)?),
        unknown => return Err(format!("unknown compression `{unknown:.40}`; expected zlib, gzip or zstd")),
    };
    let mut bytes = Vec::new();
    let max_byte_count = max_count as u64 * size_of::<u32>() as u64;
    decompressor.take(max_byte_count).read_to_end(&mut bytes).map_err(format_error)?;

    let (words, _) = bytes.as_chunks();
    Ok(words.iter().map(|&word| u32::from_le_bytes(word) & GID_MASK).collect())
}

/// Decodes at most `max_count` comma-separated GIDs.
fn decode_csv(text: &str, max_count: usize) -> Result<Vec<u32>, String> {
    let mut gids = Vec::new();
    for field in text.trim_end().trim_end_matches(',').split(',').take(max_count) {
        // Signed, because some exporters write the GID of a flipped tile as a negative number.
        let Ok(gid) = field.trim_ascii().parse::<i64>() else {
            return Err(format!("expected an integer tile id, found `{:.40}`", field.trim()));
        };
        gids.push(gid as u32 & GID_MASK);
    }
    Ok(gids)
}
