//! An operation, seen through its definition.

mod capture;
pub mod division;
mod items;
mod matched;
mod next;
mod read;
mod reading;
mod search;
mod subject;
mod tokens;

pub use matched::Matched;
pub use next::{Progress, Wanted};
pub use reading::{Form, Misfit, Placed, Reading, Spelled, Types};
pub use subject::Subject;
