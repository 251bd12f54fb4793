//! Results that are kept on disk for as long as the files that they were made from stay as they are.
//!
//! The cache is disposable. An entry that is stale, damaged or cannot be written only costs time.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Files;

/// Some file systems count time in steps of two seconds, so a file this new may change unseen.
const SETTLING_TIME: Duration = Duration::from_secs(3);
/// An entry this old is removed when another is written.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const EXTENSION: &str = "entry";

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// A folder of entries. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    /// Another build of the program may make something else of the same files.
    program: Stamp,
    /// Two installed copies keep their entries apart, or each would replace those of the other.
    program_path: PathBuf,
    /// Most entries depend on the same few files.
    stamps: Arc<Mutex<HashMap<PathBuf, Option<Stamp>>>>,
}

/// It changes whenever a file's contents do, or a folder's list of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    length: u64,
    modified: SystemTime,
    /// Where the system has them: the inode, and the time of its last change, which no program can set.
    inode: [i64; 3],
}

#[derive(Serialize, Deserialize)]
struct Header {
    key: Vec<u8>,
    program: Stamp,
    /// Each path that was looked at, with no stamp if nothing was there.
    inputs: Vec<(PathBuf, Option<Stamp>)>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            [
                metadata.ino() as i64,
                metadata.ctime(),
                metadata.ctime_nsec(),
            ]
        };
        #[cfg(not(unix))]
        let inode = [0; 3];
        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok()?,
            inode,
        })
    }
}

impl Cache {
    /// Says which file holds this code, where that is a library and not the running program.
    pub fn name_program(path: PathBuf) {
        PROGRAM.get_or_init(|| path);
    }

    /// The folder that `MLIR_SYNTAX_CACHE` names, or else `mlir-syntax` in the user's cache folder.
    /// There is none if the variable is empty.
    pub fn of_user() -> Option<Self> {
        use etcetera::BaseStrategy;
        let folder = match env::var_os("MLIR_SYNTAX_CACHE") {
            Some(named) if named.is_empty() => return None,
            Some(named) => PathBuf::from(named),
            None => etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("mlir-syntax"),
        };
        Self::in_folder(folder)
    }

    /// `None` if the running program cannot be told from another version.
    pub fn in_folder(folder: PathBuf) -> Option<Self> {
        let program_path = (PROGRAM.get().cloned()).or_else(|| env::current_exe().ok())?;
        Some(Self {
            folder,
            program: Stamp::of(&program_path)?,
            program_path,
            stamps: Arc::default(),
        })
    }

    /// What `make` gives, or gave for the same `key` when all that it read was as it is now. It must read
    /// only through the files that it is handed.
    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        files: &Files,
        make: impl FnOnce(&Files) -> T,
    ) -> T {
        let Ok(key) = postcard::to_stdvec(key) else {
            return make(files);
        };
        let mut hasher = DefaultHasher::new();
        (&key, &self.program_path).hash(&mut hasher);
        let path = self
            .folder
            .join(format!("{:016x}.{EXTENSION}", hasher.finish()));
        if let Some(kept) = self.read(&path, &key, files) {
            return kept;
        }
        let started = SystemTime::now();
        let (made, looked_at) = files.watching(make);
        if let Some(inputs) = settled_inputs(looked_at, files, started) {
            let header = Header {
                key,
                program: self.program,
                inputs,
            };
            self.write(&path, &header, &made);
        }
        made
    }

    fn read<T: DeserializeOwned>(&self, path: &Path, key: &[u8], files: &Files) -> Option<T> {
        let bytes = fs::read(path).ok()?;
        let (checksum, bytes) = bytes.split_first_chunk()?;
        if crc32fast::hash(bytes) != u32::from_le_bytes(*checksum) {
            return None;
        }
        let (header, rest) = postcard::take_from_bytes::<Header>(bytes).ok()?;
        let is_as_it_was =
            |(path, stamp): &(PathBuf, _)| self.stamp(path) == *stamp && !files.is_hidden(path);
        if header.key != key
            || header.program != self.program
            || !header.inputs.iter().all(is_as_it_was)
        {
            return None;
        }
        postcard::from_bytes(rest).ok()
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let mut stamps = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        *stamps
            .entry(path.to_owned())
            .or_insert_with(|| Stamp::of(path))
    }

    /// The entry appears whole or not at all, so two runs may write it at once.
    fn write(&self, path: &Path, header: &Header, value: &impl Serialize) -> Option<()> {
        let bytes = postcard::to_stdvec(&(header, value)).ok()?;
        fs::create_dir_all(&self.folder).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder).ok()?;
        file.write_all(&crc32fast::hash(&bytes).to_le_bytes())
            .ok()?;
        file.write_all(&bytes).ok()?;
        file.persist(path).ok()?;
        static PRUNED: std::sync::Once = std::sync::Once::new();
        PRUNED.call_once(|| self.remove_old_entries());
        Some(())
    }

    fn remove_old_entries(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let age = Stamp::of(&path).and_then(|stamp| stamp.modified.elapsed().ok());
            if age > Some(LIFETIME) && path.extension().is_some_and(|it| it == EXTENSION) {
                drop(fs::remove_file(path));
            }
        }
    }
}

/// `None` if any of them is unsaved, could not be read, or may have changed since the work started.
fn settled_inputs(
    looked_at: HashMap<PathBuf, bool>,
    files: &Files,
    started: SystemTime,
) -> Option<Vec<(PathBuf, Option<Stamp>)>> {
    let mut inputs = Vec::new();
    for (path, was_found) in looked_at {
        let stamp = Stamp::of(&path);
        let is_new = stamp.is_some_and(|it| it.modified + SETTLING_TIME > started);
        if is_new || stamp.is_some() != was_found || files.is_hidden(&path) {
            return None;
        }
        inputs.push((path, stamp));
    }
    Some(inputs)
}
