//! Going on within a statement, for a caller that wants as much of each record as can be had.

use super::Builder;
use crate::fault::{Fault, Result};

impl Builder<'_> {
    /// Runs `work`. If faults are forgiven, one in it gives `None` and makes the statement's records unsound.
    pub(super) fn forgiving<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let depths = (self.instance_depth, self.resolve_depth);
        let fault = match work(self) {
            Ok(made) => return Ok(Some(made)),
            Err(fault) => fault,
        };
        self.forgive(fault)?;
        (self.instance_depth, self.resolve_depth) = depths;
        if let Some(trace) = &mut self.trace {
            trace.is_doubtful = true;
        }
        Ok(None)
    }

    /// Notes a fault that costs nothing, or gives it back if faults are not forgiven.
    pub(super) fn forgive(&mut self, fault: Box<Fault>) -> Result<()> {
        match &mut self.trace {
            Some(trace) if trace.forgives && !fault.is_limit => {
                trace.add(*fault);
                Ok(())
            }
            _ => Err(fault),
        }
    }
}
