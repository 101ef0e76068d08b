//! A git revision in a temporary folder. The user's repository, index and working tree are only read.

use crate::cli::Error;
use crate::project::Project;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// The links that one path may lead through. More are taken for a loop.
const MOST_LINKS: usize = 40;

pub struct Checkout {
    /// As the user gave it.
    pub revision: String,
    /// The top of the working tree.
    top: PathBuf,
    /// The same in the copy.
    copy: PathBuf,
    _folder: TempDir,
}

fn failed(error: std::io::Error) -> Error {
    Error::Environment(format!("cannot check out the revision: {error}"))
}

/// What a command prints, or the first line of its complaint.
fn git(
    folder: &Path,
    index: Option<&Path>,
    arguments: &[&dyn AsRef<OsStr>],
) -> Result<Result<String, String>, Error> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"]);
    command.args(arguments).envs(index.map(|it| ("GIT_INDEX_FILE", it))).stdin(Stdio::null());
    let output = command
        .output()
        .map_err(|error| Error::Environment(format!("--rev needs git, which cannot be run: {error}")))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
    Ok(match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(text(&output.stderr).lines().next().unwrap_or_default().into()),
    })
}

/// Whether a path is a link that its repository holds, and that may so lead elsewhere in another revision.
fn is_tracked_link(path: &Path) -> bool {
    let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| path.is_symlink()) else {
        return false;
    };
    matches!(
        git(folder, None, &[&"--literal-pathspecs", &"ls-files", &"--error-unmatch", &"--", &name]),
        Ok(Ok(_))
    )
}

impl Checkout {
    /// From the repository that holds `source`.
    pub fn new(revision: &str, source: &Path) -> Result<Self, Error> {
        let whole = source
            .canonicalize()
            .map_err(|error| Error::Usage(format!("cannot read {}: {error}", source.display())))?;
        let written = std::path::absolute(source).map_err(failed)?;
        let link = written.ancestors().filter(|it| is_tracked_link(it)).last();
        let folder =
            link.and_then(Path::parent).or(whole.ancestors().find(|it| it.is_dir())).unwrap_or(&whole);
        let top = git(folder, None, &[&"rev-parse", &"--show-toplevel"])?.map_err(|complaint| {
            Error::Usage(format!("--rev needs {} to be in a git repository: {complaint}", source.display()))
        })?;
        let top = Path::new(&top).canonicalize().map_err(failed)?;
        let commit = git(
            &top,
            None,
            &[&"rev-parse", &"--verify", &"--quiet", &"--end-of-options", &format!("{revision}^{{commit}}")],
        )?;
        let commit = commit.ok().filter(|it| it.chars().all(|c| c.is_ascii_hexdigit()));
        let commit = commit.ok_or_else(|| {
            Error::Usage(format!("`{revision}` is no revision of the repository in {}", top.display()))
        })?;
        let folder = tempfile::tempdir().map_err(failed)?;
        let copy = folder.path().canonicalize().map_err(failed)?.join("tree");
        export(&top, &commit, &copy, &folder.path().join("index"))?;
        let checkout = Self { revision: revision.into(), top, copy, _folder: folder };
        #[cfg(unix)]
        checkout.redirect_links().map_err(failed)?;
        Ok(checkout)
    }

    /// Has each link of the copy lead where it did in the revision. An absolute one would lead into the working tree, and
    /// one that leaves the repository would lead nowhere.
    #[cfg(unix)]
    fn redirect_links(&self) -> std::io::Result<()> {
        for entry in walkdir::WalkDir::new(&self.copy).into_iter().collect::<Result<Vec<_>, _>>()? {
            if entry.path_is_symlink()
                && let Some(target) = self.resolve(entry.path()).map(|it| self.in_copy(&it))
                && entry.path().canonicalize().ok().as_ref() != Some(&target)
            {
                std::fs::remove_file(entry.path())?;
                std::os::unix::fs::symlink(target, entry.path())?;
            }
        }
        Ok(())
    }

