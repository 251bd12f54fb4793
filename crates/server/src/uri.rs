//! Between `file:` URIs and paths. Clients differ in what they escape, so reading is lenient.

use std::path::{self, Path, PathBuf};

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

pub fn from_path(path: &Path) -> String {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let text = path.to_string_lossy();
    let text = text
        .trim_start_matches(r"\\?\")
        .replace(path::MAIN_SEPARATOR, "/");
    format!(
        "file:///{}",
        utf8_percent_encode(text.trim_start_matches('/'), ESCAPED)
    )
}

#[cfg(all(test, unix))]
mod tests {
    use std::path::Path;

    #[test]
    fn any_escaping_gives_the_same_path() {
        let path = Path::new("/a b/é#.td");
        assert_eq!(super::from_path(path), "file:///a%20b/%C3%A9%23.td");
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
