//! How a call from Python is served: without the GIL, and so that Ctrl-C ends it.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use crownshy_base::{error, error::Result, interrupt::Interrupt};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Error;

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

/// This process's threads. Those of a parent are gone after a fork, so a child starts its own.
fn pool() -> Result<Arc<ThreadPool>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = kept.as_ref().filter(|kept| kept.0 == std::process::id()) {
        return Ok(pool.clone());
    }
    let pool =
        Arc::new(ThreadPoolBuilder::new().build().map_err(|cause| error::Error::input("threads", cause))?);
    // Dropping the parent's would wait for threads that are not there.
    std::mem::forget(kept.replace((std::process::id(), pool.clone())));
    Ok(pool)
}

/// A user's own exception comes back as it was raised.
fn refusal(error: error::Error) -> PyErr {
    let message = error.to_string();
    match error {
        error::Error::Function { cause, .. } if cause.is::<PyErr>() => {
            cause.downcast().map_or_else(|_| Error::new_err(message), |raised| *raised)
        }
        _ => Error::new_err(message),
    }
}

/// Does some work without the GIL. Its error, or its panic, becomes `crownshy.Error`.
pub(super) fn detached<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    in_turn(py, Arc::default(), |_: &mut ()| work())
}

/// The same with something that calls take turns at.
///
/// After Ctrl-C this returns at once, and the work goes on to its next look at the interrupt. A day's
/// growth never looks, so the next call waits for it, and finds a whole day.
pub(super) fn in_turn<Shared: Send + 'static, T: Send + 'static>(
    py: Python,
    shared: Arc<Mutex<Shared>>,
    work: impl FnOnce(&mut Shared) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    // A user's function that a run has called is on one of the pool's threads already.
    if rayon::current_thread_index().is_some() {
        let own_run = |_| Error::new_err("a function cannot use the run that is calling it");
        return work(&mut *shared.try_lock().map_err(own_run)?).map_err(refusal);
    }
    let (pool, interrupt, (sender, mut receiver)) =
        (pool().map_err(refusal)?, Interrupt::armed(), mpsc::channel());
    let own = interrupt.clone();
    std::thread::Builder::new().spawn(move || {
        // The lock is taken outside the pool, whose threads may be needed by whoever holds it.
        let mut turn = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let inner = &mut *turn;
        if !own.is_raised() {
            let outcome = pool.install(|| own.during(|| work(inner)));
            // The caller may fork as soon as it has the outcome, and the child must find the lock free.
            drop(turn);
            _ = sender.send(outcome);
        }
    })?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(PATIENCE)) {
            Ok(outcome) => return outcome.map_err(refusal),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| interrupt.raise())?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new_err("the program failed; please report it"));
            }
        }
    }
}
