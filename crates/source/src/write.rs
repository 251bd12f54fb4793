//! Replacing a file's contents.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Replaces the contents of the file at `path`, which was `read` to make them. A reader sees the old or the new, never a part.
/// Its owner, permissions, access lists and links stay as they were.
///
/// # Errors
///
/// The file stays as it was if any of that cannot be kept, if the user may not write it, or if it has
/// changed since it was read.
pub fn replace_file(path: &Path, read: &[u8], contents: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    // A rename needs only the right to write the folder.
    let old = OpenOptions::new().write(true).open(&path)?;
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(contents)?;
    copy_access(&old, new.as_file())?;
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    // Windows replaces no file that is open.
    drop(old);
    // This comes last, since all else takes time in which an editor may save.
    if fs::read(&path)? != read {
        return Err(io::Error::other("it has changed since it was read"));
    }
    new.persist(&path)?;
    Ok(())
}

#[cfg(unix)]
fn copy_access(old: &File, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let metadata = old.metadata()?;
    if metadata.nlink() > 1 {
        return Err(io::Error::other(
            "it has another hard link, which would keep the old text",
        ));
    }
    fchown(new, Some(metadata.uid()), Some(metadata.gid()))
        .map_err(|_| io::Error::other("its owner or its group would change"))?;
    // The new file may have inherited an access list from the folder. A file system without extended
    // attributes lists none.
    let names = [old, new]
        .into_iter()
        .flat_map(|file| file.list_xattr().into_iter().flatten());
    for name in names.collect::<Vec<_>>() {
        match old.get_xattr(&name)? {
            wanted if wanted == new.get_xattr(&name)? => {}
            Some(wanted) => new.set_xattr(&name, &wanted)?,
            None => new.remove_xattr(&name)?,
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn copy_access(_: &File, _: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::replace_file;

    #[test]
    fn a_hard_link_is_not_split() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::hard_link(&file, &link).unwrap();
        let error = replace_file(&file, b"old", b"new").unwrap_err();
        assert!(error.to_string().contains("hard link"));
        assert_eq!(fs::read(&file).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_save_in_the_meantime_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        fs::write(&file, "saved").unwrap();
        let error = replace_file(&file, b"old", b"new").unwrap_err();
        assert!(error.to_string().contains("has changed"));
        assert_eq!(fs::read(&file).unwrap(), b"saved");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn access_and_symbolic_links_stay() {
        const ACL: &str = "system.posix_acl_access";
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        symlink(&file, &link).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o660)).unwrap();
        // The owner and user 1 may write, and the group may do nothing.
        let entries = [
            (1u16, 6u16, !0u32),
            (2, 6, 1),
            (4, 0, !0),
            (0x10, 6, !0),
            (0x20, 0, !0),
        ];
        let mut list = 2u32.to_le_bytes().to_vec();
        for (tag, rights, id) in entries {
            list.extend(
                [
                    &tag.to_le_bytes()[..],
                    &rights.to_le_bytes(),
                    &id.to_le_bytes(),
                ]
                .concat(),
            );
        }
        let list = xattr::set(&file, ACL, &list).ok().map(|()| list);

        replace_file(&link, b"old", b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(
            fs::metadata(&file).unwrap().permissions().mode() & 0o777,
            0o660
        );
        assert_eq!(xattr::get(&file, ACL).ok().flatten(), list);
    }
}
