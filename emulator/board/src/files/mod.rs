//! Reading files within a limit, and writing them whole or not at all.

pub(crate) mod png;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::formats::{self, MAX_TEXT_BYTES};

pub(crate) const MAX_FIRMWARE_BYTES: u64 = 64 << 20;

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_big = || Diagnostic::in_file(path, format!("the file is bigger than the limit of {} MiB", limit >> 20));
    let failed = |error: io::Error| Diagnostic::io("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > limit {
        return Err(too_big());
    }
    // A pipe or a device has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > limit { Err(too_big()) } else { Ok(bytes) }
}

/// Reads a text file.
pub(crate) fn read_source(path: &Path) -> Result<Arc<Source>> {
    Ok(formats::decode(path, &read(path, MAX_TEXT_BYTES)?))
}

/// A path that is written at `place`, and so is relative to the folder of that file.
pub(crate) fn resolve_at(place: &Place, written: &str) -> PathBuf {
    resolve(folder_of(&place.source.path), written)
}

/// Writes a file, and its folder if need be, so that a crash or a full disk leaves any old contents alone.
pub fn write_atomically(path: &Path, mut contents: impl Read) -> Result<()> {
    let mut write = || -> io::Result<()> {
        // Renaming over a link or a device would replace it.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return io::copy(&mut contents, &mut File::create(path)?).map(drop);
        }
        let folder = folder_of(&path);
        fs::create_dir_all(folder)?;
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let mut file = tempfile::Builder::new().prefix(".breadbox").make_in(folder, create)?;
        io::copy(&mut contents, &mut file)?;
        existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Diagnostic::io("write", path, &error))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path that a file in `folder` gives, as Windows would take it: with backslashes, and in any case.
pub(crate) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let (base, written) = (if folder == Path::new(".") { Path::new("") } else { folder }, written.replace('\\', "/"));
    let (exact, same) = (base.join(&written), |a: &OsStr, b: &OsStr| a.eq_ignore_ascii_case(b));
    let step = |parent: PathBuf, name: &OsStr| {
        let others = || {
            list(&parent.join("."))
                .ok()?
                .into_iter()
                .find_map(|entry| entry.file_name().filter(|own| same(own, name)).map(|own| parent.join(own)))
        };
        Some(parent.join(name)).filter(|path| path.exists()).or_else(others)
    };
    if exact.exists() { exact } else { Path::new(&written).iter().try_fold(base.to_owned(), step).unwrap_or(exact) }
}

/// The absolute path, with its links followed if it exists.
pub(crate) fn full(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// How a file in `folder` would name `path`, with forward slashes.
pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    let (folder, path) = (full(folder), full(path));
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    // On Windows, two drives have nothing in common.
    let up = folder.components().skip(shared).filter(|_| shared > 0).map(|_| "..".into());
    let parts: Vec<_> =
        up.chain(path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// The files in a folder and below it, in order of their paths. Hidden entries, and folders that `enters` refuses,
/// are left out, and so are links to folders, which could lead in a circle.
pub(crate) fn walk(folder: &Path, enters: &dyn Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in list(folder)? {
        let entry = entry.strip_prefix(".").map_or(entry.clone(), Path::to_owned);
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        match entry.is_dir() {
            _ if name.starts_with('.') => {}
            true if entry.is_symlink() || !enters(&name) => {}
            true => found.extend(walk(&entry, enters)?),
            false => found.push(entry),
        }
    }
    Ok(found)
}

/// The entries of a folder, in order of their names.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| Diagnostic::io("read", folder, &error))?;
    paths.sort();
    Ok(paths)
}

/// Whether a path ends in one of these extensions, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
