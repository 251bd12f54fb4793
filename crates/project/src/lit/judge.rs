//! Asking the user's FileCheck what passes. Only `update-checks` does.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fs, io};

use super::filecheck::FileCheckCall;

/// These choose what FileCheck reads and prints, which is for us to say.
const OUR_FLAGS: [&str; 8] = [
    "input-file",
    "color",
    "dump-input",
    "dump-input-context",
    "dump-input-filter",
    "dump-input-on-failure",
    "v",
    "vv",
];

/// Why a program gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// It could not be started.
    #[error("cannot run `{0}`: {1}")]
    NotStarted(String, io::Error),
    /// A command of the test failed, and said this.
    #[error("a RUN line failed before FileCheck")]
    Failed(String),
    /// A temporary file could not be used.
    #[error("cannot use a temporary file: {0}")]
    Io(#[from] io::Error),
}

/// The user's FileCheck.
#[derive(Clone, Debug)]
pub struct FileCheck {
    program: PathBuf,
}

/// What FileCheck says of some patterns and an input. Lines count from 0.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Whether all patterns hold.
    pub passes: bool,
    /// The line of each pattern that was found, and the line of the input where it was.
    pub matches: Vec<(usize, usize)>,
    /// The lines of the patterns that fail. FileCheck may stop before it has tried them all.
    pub failures: Vec<usize>,
    /// Its first error, without the place.
    pub complaint: String,
}

impl FileCheck {
    /// # Errors
    ///
    /// If the program cannot be started.
    pub fn new(program: PathBuf) -> Result<Self, RunError> {
        let filecheck = Self { program };
        let mut command = Command::new(&filecheck.program);
        let started = command.arg("--version").stdin(Stdio::null()).output();
        started.map_err(|error| filecheck.not_started(error))?;
        Ok(filecheck)
    }

    fn not_started(&self, error: io::Error) -> RunError {
        RunError::NotStarted(self.program.display().to_string(), error)
    }

    /// Holds `input` against the patterns in `checks`, with the flags of `call`.
    ///
    /// # Errors
    ///
    /// If the program cannot be started, or its files cannot be written.
    pub fn judge(
        &self,
        call: &FileCheckCall,
        checks: &[u8],
        input: &[u8],
    ) -> Result<Verdict, RunError> {
        let folder = tempfile::tempdir()?;
        let [checks_path, input_path] = ["checks", "input"].map(|it| folder.path().join(it));
        fs::write(&checks_path, checks)?;
        fs::write(&input_path, input)?;
        let mut command = Command::new(&self.program);
        command.arg(&checks_path).args(["-v", "--dump-input=never"]);
        for (name, value) in &call.flags {
            match value {
                _ if OUR_FLAGS.contains(&name.as_str()) => &mut command,
                Some(value) if name == "D" => command.arg(format!("-D{value}")),
                Some(value) => command.arg(format!("--{name}={value}")),
                None => command.arg(format!("--{name}")),
            };
        }
        // A dump of the input, which these options may ask for, would take the place of the matches.
        if let Ok(options) = std::env::var("FILECHECK_OPTS") {
            let mut options = Vec::from_iter(options.split_whitespace());
            options.retain(|it| !it.contains("-dump-input") && !it.contains("-color"));
            command.env("FILECHECK_OPTS", options.join(" "));
        }
        let done = command.stdin(fs::File::open(input_path)?).output();
        let done = done.map_err(|error| self.not_started(error))?;
        let said = String::from_utf8_lossy(&done.stderr);
        Ok(Verdict {
            passes: done.status.success(),
            ..Verdict::read(&said, &checks_path.to_string_lossy())
        })
    }
}

impl Verdict {
    /// Reads lines such as `checks:3:11: remark: …` and `<stdin>:2:1: note: found here`.
    fn read(said: &str, checks_path: &str) -> Self {
        let (mut verdict, mut found) = (Self::default(), None);
        for line in said.lines() {
            if let Some((number, message)) = message_about(line, checks_path) {
                found = message.starts_with("remark:").then_some(number);
                if let Some(error) = message.strip_prefix("error: ") {
                    verdict.failures.push(number);
                    verdict.complain(error);
                }
            } else if let Some((number, message)) = message_about(line, "<stdin>") {
                if let Some(pattern) = found.take().filter(|_| message == "note: found here") {
                    verdict.matches.push((pattern, number));
                }
            } else if let Some((_, message)) = message_about(line, "command line") {
                verdict.complain(message.strip_prefix("error: ").unwrap_or_default());
            } else if line.starts_with("error: ") || line.starts_with("FileCheck") {
                verdict.complain(line.trim_start_matches("error: "));
            }
        }
        verdict
    }

    fn complain(&mut self, error: &str) {
        if self.complaint.is_empty() {
            error.clone_into(&mut self.complaint);
        }
    }
}

fn message_about<'a>(line: &'a str, file: &str) -> Option<(usize, &'a str)> {
    let (number, rest) = line
        .strip_prefix(file)?
        .strip_prefix(':')?
        .split_once(':')?;
    let number = number.parse::<usize>().ok()?.checked_sub(1)?;
    Some((number, rest.split_once(": ")?.1))
}
