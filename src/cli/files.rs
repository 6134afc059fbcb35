//! Writing files so that none is lost or left half-written.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

/// Files that wait in a hidden folder beside their places, until all of them are complete.
pub struct Batch {
    folder: PathBuf,
    waiting_room: TempDir,
    targets: Vec<PathBuf>,
    may_replace: bool,
}

impl Batch {
    /// For files in `folder`, which is made at the end if need be.
    pub fn new(folder: &Path, may_replace: bool) -> Result<Self> {
        let is_there = |folder: &&Path| folder.as_os_str().is_empty() || folder.exists();
        let nearest = folder.ancestors().find(is_there).unwrap_or(folder);
        let nearest = if nearest.as_os_str().is_empty() { Path::new(".") } else { nearest };
        let shown = nearest.display();
        if !nearest.is_dir() {
            bail!("{shown} is a file, where a folder is needed; choose another --output");
        }
        let waiting_room = TempDir::with_prefix_in(".byhand-", nearest)
            .with_context(|| format!("cannot write in {shown}; choose another --output"))?;
        Ok(Self { folder: folder.to_owned(), waiting_room, targets: Vec::new(), may_replace })
    }

    /// For the file at `path`, and any beside it.
    pub fn beside(path: &Path, may_replace: bool) -> Result<Self> {
        check(path, may_replace)?;
        Self::new(path.parent().unwrap_or(path), may_replace)
    }

    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        check(path, self.may_replace)?;
        fs::write(self.waiting(self.targets.len()), bytes).with_context(|| cannot_write(path))?;
        // Through a link, it is the file that is replaced.
        self.targets.push(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        Ok(())
    }

    fn waiting(&self, index: usize) -> PathBuf {
        self.waiting_room.path().join(index.to_string())
    }

    pub fn finish(self) -> Result<()> {
        fs::create_dir_all(&self.folder).with_context(|| cannot_write(&self.folder))?;
        self.targets.iter().enumerate().try_for_each(|(index, target)| {
            fs::rename(self.waiting(index), target).with_context(|| cannot_write(target))
        })
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn check(path: &Path, may_replace: bool) -> Result<()> {
    let shown = path.display();
    let ends_like_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    if path.is_dir() || ends_like_a_folder || path.file_name().is_none() {
        bail!("{shown} is a folder; name a file inside it");
    } else if path.exists() && !path.is_file() {
        bail!("{shown} is not an ordinary file; choose another --output");
    } else if path.symlink_metadata().is_ok() && !may_replace {
        bail!("{shown} exists already; choose another --output, or add --force to replace it");
    }
    Ok(())
}

/// Refuses to write over a file that the command reads, even with `--force`.
pub fn check_is_not(output: &Path, input: &Path) -> Result<()> {
    if output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|i| i == output)) {
        bail!("{} is being read; choose another --output", output.display());
    }
    Ok(())
}
