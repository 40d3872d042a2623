//! Keeps every path from a config, a corpus or a formatter's name below the base.
//!
//! Files are opened through `cap-std`, which follows `..` and symbolic links itself and refuses
//! those that lead out, so there is no gap between the check and the use.

use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use cap_tempfile::TempFile;
use md_gate_engine::Error;

use crate::read_text;

pub struct Base {
    dir: Arc<Dir>,
    /// The base and the config's folder, with links resolved.
    root: PathBuf,
    folder: PathBuf,
    /// The base as the user knows it.
    shown: PathBuf,
}

/// A path that is known to lie below the base.
#[derive(Clone)]
pub struct Confined {
    dir: Arc<Dir>,
    path: PathBuf,
    /// For messages and locations.
    pub shown: String,
}

impl Base {
    /// Paths will be relative to `folder`, and must stay below `base`.
    pub fn open(base: &Path, folder: &Path) -> Result<Self, Error> {
        let unusable =
            |path: &Path, why| Error::at(path.display(), format_args!("cannot be opened: {why}"));
        let resolve = |path: &Path| {
            Path::new(".")
                .join(path)
                .canonicalize()
                .map_err(|why| unusable(path, why))
        };
        let root = resolve(base)?;
        Ok(Self {
            dir: Arc::new(
                Dir::open_ambient_dir(&root, ambient_authority())
                    .map_err(|why| unusable(base, why))?,
            ),
            folder: resolve(folder)?,
            root,
            shown: base
                .components()
                .filter(|part| *part != Component::CurDir)
                .collect(),
        })
    }

    /// `entry` says where `path` was written, for the refusal.
    pub(crate) fn confine(&self, entry: &str, path: &str) -> Result<Confined, Error> {
        let refuse = |why: &str| Error::at(entry, format_args!("the path \"{path}\" {why}"));
        let outside = || {
            refuse(&format!(
                "leads out of the base folder, {}; move it there, or pass `--base`",
                self.root.display()
            ))
        };
        let mut whole = self.folder.clone();
        for part in Path::new(path).components() {
            match part {
                Component::Normal(name) => whole.push(name),
                Component::ParentDir => drop(whole.pop()),
                Component::CurDir => {}
                Component::RootDir | Component::Prefix(_) => {
                    return Err(refuse("is absolute; write it relative to the config"));
                }
            }
        }
        let below = whole.strip_prefix(&self.root).map_err(|_| outside())?;
        let confined = Confined {
            dir: Arc::clone(&self.dir),
            path: Path::new(".").join(below),
            shown: self.shown.join(below).display().to_string(),
        };
        match self.dir.metadata(&confined.path) {
            Err(why) if is_escape(&why) => Err(outside()),
            _ => Ok(confined),
        }
    }
}

/// `cap-std` makes this error itself, so unlike a real denial it has no OS code.
fn is_escape(error: &io::Error) -> bool {
    error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}

impl Confined {
    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        Self {
            dir: Arc::clone(&self.dir),
            path: self.path.join(&name),
            shown: Path::new(&self.shown).join(&name).display().to_string(),
        }
    }

    pub fn exists(&self) -> Result<bool, Error> {
        self.dir
            .try_exists(&self.path)
            .map_err(|why| self.error("read", &why))
    }

    /// Unlike a link that leads nowhere, which is still there.
    pub fn has_vanished(&self) -> bool {
        (self.dir.symlink_metadata(&self.path)).is_err_and(|why| why.kind() == ErrorKind::NotFound)
    }

    pub(crate) fn is_link(&self) -> bool {
        (self.dir.symlink_metadata(&self.path)).is_ok_and(|data| data.is_symlink())
    }

    pub fn is_dir(&self) -> Result<bool, Error> {
        self.dir
            .metadata(&self.path)
            .map(|data| data.is_dir())
            .map_err(|why| self.error("read", &why))
    }

    pub fn read(&self, limit: Option<(usize, &str)>) -> Result<String, Error> {
        let data = self
            .dir
            .metadata(&self.path)
            .map_err(|why| self.error("read", &why))?;
        // Opening a named pipe would wait for ever.
        if !data.is_file() {
            return Err(Error::at(
                &self.shown,
                "cannot be read: it is not a regular file",
            ));
        }
        let file = self
            .dir
            .open(&self.path)
            .map_err(|why| self.error("read", &why))?;
        read_text(&self.shown, file, limit)
    }

    /// The entries of this folder, by name.
    pub fn children(&self) -> Result<Vec<Self>, Error> {
        let names = self.dir.read_dir(&self.path).and_then(|entries| {
            entries
                .map(|entry| Ok(entry?.file_name()))
                .collect::<io::Result<Vec<_>>>()
        });
        let mut names = names.map_err(|why| self.error("read", &why))?;
        names.sort();
        Ok(names.iter().map(|name| self.join(name)).collect())
    }

    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn write(&self, text: &str) -> Result<(), Error> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let written = self.dir.create_dir_all(folder).and_then(|()| {
            // A link inside the base is written through, not replaced.
            let target = self
                .dir
                .canonicalize(&self.path)
                .unwrap_or_else(|_| self.path.clone());
            write_atomically(&self.dir, &target, text)
        });
        written.map_err(|why| self.error("written", &why))
    }

    /// Waits until no other run is changing this file, and keeps others out until the result is
    /// dropped. The file itself is replaced when it is written, so the lock is on its folder,
    /// or on a file beside it where a folder cannot be locked.
    pub fn lock(&self) -> Result<std::fs::File, Error> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let lock = || {
            self.dir.create_dir_all(folder)?;
            let file = match cfg!(unix) {
                true => self.dir.open(folder)?,
                false => self.dir.create(format!("{}.lock", self.path.display()))?,
            };
            let file = file.into_std();
            file.lock().map(|()| file)
        };
        lock().map_err(|why| self.error("locked", &why))
    }

    fn error(&self, action: &str, why: &io::Error) -> Error {
        match is_escape(why) {
            true => Error::at(&self.shown, "is a link that leads out of the base folder"),
            false => Error::at(&self.shown, format_args!("cannot be {action}: {why}")),
        }
    }
}

/// Writes a file beside `path` and renames it, so that no reader sees half of it.
pub(crate) fn write_atomically(dir: &Dir, path: &Path, text: &str) -> io::Result<()> {
    let (folder, name) = (path.parent().zip(path.file_name())).ok_or(ErrorKind::IsADirectory)?;
    let folder = dir.open_dir(Path::new(".").join(folder))?;
    let mut draft = TempFile::new(&folder)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.replace(name)
}
