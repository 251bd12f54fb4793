//! Between `file:` URIs and paths. Clients differ in what they escape, so reading is lenient.

use std::path::{self, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// `None` for another scheme, as an unsaved buffer has.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8_lossy();
    let local = (decoded
        .strip_prefix("//localhost")
        .or_else(|| decoded.strip_prefix("//")))
    .filter(|rest| rest.starts_with('/'))
    .unwrap_or(&decoded);
    let has_drive = cfg!(windows) && local.as_bytes().get(2) == Some(&b':');
    Some(PathBuf::from(&local[usize::from(has_drive)..]))
}

pub fn from_path(path: &Path) -> Uri {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    from_slashed(&path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/"))
}

/// A path on a network share starts with its host, and on Windows any path may start with `//?/`.
fn from_slashed(path: &str) -> Uri {
    let escaped = |text| utf8_percent_encode(text, ESCAPED);
    let local = path.strip_prefix("//?/").unwrap_or(path);
    match path.strip_prefix("//?/UNC/").or(local.strip_prefix("//")) {
        Some(shared) => format!("file://{}", escaped(shared)).into(),
        None => format!("file:///{}", escaped(local.trim_start_matches('/'))).into(),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::path::Path;

    #[test]
    fn a_network_share_keeps_its_host() {
        let uri = "file://host/share/a.td";
        assert_eq!(super::from_path(&super::to_path(uri).unwrap()).0, uri);
        assert_eq!(super::from_slashed("//?/UNC/host/share/a.td").0, uri);
        assert_eq!(super::from_slashed("//?/C:/a.td").0, "file:///C%3A/a.td");
    }

    #[test]
    fn any_escaping_gives_the_same_path() {
        let path = Path::new("/a b/é#.td");
        assert_eq!(super::from_path(path).0, "file:///a%20b/%C3%A9%23.td");
        for uri in [
            "file:///a%20b/%c3%a9%23.td",
            "file://localhost/a b/é%23.td",
            "file:/a%20b/é%23.td",
        ] {
            assert_eq!(super::to_path(uri).as_deref(), Some(path));
        }
        assert_eq!(super::to_path("untitled:Untitled-1"), None);
    }
}
