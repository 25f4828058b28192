//! A run's folder, which appears whole and has one writer at a time.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::checkpoint;
use crate::text::{TEMPORARY_PREFIX, sync_folder};

const LOCK: &str = ".lock";

/// Where a new run goes.
pub enum Place {
    Exactly(PathBuf),
    /// `runs/NAME-N`, with the next free number.
    Numbered(String),
}

impl Place {
    /// Refuses a folder that is in use, before any game is played.
    pub fn check(&self) -> Result<()> {
        let Self::Exactly(path) = self else { return Ok(()) };
        let is_leftover = |name: &str| name == LOCK || name.starts_with(TEMPORARY_PREFIX);
        let is_empty = |mut entries: fs::ReadDir| {
            entries.all(|entry| entry.is_ok_and(|entry| is_leftover(&entry.file_name().to_string_lossy())))
        };
        let advice = if path.join(checkpoint::NAME).exists() { "resume it, or choose" } else { "choose" };
        let is_free = !path.exists() || path.read_dir().is_ok_and(is_empty);
        ensure!(
            is_free,
            "{} already exists, and a run never writes over anything; {advice} another --out",
            path.display()
        );
        Ok(())
    }

    fn path(&self) -> PathBuf {
        match self {
            Self::Exactly(path) => path.clone(),
            Self::Numbered(name) => {
                let number = |entry: std::io::Result<fs::DirEntry>| {
                    entry.ok()?.file_name().to_str()?.strip_prefix(name)?.strip_prefix('-')?.parse::<u32>().ok()
                };
                let last = fs::read_dir("runs").into_iter().flatten().filter_map(number).max().unwrap_or(0);
                Path::new("runs").join(format!("{name}-{}", u64::from(last) + 1))
            }
        }
    }
}

/// A folder that this process alone may write.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Makes the folder with what `fill` writes into it, which comes to stand at the same depth.
    pub fn create(place: &Place, fill: impl FnOnce(&Path) -> Result<()>) -> Result<Self> {
        let path = place.path();
        if matches!(place, Place::Exactly(_)) && path.is_dir() {
            let folder = Self::open(&path)?;
            place.check()?;
            return fill(&path).map(|()| folder);
        }
        let whole = std::path::absolute(&path)?;
        let parent = whole.parent().unwrap_or(&whole);
        let cannot_make = || format!("cannot make the folder {}", path.display());
        fs::create_dir_all(parent).with_context(cannot_make)?;
        let draft = tempfile::TempDir::with_prefix_in(TEMPORARY_PREFIX, parent).with_context(cannot_make)?;
        let folder = Self::open(draft.path())?;
        fill(draft.path())?;
        loop {
            let path = place.path();
            match fs::rename(draft.path(), &path) {
                Ok(()) => return sync_folder(parent).with_context(cannot_make).map(|()| Self { path, ..folder }),
                // Another run took the name meanwhile.
                Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty && place.path() != path => {}
                Err(error) => return place.check().and(Err(error).with_context(cannot_make)),
            }
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let lock = File::create(path.join(LOCK)).with_context(|| format!("cannot write in {}", path.display()))?;
        let mut attempt = lock.try_lock();
        // A bot that was being started when its tune was killed holds the lock a moment longer.
        for _ in 0..100 {
            if let Err(TryLockError::WouldBlock) = attempt {
                std::thread::sleep(Duration::from_millis(10));
                attempt = lock.try_lock();
            }
        }
        match attempt {
            Err(TryLockError::WouldBlock) => bail!("another tune is already running in {}", path.display()),
            // Some cluster file systems have no locks.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {}
            locked => locked.with_context(|| format!("cannot lock {}", path.display()))?,
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// Deletes the half-written files of a process that was killed.
    pub fn tidy(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

/// The folder and the checkpoint of a run that is named by either.
pub fn locate(run: &Path) -> (PathBuf, PathBuf) {
    if run.is_file() {
        let folder = run.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        (folder.to_owned(), run.to_owned())
    } else {
        (run.components().collect(), run.join(checkpoint::NAME))
    }
}
