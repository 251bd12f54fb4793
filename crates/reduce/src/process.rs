//! Running a program so that nothing of it is left afterwards.

use std::io;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use crate::failure::Ending;

const SHORTEST_NAP: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(25);

/// Runs `command` until it ends, its time is up or it is cancelled, and then ends every process that it
/// has started. A cancelled run counts as out of time.
pub fn run(
    command: Command,
    time_limit: Duration,
    is_cancelled: &dyn Fn() -> bool,
) -> io::Result<Ending> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let (mut child, start) = (command.spawn()?, Instant::now());
    let ending = loop {
        match child.try_wait() {
            Ok(None) if start.elapsed() < time_limit && !is_cancelled() => {}
            ended => break ended,
        }
        thread::sleep((start.elapsed() / 20).clamp(SHORTEST_NAP, LONGEST_NAP));
    };
    // This fails if no process is left.
    let _ = child.start_kill();
    match ending? {
        Some(status) => Ok(Ending::Status(status)),
        None => child.wait().map(|_| Ending::TimedOut),
    }
}
