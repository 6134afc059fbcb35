//! Files to bytes, and bytes in any common encoding to text with `\n` line ends.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::{Error, Result, limits};

/// A text file of at most `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<String> {
    decode(&read_bytes(path, limit)?).map_err(|error| error.in_file(path))
}

/// A file of at most `limit` bytes. It may be a pipe, and need not end.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| {
        Error::new(match error.kind() {
            _ if path.is_dir() => "this is a folder; name a file inside it".into(),
            ErrorKind::NotFound => "no such file; check the name and the folder".into(),
            _ => format!("cannot be read: {error}"),
        })
        .in_file(path)
    };
    let mut bytes = Vec::new();
    let mut file = File::open(path).map_err(unreadable)?.take((limit as u64).saturating_add(1));
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > limit {
        return Err(limits::too_large(limit).in_file(path));
    }
    Ok(bytes)
}

/// Parses a file's bytes with `parse`, and names the file in any error.
pub(super) fn load<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    parse(&read_bytes(path, limits::FILE_BYTES)?).map_err(|error| error.in_file(path))
}

pub fn decode(bytes: &[u8]) -> Result<String> {
    if let Some(kind) = binary_kind(bytes) {
        return Err(Error::new(format!("this is not text but {kind}")));
    }
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] => utf32(bytes, u32::from_le_bytes)?,
        [0, 0, 0xfe, 0xff, ..] => utf32(bytes, u32::from_be_bytes)?,
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ if zeros_fall_at(bytes, 1) => utf16(bytes, u16::from_le_bytes)?,
        _ if zeros_fall_at(bytes, 0) => utf16(bytes, u16::from_be_bytes)?,
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) if bytes.starts_with("\u{feff}".as_bytes()) => return Err(damaged("UTF-8")),
            Err(_) => bytes.iter().copied().map(windows_1252).collect(),
        },
    };
    let text = unix_line_ends(text.trim_start_matches('\u{feff}').trim_end_matches('\x1a'));
    if let Some(at) = text.find('\0') {
        let line = text[..at].matches('\n').count() + 1;
        return Err(Error::new(format!(
            "this is binary data, not text (line {line} holds a zero byte); save it as UTF-8 text"
        )));
    }
    Ok(text)
}

pub(super) fn unix_line_ends(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// What a well-known binary format is, and what to give in its place.
pub(super) fn binary_kind(bytes: &[u8]) -> Option<&'static str> {
    const WORKBOOK: &str = "a workbook (.xlsx, .xls or .ods); open it and save as CSV";
    const PICKLE: &str = "a Python pickle (.pt or .pkl); save the numbers with numpy.save or savez";
    let names = |name: &[u8]| bytes.windows(name.len()).take(4096).any(|window| window == name);
    Some(match bytes {
        _ if is_zip(bytes) && names(b".npy") => "an .npz archive; save one array with numpy.save",
        _ if is_zip(bytes) && names(b".pkl") => PICKLE,
        _ if is_zip(bytes) => {
            "a workbook (.xlsx or .ods) or a zip archive; open it and save as CSV"
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => WORKBOOK,
        [0x80, 2..=5, ..] => PICKLE,
        [0x1f, 0x8b, ..] => "a gzip archive; unpack it first",
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => "a single NumPy array; give it with --set",
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => "a picture; give a text file",
        [b'%', b'P', b'D', b'F', b'-', ..] => "a PDF; copy its text into a text file",
        _ if bytes.starts_with(b"MATLAB 5.0 MAT") || bytes.starts_with(b"MATLAB 7.3 MAT") => {
            "a MATLAB .mat file; save the matrix with writematrix"
        }
        _ => return None,
    })
}

/// UTF-16 without a byte-order mark gives itself away: ASCII leaves every other byte zero.
fn zeros_fall_at(bytes: &[u8], parity: usize) -> bool {
    let pairs = bytes.chunks_exact(2).take(2048);
    let ascii = pairs.clone().filter(|pair| pair[parity] == 0 && pair[1 - parity] != 0).count();
    ascii * 2 > pairs.len()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (units, rest) = bytes.as_chunks();
    let text = char::decode_utf16(units.iter().copied().map(unit)).map(|c| c.ok());
    let whole = matches!(rest, [] | [0x1a]);
    text.collect::<Option<_>>().filter(|_| whole).ok_or_else(|| damaged("UTF-16"))
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<String> {
    let (units, rest) = bytes.as_chunks();
    let text = units.iter().copied().map(unit).map(char::from_u32);
    text.collect::<Option<_>>().filter(|_| rest.is_empty()).ok_or_else(|| damaged("UTF-32"))
}

fn damaged(encoding: &str) -> Error {
    Error::new(format!("this is damaged {encoding} text, or binary data; save it again as UTF-8"))
}

fn windows_1252(byte: u8) -> char {
    /// Bytes 0x80 to 0x9F, the only ones that differ from their Unicode code points.
    const HIGH: [char; 32] = [
        '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž',
        '\u{8f}', '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}',
        'ž', 'Ÿ',
    ];
    match byte {
        0x80..=0x9f => HIGH[usize::from(byte - 0x80)],
        _ => char::from(byte),
    }
}

/// Undoes what copying from a terminal or a chat adds: colour codes and Markdown fences.
/// Lines keep their numbers.
pub(super) fn undecorated(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\x1b[", piece]),
        }
    }
    if !plain.contains("```") {
        return plain;
    }
    let is_fence = |line: &str| {
        line.trim().strip_prefix("```").is_some_and(|tag| tag.chars().all(char::is_alphabetic))
    };
    plain.split_inclusive('\n').map(|line| if is_fence(line) { "\n" } else { line }).collect()
}
