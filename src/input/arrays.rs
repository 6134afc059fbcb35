//! The matrices of someone's own implementation: JSON, `.npz` or safetensors.

use std::io::{Cursor, Read};
use std::path::Path;

use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use zip::ZipArchive;

use super::binary::{Kind, Packing, unsupported};
use super::error::{excerpt, quoted};
use super::named::{Entries, Wanted};
use super::tree::Allow;
use super::{Error, Given, Result, Table, limits, named, npy, text};

/// Named matrices. NaN and the infinities are kept, since they may be the bug being looked for.
/// An array that cannot be read is an error only if it is wanted.
#[cfg(not(target_family = "wasm"))]
pub fn read(path: &Path, is_wanted: Wanted) -> Result<Vec<(String, Given)>> {
    text::load(path, |bytes| parse(bytes, is_wanted))
}

pub fn parse(bytes: &[u8], is_wanted: Wanted) -> Result<Vec<(String, Given)>> {
    let kept = |(name, given): (String, Result<Given>)| match given {
        Err(error) if is_wanted(&name) => Some(Err(error)),
        given => Some(Ok((name, given.ok()?))),
    };
    entries(bytes)?.into_iter().filter_map(kept).collect()
}

fn entries(bytes: &[u8]) -> Result<Entries> {
    match bytes {
        _ if bytes.starts_with(npy::MAGIC) => Err(Error::new(
            "a .npy file holds one array and no name; save with numpy.savez(path, X=X, Q=Q)",
        )),
        _ if text::is_zip(bytes) => npz(bytes),
        // The length of the header, in eight bytes, and then the header's first brace.
        [_, _, _, _, _, 0, 0, 0, b'{', ..] => safetensors(bytes),
        _ => named::entries(&text::decode(bytes)?, Allow::Anything, &|_| true),
    }
}

fn npz(bytes: &[u8]) -> Result<Entries> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(".npz", error))?;
    let mut room = limits::FILE_BYTES;
    within_limits((0..archive.len()).map(|index| {
        let member = archive.by_index(index).map_err(|error| damaged(".npz", error))?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        let Some(name) = name.strip_suffix(".npy") else {
            return Err(Error::new(format!(
                "this is not an .npz file, as it holds {}; save with numpy.savez, not torch.save",
                quoted(&name)
            )));
        };
        // The size that an archive states may be false, so count what comes out of it.
        let mut unpacked = Vec::new();
        let mut member = member.take(room as u64 + 1);
        member.read_to_end(&mut unpacked).map_err(|error| damaged(".npz", error))?;
        let too_large = || limits::too_large(limits::FILE_BYTES).within("unpacked");
        room = room.checked_sub(unpacked.len()).ok_or_else(too_large)?;
        Ok((name.into(), npy::parse(&unpacked)))
    }))
}

fn safetensors(bytes: &[u8]) -> Result<Entries> {
    let file = SafeTensors::deserialize(bytes).map_err(|error| damaged("safetensors", error))?;
    let mut tensors = file.tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    within_limits(tensors.into_iter().map(|(name, view)| Ok((name, tensor(&view)))))
}

fn tensor(view: &TensorView) -> Result<Table> {
    let kind = match view.dtype() {
        Dtype::F64 | Dtype::F32 | Dtype::F16 => Kind::Float,
        Dtype::BF16 => Kind::BrainFloat,
        Dtype::I64 | Dtype::I32 | Dtype::I16 | Dtype::I8 => Kind::Signed,
        Dtype::U64 | Dtype::U32 | Dtype::U16 | Dtype::U8 | Dtype::BOOL => Kind::Unsigned,
        other => return Err(unsupported(&format!("values of type {other:?}"))),
    };
    let size = view.dtype().bitsize() / 8;
    Packing { kind, size, big_endian: false, column_major: false }.unpack(view.shape(), view.data())
}

/// Reads one array after another, and stops as soon as a limit is passed.
fn within_limits(
    arrays: impl ExactSizeIterator<Item = Result<(String, Result<Table>)>>,
) -> Result<Entries> {
    if arrays.len() > limits::NAMES {
        return Err(limits::too_many(limits::NAMES, "names"));
    }
    let (mut entries, mut cells) = (Vec::new(), 0);
    for array in arrays {
        let (name, table) = array?;
        cells += table.as_ref().map_or(0, |table| table.values.len());
        if cells > limits::CELLS {
            return Err(limits::too_many(limits::CELLS, "numbers"));
        }
        let given = table.map(Given::Table).map_err(|error| error.within(quoted(&name)));
        entries.push((name, given));
    }
    Ok(entries)
}

fn damaged(format: &str, cause: impl ToString) -> Error {
    let cause = excerpt(&cause.to_string(), 100);
    Error::new(format!("this {format} file is damaged or cut short ({cause}); save it again"))
}
