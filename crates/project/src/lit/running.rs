//! What a test's commands hand to FileCheck. Only `update-checks --run` runs them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, Path};
use std::process::{Command, Stdio};

use super::directives::is_name_byte;
use super::filecheck::FileCheckCall;
use super::judge::RunError;
use super::script::Script;

const MAX_QUOTED_LINES: usize = 12;

/// Stands in for FileCheck, and keeps the arguments and the input of each call in numbered files.
const RECORDER: &str = r#"set -o pipefail
FileCheck() {
  local call=0
  while [ -e "$MLIR_SYNTAX_CALLS/$call" ]; do call=$((call + 1)); done
  printf '%s\0' "$@" >"$MLIR_SYNTAX_CALLS/$call"
  cat >"$MLIR_SYNTAX_CALLS/$call.input"
  while [ $# -gt 0 ]; do
    case $1 in
      -input-file | --input-file) cat -- "$2" >"$MLIR_SYNTAX_CALLS/$call.input" || return ;;
      -input-file=* | --input-file=*) cat -- "${1#*=}" >"$MLIR_SYNTAX_CALLS/$call.input" || return ;;
    esac
    shift
  done
}
"#;

/// A call of FileCheck, with its input if that is known.
pub type FedCall = (FileCheckCall, Option<Vec<u8>>);

/// What the commands of a test hand to FileCheck.
#[derive(Debug, Default)]
pub struct Ran {
    /// Each call that reads the test's patterns.
    pub calls: Vec<FedCall>,
    /// Where each `RUN` is that was passed over, and why.
    pub passed_over: Vec<(usize, String)>,
}

impl Ran {
    /// The calls of the test `text`, where the one that reads `prefix` is known to get `input`.
    ///
    /// # Errors
    ///
    /// If that does not tell which call it is.
    pub fn given(text: &[u8], prefix: Option<&str>, input: Vec<u8>) -> Result<Self, String> {
        let mut calls = Script::of(text).filecheck_calls();
        if calls.is_empty() {
            let flag = format!("--check-prefix={}", prefix.unwrap_or("CHECK"));
            calls.push(FileCheckCall::of(&["%s".to_owned(), flag]));
        }
        calls.retain(FileCheckCall::reads_test);
        if calls.is_empty() {
            return Err("its RUN lines give FileCheck the patterns of another file".to_owned());
        }
        let mut fitting = Vec::from_iter(0..calls.len());
        fitting.retain(|&it| prefix.is_none_or(|prefix| calls[it].reads(prefix.as_bytes())));
        // `CHECK` alone names the call that reads no other.
        if fitting
            .iter()
            .any(|&it| prefix.is_some() && calls[it].prefixes.len() == 1)
        {
            fitting.retain(|&it| calls[it].prefixes.len() == 1);
        }
        let lists = BTreeSet::from_iter(calls.iter().map(|call| call.prefixes.join(",")));
        let lists = Vec::from_iter(lists).join("`, `");
        let Some(&chosen) = fitting.first() else {
            return Err(format!(
                "no RUN line reads that prefix; they read `{lists}`"
            ));
        };
        if fitting
            .iter()
            .any(|&it| calls[it].prefixes != calls[chosen].prefixes)
        {
            return Err(format!(
                "its RUN lines read `{lists}`; with --prefix, name one that only the line which printed this output reads"
            ));
        }
        let mut calls = Vec::from_iter(calls.into_iter().map(|call| (call, None)));
        calls[chosen].1 = Some(input);
        let passed_over = Vec::new();
        Ok(Self { calls, passed_over })
    }
}

/// Runs the `RUN` lines of the test at `path` in Bash, in a temporary folder, up to the last FileCheck.
///
/// # Errors
///
/// If one of them fails.
pub fn run_up_to_filecheck(path: &Path, text: &[u8]) -> Result<Ran, RunError> {
    let (mut ran, mut lines, mut needed) = (Ran::default(), Vec::new(), 0);
    let whole = Script::of(text);
    // Checks that are meant to fail must not be made to pass.
    if let (Some(excuse), Some((at, _))) = (whole.excuse, whole.commands.first()) {
        ran.passed_over.push((*at, excuse.to_string()));
        return Ok(ran);
    }
    let other_names = other_names_of_filecheck(&whole);
    for (at, command) in whole.commands {
        let mut script = Script::default();
        script.add(&command);
        let mut calls = script.filecheck_calls();
        let has_call = !calls.is_empty();
        calls.retain(FileCheckCall::reads_test);
        match with_variables(&command) {
            Ok(line) => {
                lines.push(format!("{{ {line}\n}} || exit\n"));
                if !calls.is_empty() {
                    needed = lines.len();
                } else if has_call {
                    let reason = "its FileCheck reads another file".to_owned();
                    ran.passed_over.push((at, reason));
                }
            }
            Err(unknown) => {
                let reason = format!("only lit knows what `{unknown}` stands for");
                ran.passed_over.push((at, reason));
                ran.calls.extend(calls.into_iter().map(|call| (call, None)));
            }
        }
    }
    if needed > 0 {
        let calls = record_calls(
            &path::absolute(path)?,
            &(other_names + &lines[..needed].concat()),
        )?;
        ran.calls.splice(..0, calls);
    }
    Ok(ran)
}

