//! The tensors of someone's own implementation: JSON, `.npz` or safetensors.

use std::io::{Cursor, Read};
use std::path::Path;

use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use zip::ZipArchive;

use super::binary::{Kind, Packing, unsupported};
use super::error::{excerpt, quoted};
use super::matrix::no_numbers;
use super::tree::{Allow, Tree};
use super::{Error, Given, Result, Table, limits, named, npy, text};

/// Numbers along any count of axes. NaN and the infinities are kept, since they may be the bug.
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor {
    pub shape: Vec<usize>,
    /// Never empty. The last axis runs fastest.
    pub cells: Vec<f64>,
    /// For a matrix whose rows began with words.
    pub words: Option<Vec<String>>,
}

impl Tensor {
    pub fn new(shape: Vec<usize>, cells: Vec<f64>) -> Self {
        Self { shape, cells, words: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Saved {
    Tensor(Tensor),
    Word(String),
}

impl From<Given> for Saved {
    fn from(given: Given) -> Self {
        match given {
            Given::Word(word) => Self::Word(word),
            Given::Table(Table { values, words }) => {
                let (shape, cells) = (values.shape().to_vec(), values.into_iter().collect());
                Self::Tensor(Tensor { shape, cells, words })
            }
        }
    }
}

/// Each name, with its value or what is wrong with it.
pub type Entries = Vec<(String, Result<Saved>)>;

#[cfg(not(target_family = "wasm"))]
pub fn read(path: &Path) -> Result<Entries> {
    parse(&text::read_bytes(path, limits::TENSOR_FILE_BYTES)?).map_err(|error| error.in_file(path))
}

pub fn parse(bytes: &[u8]) -> Result<Entries> {
    match bytes {
        _ if bytes.starts_with(npy::MAGIC) => Err(Error::new(
            "a .npy file holds one array and no name; save with numpy.savez(path, X=X, Q=Q)",
        )),
        _ if text::is_zip(bytes) => npz(bytes),
        // The length of the header, in eight bytes, and then the header's first brace.
        [_, _, _, _, _, 0, 0, 0, b'{', ..] => safetensors(bytes),
        _ => written(&text::decode(bytes)?),
    }
}

/// JSON or TOML. A matrix is read as `--inputs` reads it.
fn written(text: &str) -> Result<Entries> {
    let mut trees = named::trees(text)?;
    let mut tensors = Vec::new();
    for (name, tree) in &mut trees {
        if depth(tree) > 2 {
            let tensor = nested(&std::mem::replace(tree, Tree::Null));
            tensors
                .push((name.trim().to_owned(), tensor.map_err(|error| error.within(quoted(name)))));
        }
    }
    let mut entries = Entries::new();
    for (name, given) in named::values(trees, Allow::Anything, &|_| true)? {
        let saved = match tensors.iter().position(|(own, _)| *own == name) {
            Some(place) => tensors.swap_remove(place).1.map(Saved::Tensor),
            None => given.map(Saved::from),
        };
        entries.push((name, saved));
    }
    Ok(entries)
}

fn depth(tree: &Tree) -> usize {
    tree.list().map_or(0, |items| 1 + items.first().map_or(0, depth))
}

fn nested(tree: &Tree) -> Result<Tensor> {
    let items = tree.list().unwrap_or_default();
    if depth(tree) <= 2 {
        let values = tree.table(Allow::Anything)?.values;
        return Ok(Tensor::new(values.shape().to_vec(), values.into_iter().collect()));
    }
    let (mut inner, mut cells) = (None, Vec::new());
    for (index, item) in items.iter().enumerate() {
        let part = nested(item).map_err(|error| error.within(format_args!("[{index}]")))?;
        if *inner.get_or_insert(part.shape.clone()) != part.shape {
            let message = "it has another shape than [0]; pad the sequences to one length";
            return Err(Error::new(message).within(format_args!("[{index}]")));
        }
        cells.extend(part.cells);
    }
    Ok(Tensor::new([vec![items.len()], inner.unwrap_or_default()].concat(), cells))
}

fn npz(bytes: &[u8]) -> Result<Entries> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(".npz", error))?;
    let mut unpacker = Unpacker::new(archive.len())?;
    let mut room = limits::TENSOR_FILE_BYTES;
    let too_large = || limits::too_large(limits::TENSOR_FILE_BYTES).within("unpacked");
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(|error| damaged(".npz", error))?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        let Some(name) = name.strip_suffix(".npy") else {
            return Err(Error::new(format!(
                "this is not an .npz file, as it holds {}; save with numpy.savez, not torch.save",
                quoted(&name)
            )));
        };
        if member.size() > room as u64 {
            return Err(too_large());
        }
        // The size that an archive states may be false, so count what comes out of it.
        let mut unpacked = Vec::new();
        let mut member = member.take(room as u64 + 1);
        member.read_to_end(&mut unpacked).map_err(|error| damaged(".npz", error))?;
        room = room.checked_sub(unpacked.len()).ok_or_else(too_large)?;
        unpacker.add(name, npy::open(&unpacked))?;
    }
    Ok(unpacker.entries)
}

