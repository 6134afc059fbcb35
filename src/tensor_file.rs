//! safetensors files: a header's length, the header in JSON, then the tensors' bytes.
//!
//! The `safetensors` crate describes the tensors and checks their layout. Tensors are read and written one at a
//! time, so a large model is never in memory twice.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use ndarray::ArrayView2;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

const MOST_HEADER_BYTES: u64 = 1_000_000;
/// The one key of the header that is not a tensor.
const METADATA: &str = "__metadata__";

/// Names come from the file, so they are printed with `{:?}`, which escapes control characters.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a safetensors checkpoint: {0}")]
    Foreign(String),
    #[error("it is cut short: {part} ends at byte {end}, but the file has {length}; copy it again")]
    Cut { part: String, end: u64, length: u64 },
    #[error("tensor {name:?} {fault}")]
    Tensor { name: String, fault: String },
}

impl Error {
    pub fn tensor(name: &str, fault: impl Into<String>) -> Self {
        Self::Tensor { name: name.into(), fault: fault.into() }
    }
}

pub struct TensorFile<R> {
    source: R,
    tensors: BTreeMap<String, TensorInfo>,
    data_start: u64,
    length: u64,
}

impl<R: Read + Seek> TensorFile<R> {
    pub fn open(mut source: R) -> Result<Self, Error> {
        let length = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let mut opening = Vec::new();
        source.by_ref().take(9).read_to_end(&mut opening)?;
        let header_length = match opening.split_first_chunk() {
            Some((header_length, b"{")) => u64::from_le_bytes(*header_length),
            _ => return Err(Error::Foreign(what_it_is(&opening).into())),
        };
        if header_length > MOST_HEADER_BYTES {
            return Err(Error::Foreign(format!(
                "its header claims {header_length} bytes, and the limit is {MOST_HEADER_BYTES}"
            )));
        }
        let data_start = 8 + header_length;
        if data_start > length {
            return Err(Error::Cut { part: "the header".into(), end: data_start, length });
        }
        let mut json = vec![0; header_length as usize];
        source.seek(SeekFrom::Start(8))?;
        source.read_exact(&mut json)?;
        let mut header: serde_json::Map<_, _> = serde_json::from_slice(&json).map_err(damaged)?;
        header.remove(METADATA);
        let tensors = serde_json::from_value(header.into()).map_err(damaged)?;
        Ok(Self { source, tensors, data_start, length })
    }

    /// Checks that each tensor lies whole in the file, which must be done before any is read. It
    /// is apart from `open` so that a caller can first refuse a name or a shape, and say which.
    pub fn check_layout(&self) -> Result<(), Error> {
        let mut tensors = Vec::from_iter(self.tensors.clone());
        tensors.sort_by_key(|(_, info)| info.data_offsets);
        for (name, info) in &tensors {
            let end = self.data_start.saturating_add(info.data_offsets.1 as u64);
            if end > self.length {
                return Err(Error::Cut {
                    part: format!("tensor {name:?}"),
                    end,
                    length: self.length,
                });
            }
        }
        Metadata::new(None, tensors).map_err(damaged)?;
        Ok(())
    }

    pub fn names(&self) -> Vec<String> {
        self.tensors.keys().cloned().collect()
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        Some(&self.tensors.get(name)?.shape)
    }

    /// A tensor's type and shape, and its cells as they are stored.
    pub fn read_bytes(&mut self, name: &str) -> Result<(&TensorInfo, Vec<u8>), Error> {
        let info = self.tensors.get(name).ok_or_else(|| Error::tensor(name, "is missing"))?;
        let (start, end) = info.data_offsets;
        let mut bytes = vec![0; end - start];
        self.source.seek(SeekFrom::Start(self.data_start + start as u64))?;
        self.source.read_exact(&mut bytes)?;
        Ok((info, bytes))
    }

    /// A tensor's cells in reading order, all finite.
    pub fn read_weights(&mut self, name: &str) -> Result<Vec<f32>, Error> {
        let (info, bytes) = self.read_bytes(name)?;
        let cells = match info.dtype {
            Dtype::F32 => unpack(bytes, f32::from_le_bytes),
            Dtype::F16 => unpack(bytes, f16::from_le_bytes).to_f32_vec(),
            Dtype::BF16 => unpack(bytes, bf16::from_le_bytes).to_f32_vec(),
            other => {
                let fault = format!("has type \"{other}\"; save it as F32, F16 or BF16");
                return Err(Error::tensor(name, fault));
            }
        };
        if !cells.iter().all(|cell| cell.is_finite()) {
            return Err(Error::tensor(name, "holds an infinity or a NaN"));
        }
        Ok(cells)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Foreign(format!("its header is damaged ({cause})"))
}

fn unpack<T, const N: usize>(bytes: Vec<u8>, cell: impl Fn([u8; N]) -> T) -> Vec<T> {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Half,
}

/// A tensor to be written: `cells` in reading order, under `shape`.
pub struct Tensor<'a> {
    pub name: String,
    pub shape: Vec<usize>,
    pub cells: ArrayView2<'a, f32>,
}

/// The crate's own writer orders the metadata at random, and a seed must give the same file twice.
pub fn write(mut out: impl Write, tensors: &[Tensor], precision: Precision) -> Result<(), Error> {
    let dtype = match precision {
        Precision::Single => Dtype::F32,
        Precision::Half => Dtype::F16,
    };
    let mut header = serde_json::json!({ METADATA: { "format": "pt", "byhand": "1" } });
    let mut start = 0;
    for Tensor { name, shape, cells } in tensors {
        let end = start + cells.len() * (dtype.bitsize() / 8);
        let info = TensorInfo { dtype, shape: shape.clone(), data_offsets: (start, end) };
        header[name] = serde_json::json!(info);
        start = end;
    }
    let mut header = header.to_string().into_bytes();
    header.resize(header.len().next_multiple_of(8), b' ');
    out.write_all(&(header.len() as u64).to_le_bytes())?;
    out.write_all(&header)?;
    for Tensor { name, cells, .. } in tensors {
        for &cell in cells {
            let half = f16::from_f32(cell);
            match precision {
                Precision::Single if cell.is_finite() => out.write_all(&cell.to_le_bytes())?,
                Precision::Half if half.is_finite() => out.write_all(&half.to_le_bytes())?,
                _ => return Err(Error::tensor(name, format!("holds {cell}, unfit for {dtype}"))),
            }
        }
    }
    Ok(out.flush()?)
}
