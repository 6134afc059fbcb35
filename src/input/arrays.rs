//! The matrices of someone's own implementation: JSON, `.npz` or safetensors.

use std::io::{Cursor, Read};
use std::path::Path;

use safetensors::{Dtype, tensor::TensorInfo};
use zip::ZipArchive;

use super::binary::{Kind, Packing, unsupported};
use super::error::{excerpt, quoted};
use super::named::{Entries, Wanted};
use super::tree::Allow;
use super::{Error, Given, Result, Table, limits, named, npy, text};
use crate::tensor_file::TensorFile;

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
    let mut found = Found::expecting(archive.len())?;
    let mut room = limits::FILE_BYTES;
    for index in 0..archive.len() {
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
        found.add(name, npy::parse(&unpacked))?;
    }
    Ok(found.arrays)
}

fn safetensors(bytes: &[u8]) -> Result<Entries> {
    let damaged = |error| damaged("safetensors", error);
    let mut file = TensorFile::open(Cursor::new(bytes)).map_err(damaged)?;
    file.check_layout().map_err(damaged)?;
    let names = file.names();
    let mut found = Found::expecting(names.len())?;
    for name in names {
        let (info, data) = file.read_bytes(&name).map_err(damaged)?;
        found.add(&name, tensor(info, &data))?;
    }
    Ok(found.arrays)
}

fn tensor(info: &TensorInfo, data: &[u8]) -> Result<Table> {
    let kind = match info.dtype {
        Dtype::F64 | Dtype::F32 | Dtype::F16 => Kind::Float,
        Dtype::BF16 => Kind::BrainFloat,
        Dtype::I64 | Dtype::I32 | Dtype::I16 | Dtype::I8 => Kind::Signed,
        Dtype::U64 | Dtype::U32 | Dtype::U16 | Dtype::U8 | Dtype::BOOL => Kind::Unsigned,
        other => return Err(unsupported(&format!("values of type {other:?}"))),
    };
    let size = info.dtype.bitsize() / 8;
    Packing { kind, size, big_endian: false, column_major: false }.unpack(&info.shape, data)
}

/// The arrays so far, kept within the limits.
struct Found {
    arrays: Entries,
    cells: usize,
}

impl Found {
    fn expecting(count: usize) -> Result<Self> {
        if count > limits::NAMES {
            return Err(limits::too_many(limits::NAMES, "names"));
        }
        Ok(Self { arrays: Vec::with_capacity(count), cells: 0 })
    }

    fn add(&mut self, name: &str, table: Result<Table>) -> Result<()> {
        let table = table.map_err(|error| error.within(quoted(name)));
        self.cells += table.as_ref().map_or(0, |table| table.values.len());
        if self.cells > limits::CELLS {
            return Err(limits::too_many(limits::CELLS, "numbers"));
        }
        self.arrays.push((name.into(), table.map(Given::Table)));
        Ok(())
    }
}

fn damaged(format: &str, cause: impl ToString) -> Error {
    let cause = excerpt(&cause.to_string(), 200);
    Error::new(format!("this {format} file is damaged or cut short ({cause}); save it again"))
}
