//! Stopping long work that changes no run, such as a picture or a file, when its caller no longer waits for it.

use std::{
    cell::RefCell,
    io::{self, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// Once it is raised, work may end with any result, since nobody reads that. The default is never raised.
#[derive(Clone, Default)]
pub struct Interrupt(Option<Arc<AtomicBool>>);

thread_local! {
    static CURRENT: RefCell<Interrupt> = RefCell::default();
}

impl Interrupt {
    /// That of the call which this thread serves. Ask before a parallel loop and never inside one,
    /// where a thread also helps with other calls.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    pub fn is_raised(&self) -> bool {
        self.0.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn check(&self) -> io::Result<()> {
        // Readers and writers would try again after `ErrorKind::Interrupted`.
        if self.is_raised() { Err(io::Error::other("it was interrupted")) } else { Ok(()) }
    }
}

impl Interrupt {
    pub fn armed() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn raise(&self) {
        self.0.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    /// Makes it the current one while `work` lasts.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Outer(Interrupt);
        impl Drop for Outer {
            fn drop(&mut self) {
                CURRENT.set(self.0.clone());
            }
        }
        let _outer = Outer(CURRENT.replace(self.clone()));
        work()
    }
}

/// A stream that fails once the current interrupt is raised.
pub struct Interruptible<Stream>(pub Stream);

impl<Stream: Read> Read for Interruptible<Stream> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        CURRENT.with_borrow(Interrupt::check).and_then(|()| self.0.read(buffer))
    }
}

impl<Stream: Write> Write for Interruptible<Stream> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        CURRENT.with_borrow(Interrupt::check).and_then(|()| self.0.write(buffer))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
