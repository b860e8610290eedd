//! Which files a call may touch, and writing them so that a crash never leaves half of one.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::config::{Config, FileAccess};
use crate::error::{Error, ErrorKind, Result};

/// The path that a caller's `name` stands for, if the policy allows it. Relative names start at `--files`.
pub(crate) fn locate(config: &Config, name: &str) -> Result<PathBuf> {
    let refuse = |why: String| Err(Error::new(ErrorKind::Blocked, why));
    match (config.file_access, &config.files) {
        (FileAccess::Anywhere, None) => Ok(name.into()),
        (FileAccess::Anywhere, Some(folder)) => Ok(folder.join(name)),
        (FileAccess::Never, _) => refuse("this server neither reads nor writes files".into()),
        (FileAccess::FilesDirOnly, None) => {
            refuse("files are off over MCP; start unbrowser with --files DIR".into())
        }
        (FileAccess::FilesDirOnly, Some(folder)) => {
            let folder = folder.canonicalize().map_err(|cause| Error::file("open --files", folder, cause))?;
            match real_path(&folder.join(name)) {
                Some(path) if path.starts_with(&folder) => Ok(path),
                _ => refuse(format!(
                    "{name:?} is not in an existing folder under --files {}",
                    folder.display()
                )),
            }
        }
    }
}

/// Resolves links and `..`, for a file that need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}

/// The files that a caller names, for a page.
pub(crate) fn uploads(config: &Config, names: &[String]) -> Result<Vec<dom::UploadFile>> {
    let upload = |name: &String| {
        let path = locate(config, name)?;
        Ok(dom::UploadFile {
            bytes: read(&path, config.max_body_bytes)?,
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            mime: mime_guess::from_path(&path).first_raw().unwrap_or("application/octet-stream").into(),
        })
    };
    names.iter().map(upload).collect()
}

/// Reads a regular file of at most `limit` bytes. A pipe or a device could block for ever.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let about = std::fs::metadata(path).map_err(|cause| Error::file("read", path, cause))?;
    if !about.is_file() {
        return Err(Error::file("read", path, "it is not a regular file"));
    }
    if about.len() > limit {
        let message = format!("{} is larger than {limit} bytes (--max-body-bytes)", path.display());
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    std::fs::read(path).map_err(|cause| Error::file("read", path, cause))
}

/// A private (0600) file in `folder` that vanishes unless it is persisted.
pub(crate) fn draft_in(folder: &Path) -> Result<NamedTempFile> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let draft = tempfile::Builder::new().prefix(".unbrowser-").tempfile_in(folder);
    draft.map_err(|cause| Error::file("write in", folder, cause.kind()))
}

/// Replaces `path` in one step with a private file that holds `contents`.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    if std::fs::metadata(path).is_ok_and(|about| !about.is_file()) {
        return Err(Error::file("write", path, "it is not a regular file"));
    }
    let mut draft = draft_in(path.parent().unwrap_or(path))?;
    let written = draft.as_file_mut().write_all(contents).and_then(|()| draft.as_file().sync_all());
    written
        .and_then(|()| Ok(draft.persist(path).map(drop)?))
        .map_err(|cause| Error::file("write", path, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_stays_inside_the_files_folder() {
        let outer = tempfile::tempdir().unwrap();
        let folder = outer.path().canonicalize().unwrap().join("files");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(outer.path().join("secret"), "x").unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(outer.path(), folder.join("link")).unwrap();
        let config = Config {
            file_access: FileAccess::FilesDirOnly,
            files: Some(folder.clone()),
            ..Config::default()
        };

        assert_eq!(locate(&config, "new.txt").unwrap(), folder.join("new.txt"));
        for name in ["../secret", "../new", "link/secret", outer.path().join("secret").to_str().unwrap()] {
            assert_eq!(locate(&config, name).unwrap_err().kind(), ErrorKind::Blocked, "{name}");
        }
    }
}
