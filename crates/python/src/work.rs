//! Long work, which lets other Python threads run.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// That of the command's main thread. A Python thread's own may be much smaller.
const STACK_BYTES: usize = 8 << 20;

/// With the process that started it.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

/// After a `fork`, as in `multiprocessing`, a pool has no threads left, and would wait for them forever.
fn pool() -> PyResult<Arc<ThreadPool>> {
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((process, pool)) = &*kept
        && *process == std::process::id()
    {
        return Ok(Arc::clone(pool));
    }
    let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool = Arc::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?);
    std::mem::forget(kept.replace((std::process::id(), Arc::clone(&pool))));
    Ok(pool)
}

/// Runs `work` without the GIL.
pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let pool = pool()?;
    py.detach(|| pool.install(work))
}

/// As [`run`], with a lock. It is taken outside the pool, whose threads take up other work as they wait,
/// and could come to wait for themselves.
pub fn run_with<Held: Send + Sync, T: Send>(
    py: Python<'_>,
    lock: &Mutex<Held>,
    work: impl FnOnce(&Held) -> PyResult<T> + Send,
) -> PyResult<T> {
    let pool = pool()?;
    py.detach(|| {
        let held = &*lock.lock().unwrap_or_else(PoisonError::into_inner);
        pool.install(|| work(held))
    })
}
