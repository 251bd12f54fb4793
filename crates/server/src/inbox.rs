//! What waits to be handled. Messages are read ahead, so that stale work can be left out.

use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use lsp_server::{Message, RequestId};

use crate::params::get;

pub enum Event {
    Message(Message),
    Unreadable,
    /// A search in the background has ended.
    Found,
    Closed,
}

pub struct Inbox {
    pub sender: Sender<Event>,
    receiver: Receiver<Event>,
    waiting: VecDeque<Event>,
}

impl Inbox {
    /// lsp-server's own reader would stop at the first message that it cannot parse.
    pub fn reading(mut input: impl BufRead + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let events = sender.clone();
        thread::spawn(move || {
            let read = std::panic::AssertUnwindSafe(|| {
                loop {
                    let event = match Message::read(&mut input) {
                        Ok(Some(message)) => Event::Message(message),
                        Err(error) if error.kind() == ErrorKind::InvalidData => Event::Unreadable,
                        Ok(None) | Err(_) => return,
                    };
                    if events.send(event).is_err() {
                        return;
                    }
                }
            });
            // It panics at a length that no buffer can have.
            drop(std::panic::catch_unwind(read));
            drop(events.send(Event::Closed));
        });
        Self {
            sender,
            receiver,
            waiting: VecDeque::new(),
        }
    }

    pub fn is_empty(&mut self) -> bool {
        self.waiting.extend(self.receiver.try_iter());
        self.waiting.is_empty()
    }

    pub fn wait(&mut self) -> Event {
        (self
            .waiting
            .pop_front()
            .or_else(|| self.receiver.recv().ok()))
        .unwrap_or(Event::Closed)
    }

    /// Whether the client has already taken this request back.
    pub fn is_cancelled(&mut self, id: &RequestId) -> bool {
        !self.is_empty()
            && self.waiting.iter().any(|event| {
                matches!(event, Event::Message(Message::Notification(it))
                    if it.method == "$/cancelRequest" && get::<RequestId>(&it.params, "/id").is_ok_and(|it| it == *id))
            })
    }
}