    fn in_copy(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.top).map_or_else(|_| path.into(), |inner| self.copy.join(inner))
    }

    /// The absolute path with no links that a path would have if the revision were in the working tree.
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let (mut done, mut rest, mut links) = (PathBuf::new(), std::path::absolute(path).ok()?, 0);
        loop {
            if let Ok(inner) = rest.strip_prefix(&self.copy) {
                rest = self.top.join(inner);
            }
            let mut parts = rest.components();
            match parts.next() {
                None => return Some(done),
                Some(Component::ParentDir) => _ = done.pop(),
                Some(Component::CurDir) => {}
                Some(part) => done.push(part),
            }
            rest = parts.as_path().into();
            let old = self.in_copy(&done);
            // A link that git does not hold, as to a folder of libraries, is the same in every revision.
            let is_untracked = old.symlink_metadata().is_err() && !is_tracked_link(&done);
            if let Ok(target) = if is_untracked { done.read_link() } else { old.read_link() } {
                links = Some(links + 1).filter(|&it| it <= MOST_LINKS)?;
                done.pop();
                rest = target.join(rest);
            }
        }
    }

    /// Where a path of the working tree is in the copy. One outside the repository stays as it is.
    pub fn path(&self, path: &Path) -> PathBuf {
        // A link keeps its own name, which tells the format of its file.
        let named = std::path::absolute(path).ok().and_then(|whole| {
            let named = self.in_copy(&self.resolve(whole.parent()?)?.join(whole.file_name()?));
            (named.starts_with(&self.copy) && named.is_symlink()).then_some(named)
        });
        let found = named.or_else(|| Some(self.in_copy(&self.resolve(path)?)));
        let is_as_today =
            |it: &PathBuf| !it.starts_with(&self.copy) && path.canonicalize().is_ok_and(|today| today == *it);
        found.filter(|it| !is_as_today(it)).unwrap_or_else(|| path.into())
    }

    /// The way from the current folder to what a path of the copy is in the working tree.
    fn original(&self, path: &Path) -> Option<PathBuf> {
        let whole = self.top.join(path.strip_prefix(&self.copy).ok()?);
        let relative = std::env::current_dir()
            .and_then(|it| it.canonicalize())
            .ok()
            .and_then(|here| pathdiff::diff_paths(&whole, here));
        Some(relative.map_or(whole, |it| if it.starts_with("..") { it } else { Path::new(".").join(it) }))
    }

    /// Has a project that was loaded from the copy name its files as git does: `HEAD:./plant.st`.
    pub fn relabel(&self, project: &mut Project) {
        // The report may need this, and the copy will be gone by then.
        project.as_written();
        project
            .sources
            .rename(|name| Some(format!("{}:{}", self.revision, self.original(Path::new(name))?.display())));
        for path in project.settings.paths.iter_mut().chain(&mut project.settings.libraries) {
            *path = self.original(path).unwrap_or_else(|| path.clone());
        }
    }
}

/// Writes the files of a commit, and those of the submodules that are checked out.
fn export(repository: &Path, commit: &str, to: &Path, index: &Path) -> Result<(), Error> {
    let run = |arguments: &[&dyn AsRef<OsStr>]| {
        git(repository, Some(index), arguments)?.map_err(|complaint| {
            Error::Environment(format!(
                "git cannot check out {commit} of {}: {complaint}",
                repository.display()
            ))
        })
    };
    std::fs::create_dir_all(to).map_err(failed)?;
    let mut prefix = std::ffi::OsString::from("--prefix=");
    prefix.push(to.join(""));
    run(&[&"read-tree", &commit])?;
    run(&[&"checkout-index", &"--all", &prefix])?;
    let entries = run(&[&"ls-files", &"--stage", &"-z"])?;
    std::fs::remove_file(index).map_err(failed)?;
    for entry in entries.split('\0').filter_map(|it| it.strip_prefix("160000 ")) {
        let Some(((commit, _), path)) = entry.split_once(' ').zip(entry.split_once('\t').map(|it| it.1))
        else {
            continue;
        };
        if repository.join(path).join(".git").exists() {
            export(&repository.join(path), commit, &to.join(path), index)?;
        }
    }
    Ok(())
}
