//! Standard output, standard error and files. No failure here leaves a file half written.

use super::{Error, interrupt};
use stc::project::Project;
use stc::report::Colours;
use std::cell::LazyCell;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Writes a result. A reader that has gone away, as `head` does, changes nothing, the exit status included.
pub fn print(text: &str) -> Result<(), Error> {
    let mut stream = io::stdout().lock();
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Environment(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(json: &serde_json::Value) -> Result<(), Error> {
    print(&json_text(json))
}

pub fn json_text(json: &serde_json::Value) -> String {
    format!("{json:#}\n")
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub fn tell(text: &str) {
    let _ = io::stderr().lock().write_all(text.as_bytes());
}

pub fn colours(stream: &impl anstream::stream::RawStream) -> Colours {
    match anstream::AutoStream::choice(stream) {
        anstream::ColorChoice::Never => Colours::Off,
        _ => Colours::On,
    }
}

pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    write_files(&[(path, content)])
}

/// Writes files, and makes their folders if need be. Each is first written beside its place, and
/// none takes its place until all are whole.
pub fn write_files(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<(), Error> {
    let cannot = |path: &Path, error| Error::Environment(format!("cannot write {}: {error}", path.display()));
    interrupt::defer()?;
    let _drafts = interrupt::hold();
    let mut staged = Vec::new();
    for (path, content) in files {
        staged.extend(stage(path.as_ref(), content.as_ref()).map_err(|error| cannot(path.as_ref(), error))?);
    }
    interrupt::obey()?;
    staged
        .into_iter()
        .try_for_each(|(draft, path)| draft.persist(&path).map_err(|it| cannot(&path, it.error)))
}

pub fn remove_files(paths: &[PathBuf]) -> Result<(), Error> {
    let cannot =
        |path: &Path, error| Error::Environment(format!("cannot remove {}: {error}", path.display()));
    paths
        .iter()
        .filter(|path| path.is_file())
        .try_for_each(|path| fs::remove_file(path).map_err(|it| cannot(path, it)))
}

/// Refuses to write over a file that the project was read from.
pub fn spare<'a>(project: &Project, outputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
    let read = LazyCell::new(|| {
        project.sources.files().filter_map(|(_, file)| fs::canonicalize(&file.name).ok()).collect::<Vec<_>>()
    });
    match outputs.into_iter().find(|path| fs::canonicalize(path).is_ok_and(|path| read.contains(&path))) {
        Some(path) => Err(Error::Usage(format!("{} is an input, and would be overwritten", path.display()))),
        None => Ok(()),
    }
}

/// A draft and the path that it is to replace, or `None` where there is nothing left to do.
fn stage(path: &Path, content: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    let path = match &existing {
        // A device or a pipe must not be replaced. A folder gives the right error this way.
        Some(found) if !found.is_file() => return fs::write(path, content).map(|()| None),
        // A file that keeps its date is not compiled again by `make`.
        Some(found)
            if found.len() == content.len() as u64 && fs::read(path).is_ok_and(|old| old == content) =>
        {
            return Ok(None);
        }
        Some(found) if found.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    if !folder.is_dir() {
        fs::create_dir_all(folder)?;
    }
    let mut draft =
        tempfile::Builder::new().prefix(".stc-").make_in(folder, |path| fs::File::create_new(path))?;
    draft.as_file_mut().write_all(content)?;
    if let Some(found) = existing {
        draft.as_file().set_permissions(found.permissions())?;
    }
    Ok(Some((draft.into_temp_path(), path)))
}