fn safetensors(bytes: &[u8]) -> Result<Entries> {
    let file = SafeTensors::deserialize(bytes).map_err(|error| damaged("safetensors", error))?;
    let mut unpacker = Unpacker::new(file.len())?;
    let mut tensors = file.tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    for (name, view) in tensors {
        unpacker.add(
            &name,
            packing(&view).map(|packing| (packing, view.shape().to_vec(), view.data())),
        )?;
    }
    Ok(unpacker.entries)
}

fn packing(view: &TensorView) -> Result<Packing> {
    let kind = match view.dtype() {
        Dtype::F64 | Dtype::F32 | Dtype::F16 => Kind::Float,
        Dtype::BF16 => Kind::BrainFloat,
        Dtype::I64 | Dtype::I32 | Dtype::I16 | Dtype::I8 => Kind::Signed,
        Dtype::U64 | Dtype::U32 | Dtype::U16 | Dtype::U8 | Dtype::BOOL => Kind::Unsigned,
        other => return Err(unsupported(&format!("values of type {other:?}"))),
    };
    Ok(Packing { kind, size: view.dtype().bitsize() / 8, big_endian: false, column_major: false })
}

/// Unpacks one array after another, and stops before a limit is passed.
struct Unpacker {
    entries: Entries,
    cells: usize,
}

impl Unpacker {
    fn new(names: usize) -> Result<Self> {
        if names > limits::NAMES {
            return Err(limits::too_many(limits::NAMES, "names"));
        }
        Ok(Self { entries: Vec::new(), cells: 0 })
    }

    fn add(&mut self, name: &str, packed: Result<(Packing, Vec<usize>, &[u8])>) -> Result<()> {
        let packed = packed.and_then(|packed| match packed.1.iter().max() {
            _ if packed.1.contains(&0) => Err(no_numbers()),
            Some(&longest) if longest > limits::AXIS => {
                Err(limits::too_many(limits::AXIS, "numbers along an axis"))
            }
            _ => Ok(packed),
        });
        let lengths = packed.iter().flat_map(|(_, shape, _)| shape);
        self.cells = self
            .cells
            .saturating_add(lengths.fold(1, |cells, &length| length.saturating_mul(cells)));
        if self.cells > limits::TENSOR_CELLS {
            return Err(limits::too_many(limits::TENSOR_CELLS, "numbers"));
        }
        let saved = packed.and_then(|(packing, shape, data)| {
            let cells = packing.cells(&shape, data)?;
            Ok(Saved::Tensor(Tensor::new(shape, cells)))
        });
        self.entries.push((name.to_owned(), saved.map_err(|error| error.within(quoted(name)))));
        Ok(())
    }
}

fn damaged(format: &str, cause: impl ToString) -> Error {
    let cause = excerpt(&cause.to_string(), 100);
    Error::new(format!("this {format} file is damaged or cut short ({cause}); save it again"))
}
