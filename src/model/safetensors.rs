//! The safetensors container: a header's length, the header in JSON, then the tensors' bytes.
//!
//! Tensors are read one at a time, so a large model is never in memory twice.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::{CheckpointError, half};

const MOST_HEADER_BYTES: u64 = 1_000_000;

/// The one key of the header that is not a tensor.
const METADATA: &str = "__metadata__";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Half,
}

#[derive(Deserialize, Serialize)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

pub(super) struct TensorFile<R> {
    source: R,
    entries: BTreeMap<String, Entry>,
    data_start: u64,
    data_length: u64,
}

impl<R: Read + Seek> TensorFile<R> {
    pub fn open(mut source: R) -> Result<Self, CheckpointError> {
        let length = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let mut opening = Vec::new();
        source.by_ref().take(9).read_to_end(&mut opening)?;
        let header_length = match opening.split_first_chunk() {
            Some((header_length, b"{")) => u64::from_le_bytes(*header_length),
            _ => return Err(CheckpointError::Foreign(what_it_is(&opening).into())),
        };
        if header_length > MOST_HEADER_BYTES {
            let cause = format!(
                "its header claims {header_length} bytes, and the limit is {MOST_HEADER_BYTES}"
            );
            return Err(CheckpointError::Foreign(cause));
        }
        let data_start = 8 + header_length;
        let data_length = length.checked_sub(data_start).ok_or_else(|| CheckpointError::Cut {
            part: "the header".into(),
            end: data_start,
            length,
        })?;
        let mut header = vec![0; header_length as usize];
        source.seek(SeekFrom::Start(8))?;
        source.read_exact(&mut header)?;
        Ok(Self { source, entries: parse(&header)?, data_start, data_length })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn shape(&self, name: &str) -> Result<&[usize], CheckpointError> {
        let entry = self.entries.get(name).ok_or_else(|| CheckpointError::Missing(name.into()))?;
        Ok(&entry.shape)
    }

    /// Checks that every tensor lies whole in the file, on bytes of its own.
    pub fn check_layout(&self) -> Result<(), CheckpointError> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|(_, entry)| entry.data_offsets);
        let mut free = 0;
        for (name, Entry { data_offsets: [start, end], .. }) in entries {
            if *end > self.data_length {
                return Err(CheckpointError::Cut {
                    part: format!("tensor {name:?}"),
                    end: end.saturating_add(self.data_start),
                    length: self.data_start + self.data_length,
                });
            }
            if *start < free || end < start {
                return Err(CheckpointError::tensor(name, "shares its bytes with another tensor"));
            }
            free = *end;
        }
        Ok(())
    }

    /// The cells of a tensor whose shape has been checked, in reading order.
    pub fn read(&mut self, name: &str) -> Result<Vec<f32>, CheckpointError> {
        let Entry { dtype, shape, data_offsets: [start, end] } = &self.entries[name];
        let (cell_bytes, decode): (usize, Decoder) = match dtype.as_str() {
            "F32" => (4, |bytes| decode(bytes, f32::from_le_bytes)),
            "F16" => (2, |bytes| decode(bytes, |cell| half::from_f16(u16::from_le_bytes(cell)))),
            "BF16" => (2, |bytes| decode(bytes, |cell| half::from_bf16(u16::from_le_bytes(cell)))),
            _ => {
                let fault = format!("has type {dtype:?}; save it as F32, F16 or BF16");
                return Err(CheckpointError::tensor(name, fault));
            }
        };
        let (needed, given) = (shape.iter().product::<usize>() * cell_bytes, end - start);
        if given != needed as u64 {
            let fault = format!("has {given} bytes, but its shape and type need {needed}");
            return Err(CheckpointError::tensor(name, fault));
        }
        let mut bytes = vec![0; needed];
        self.source.seek(SeekFrom::Start(self.data_start + start))?;
        self.source.read_exact(&mut bytes)?;
        let cells = decode(&bytes);
        if !cells.iter().all(|cell| cell.is_finite()) {
            return Err(CheckpointError::tensor(name, "holds an infinity or a NaN"));
        }
        Ok(cells)
    }
}

type Decoder = fn(&[u8]) -> Vec<f32>;

fn decode<const N: usize>(bytes: &[u8], cell: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(cell).collect()
}

fn what_it_is(opening: &[u8]) -> &'static str {
    match opening {
        [] => "it is empty",
        [b'P', b'K', 3, 4, ..] | [0x80, 2..=5, b'\x8a' | b'\x95' | b'c' | b'}', ..] => {
            "it looks like a zip or a pickle, as torch.save writes; \
             save the state_dict with safetensors.torch.save_file"
        }
        b"version h" => "it is a Git LFS pointer; fetch the real file with `git lfs pull`",
        _ if opening.len() < 9 => "it is cut short before its header",
        _ => "it does not begin with a safetensors header",
    }
}

fn parse(header: &[u8]) -> Result<BTreeMap<String, Entry>, CheckpointError> {
    let mut values: BTreeMap<String, serde_json::Value> = serde_json::from_slice(header)
        .map_err(|error| CheckpointError::Foreign(format!("its header is damaged ({error})")))?;
    values.remove(METADATA);
    let entry = |(name, value): (String, _)| match serde_json::from_value(value) {
        Ok(entry) => Ok((name, entry)),
        Err(_) => Err(CheckpointError::tensor(&name, "lacks a valid dtype, shape or data_offsets")),
    };
    values.into_iter().map(entry).collect()
}

/// A tensor to be written: `cells` in reading order, under `shape`.
pub(super) struct Tensor<'a> {
    pub name: String,
    pub shape: Vec<usize>,
    pub cells: ArrayView2<'a, f32>,
}

pub(super) fn write(
    mut out: impl Write,
    tensors: &[Tensor],
    precision: Precision,
) -> Result<(), CheckpointError> {
    let (dtype, cell_bytes) = match precision {
        Precision::Single => ("F32", 4),
        Precision::Half => ("F16", 2),
    };
    let mut header = serde_json::json!({ METADATA: { "format": "pt", "byhand": "1" } });
    let mut end = 0;
    for Tensor { name, shape, cells } in tensors {
        let data_offsets = [end, end + cells.len() as u64 * cell_bytes];
        end = data_offsets[1];
        header[name] =
            serde_json::json!(Entry { dtype: dtype.into(), shape: shape.clone(), data_offsets });
    }
    let mut header = serde_json::to_vec(&header).map_err(io::Error::from)?;
    header.resize(header.len().next_multiple_of(8), b' ');
    out.write_all(&(header.len() as u64).to_le_bytes())?;
    out.write_all(&header)?;
    for Tensor { name, cells, .. } in tensors {
        for &cell in cells {
            let unfit =
                || CheckpointError::tensor(name, format!("holds {cell}, unfit for {dtype}"));
            match precision {
                Precision::Single if cell.is_finite() => out.write_all(&cell.to_le_bytes())?,
                Precision::Single => return Err(unfit()),
                Precision::Half => {
                    out.write_all(&half::to_f16(cell).ok_or_else(unfit)?.to_le_bytes())?;
                }
            }
        }
    }
    Ok(out.flush()?)
}
