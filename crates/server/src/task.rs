//! Work on another thread, which wakes the session when it ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::inbox::Event;

/// The result comes through the receiver, which is disconnected instead if the work panics.
pub fn spawn<T: Send + 'static>(
    events: &Sender<Event>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Receiver<T> {
    let (sender, result) = mpsc::channel();
    let events = events.clone();
    thread::spawn(move || {
        drop(catch_unwind(AssertUnwindSafe(move || {
            drop(sender.send(work()))
        })));
        drop(events.send(Event::TaskEnded));
    });
    result
}

/// In the common pool of threads, the analysis of an open file would queue behind long work.
pub fn in_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
