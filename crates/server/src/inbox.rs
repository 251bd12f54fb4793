//! What waits to be handled. Messages are read ahead, so that stale work can be left out.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use lsp_server::{Message, RequestId};

use crate::framing;
use crate::params::get;

pub enum Event {
    Message(Message),
    Unreadable,
    /// Some work in the background has ended.
    TaskEnded,
    Closed,
}

pub struct Inbox {
    pub sender: Sender<Event>,
    receiver: Receiver<Event>,
    waiting: VecDeque<Event>,
}

impl Inbox {
    pub fn reading(mut input: impl BufRead + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let events = sender.clone();
        thread::spawn(move || {
            while let Some(body) = framing::read_body(&mut input) {
                let event = framing::parse(body).map_or(Event::Unreadable, Event::Message);
                if events.send(event).is_err() {
                    return;
                }
            }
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

    /// Whether nothing comes before `deadline`.
    pub fn stays_empty(&mut self, deadline: Instant) -> bool {
        if self.is_empty() {
            let timeout = deadline.saturating_duration_since(Instant::now());
            self.waiting.extend(self.receiver.recv_timeout(timeout));
        }
        self.waiting.is_empty()
    }

    pub fn wait(&mut self) -> Event {
        let next = self.waiting.pop_front();
        next.or_else(|| self.receiver.recv().ok())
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