/// Shell functions that send a name such as `FileCheck-22` or `bin/FileCheck` to the recorder too.
fn other_names_of_filecheck(script: &Script) -> String {
    let is_plain = |word: &str| {
        word.bytes()
            .all(|it| is_name_byte(it) || b"./".contains(&it))
    };
    let programs = script
        .pipelines
        .iter()
        .flatten()
        .filter_map(|words| words.first());
    let names = programs.filter(|word| {
        let name = word.rsplit('/').next().unwrap_or_default();
        name.to_lowercase().starts_with("filecheck") && *word != "FileCheck" && is_plain(word)
    });
    names
        .map(|name| format!("{name}() {{ FileCheck \"$@\"; }}\n"))
        .collect()
}

fn record_calls(test: &Path, commands: &str) -> Result<Vec<FedCall>, RunError> {
    let folder = tempfile::tempdir()?;
    let [calls, work, script] = ["calls", "work", "script"].map(|it| folder.path().join(it));
    fs::create_dir(&calls)?;
    fs::create_dir(&work)?;
    fs::write(&script, format!("{RECORDER}{commands}"))?;
    let name = test.file_name().unwrap_or_default();
    let mut bash = Command::new("bash");
    bash.arg(script).current_dir(&work).stdin(Stdio::null());
    bash.env("MLIR_SYNTAX_CALLS", &calls)
        .env("MLIR_SYNTAX_TEST", test)
        .env("MLIR_SYNTAX_FOLDER", test.parent().unwrap_or(test))
        .env("MLIR_SYNTAX_NAME", name)
        .env("MLIR_SYNTAX_WORK", &work)
        .env("MLIR_SYNTAX_TEMP", work.join(name).with_extension("tmp"));
    // The commands run elsewhere, and must still find a tool in a folder such as `build/bin`.
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&folders).filter_map(|it| path::absolute(it).ok());
    if let Ok(folders) = std::env::join_paths(folders) {
        bash.env("PATH", folders);
    }
    let done = bash.output();
    let done = done.map_err(|error| RunError::NotStarted("bash".to_owned(), error))?;
    if !done.status.success() {
        let said = String::from_utf8_lossy(&done.stderr);
        let said = said.lines().take(MAX_QUOTED_LINES);
        return Err(RunError::Failed(Vec::from_iter(said).join("\n")));
    }
    let mut recorded = Vec::new();
    for number in 0.. {
        let Ok(arguments) = fs::read(calls.join(number.to_string())) else {
            break;
        };
        let arguments = String::from_utf8_lossy(&arguments);
        let arguments = Vec::from_iter(arguments.split_terminator('\0').map(str::to_owned));
        let call = FileCheckCall::of(&arguments);
        if call.check_file.as_deref() == Some(&*test.to_string_lossy()) {
            let input = fs::read(calls.join(format!("{number}.input")))?;
            recorded.push((call, Some(input)));
        }
    }
    Ok(recorded)
}

/// A command with shell variables for lit's own substitutions, so that no path is read as code.
/// The error is the first substitution that only a project's configuration defines.
fn with_variables(command: &str) -> Result<String, String> {
    let (mut line, mut rest, mut quote) = (String::new(), command, None);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        if first != '%' {
            line.push(first);
            match (quote, first) {
                (None | Some('"'), '\\') if rest.starts_with(['"', '\'', '\\']) => {
                    line += &rest[..1];
                    rest = &rest[1..];
                }
                (None, '"' | '\'') => quote = Some(first),
                (Some(open), _) if open == first => quote = None,
                _ => {}
            }
            continue;
        }
        let start = usize::from(rest.starts_with('/'));
        let length = match rest.as_bytes() {
            [b'%', ..] => 1,
            [b'{', ..] => rest.find('}').map_or(1, |end| end + 1),
            bytes => start + bytes[start..].iter().take_while(is_letter).count(),
        };
        let (variable, length) = match &rest[start..length] {
            "s" => ("TEST", length),
            "S" | "p" => ("FOLDER", length),
            "T" => ("WORK", length),
            "basename_t" => ("NAME", length),
            name if name == "t" || name.starts_with("t_") => ("TEMP", start + 1),
            name => {
                line += match name {
                    "" | "%" => "%",
                    "{fs-sep}" => "/",
                    "{pathsep}" => ":",
                    // Within quotes it is likelier to be a value's name, or a format.
                    _ if quote.is_some() && !name.starts_with('{') => {
                        line.push('%');
                        continue;
                    }
                    _ => return Err(format!("%{name}")),
                };
                rest = &rest[length - start..];
                continue;
            }
        };
        line += &match quote {
            None => format!("\"$MLIR_SYNTAX_{variable}\""),
            Some('"') => format!("${{MLIR_SYNTAX_{variable}}}"),
            Some(_) => format!("'\"$MLIR_SYNTAX_{variable}\"'"),
        };
        rest = &rest[length..];
    }
    Ok(line)
}

fn is_letter(byte: &&u8) -> bool {
    byte.is_ascii_alphabetic() || **byte == b'_'
}

#[cfg(test)]
mod tests {
    use super::with_variables;

    #[test]
    fn a_path_is_never_read_as_code() {
        let line = with_variables(r#"a %s "b=%S/c" 'd %t.x' 100%% '%arg0'"#).unwrap();
        let wanted = r#"a "$MLIR_SYNTAX_TEST" "b=${MLIR_SYNTAX_FOLDER}/c" 'd '"$MLIR_SYNTAX_TEMP"'.x' 100% '%arg0'"#;
        assert_eq!(line, wanted);
    }

    #[test]
    fn a_substitution_of_the_project_is_named() {
        assert_eq!(with_variables("%shlib %s"), Err("%shlib".to_owned()));
        assert_eq!(with_variables("a '%{run}'"), Err("%{run}".to_owned()));
    }
}
