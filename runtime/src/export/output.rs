//! Writes the many short lines of a large graph cheaply, and under a budget.

use std::io::{self, BufWriter, Write};

use crate::graph::{Budget, Stopped};

/// Gives `write` a buffer in front of `out`, and counts what passes it as work.
pub(super) fn buffered(
    out: &mut dyn Write,
    budget: &Budget,
    write: impl FnOnce(&mut Output) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, Metered { out, budget });
    write(&mut out)?;
    out.flush()
}

pub(super) type Output<'a> = BufWriter<Metered<'a>>;

pub(super) struct Metered<'a> {
    out: &'a mut dyn Write,
    budget: &'a Budget,
}

impl Write for Metered<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const BYTES_PER_STEP: usize = 32;

        self.budget.work(bytes.len() / BYTES_PER_STEP)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl From<Stopped> for io::Error {
    fn from(stopped: Stopped) -> Self {
        Self::other(stopped)
    }
}

/// A text or a number.
pub(super) trait Piece {
    fn put(&self, out: &mut impl Write) -> io::Result<()>;
}

impl Piece for str {
    #[inline]
    fn put(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.as_bytes())
    }
}

impl Piece for u32 {
    #[inline]
    fn put(&self, out: &mut impl Write) -> io::Result<()> {
        itoa::Buffer::new().format(*self).put(out)
    }
}

/// Writes [`Piece`]s, several times as fast as `write!` does.
macro_rules! put {
    ($out:expr, $($piece:expr),+) => {{
        use $crate::export::output::Piece as _;
        $($piece.put($out)?;)+
    }};
}

pub(super) use put;
