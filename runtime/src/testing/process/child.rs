//! An adapter's operating-system process, which ends together with all that it started.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{self, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::group::Group;
use super::lock;

/// How much of the end of standard error is kept.
const LOG_BYTES: usize = 16 << 10;
/// How long a process may take to exit once its input is closed.
const EXIT_GRACE: Duration = Duration::from_secs(2);
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// Every adapter that may be running.
static TREES: Mutex<Vec<Weak<Mutex<Tree>>>> = Mutex::new(Vec::new());

/// Ends this process, and the adapters that its destructors then cannot.
#[cfg(feature = "cli")]
pub(crate) fn exit_with_adapters(code: i32) -> ! {
    // The lock stays held, so that no further one starts.
    let trees = lock(&TREES);
    trees.iter().filter_map(Weak::upgrade).for_each(|tree| lock(&tree).kill());
    process::exit(code)
}

pub(super) struct Child {
    input: Option<ChildStdin>,
    tree: Arc<Mutex<Tree>>,
    log: Arc<Mutex<VecDeque<u8>>>,
    log_reader: JoinHandle<()>,
}

/// The process with its descendants.
struct Tree {
    root: process::Child,
    group: Group,
    status: Option<ExitStatus>,
    /// When a write that is under way counts as stuck.
    write_deadline: Option<Instant>,
}

impl Child {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Self, ChildStdout)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut trees = lock(&TREES);
        let (mut root, group) = Group::spawn(command)?;
        let input = root.stdin.take();
        let output = root.stdout.take().expect("standard output is piped");
        let errors = root.stderr.take().expect("standard error is piped");

        let tree = Arc::new(Mutex::new(Tree { root, group, status: None, write_deadline: None }));
        trees.retain(|tree| tree.strong_count() > 0);
        trees.push(Arc::downgrade(&tree));
        let watched = Arc::clone(&tree);
        thread::spawn(move || watch(&watched));
        let log = Arc::default();
        let tail = Arc::clone(&log);
        let log_reader = thread::spawn(move || keep_tail(errors, &tail));
        let child = Self { input, tree, log, log_reader };
        Ok((child, output))
    }

    /// Writes to the process, and kills it if it has not read the bytes by `deadline`.
    pub(super) fn write(&mut self, bytes: &[u8], deadline: Instant) -> io::Result<()> {
        let input = self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        lock(&self.tree).write_deadline = Some(deadline);
        let written = input.write_all(bytes);
        lock(&self.tree).write_deadline = None;
        written
    }

    /// Gives a way to learn, from another thread, how the process ended.
    pub(super) fn obituary(&self) -> impl FnOnce() -> String + Send + 'static {
        let tree = Arc::clone(&self.tree);
        move || match await_exit(&tree, EXIT_GRACE) {
            Some(status) => format!("the adapter ended ({status})"),
            None => "the adapter closed its standard output".into(),
        }
    }

    pub(super) fn kill(&self) {
        lock(&self.tree).kill();
    }

    pub(super) fn clear_log(&self) {
        lock(&self.log).clear();
    }

    /// The end of standard error.
    pub(super) fn log(&self) -> String {
        // The last words come through a pipe and a thread of their own.
        let deadline = Instant::now() + Duration::from_millis(30);
        while !self.log_reader.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        String::from_utf8_lossy(lock(&self.log).make_contiguous()).into_owned()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.input = None;
        await_exit(&self.tree, EXIT_GRACE);
        self.kill();
    }
}

impl Tree {
    /// The exit status, if the root has ended; its descendants then end too.
    fn poll(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() && !matches!(self.root.try_wait(), Ok(None)) {
            self.kill();
        }
        self.status
    }

    fn kill(&mut self) {
        if self.status.is_none() {
            self.group.kill();
            // It fails only for a process that has ended.
            let _ = self.root.kill();
            self.status = Some(self.root.wait().unwrap_or_default());
        }
    }
}

fn await_exit(tree: &Mutex<Tree>, limit: Duration) -> Option<ExitStatus> {
    let deadline = Instant::now() + limit;
    loop {
        let status = lock(tree).poll();
        if status.is_some() || Instant::now() >= deadline {
            return status;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// Frees the pipes when they would block for ever: a descendant holds them after the root has
/// ended, or the process does not read.
fn watch(tree: &Mutex<Tree>) {
    loop {
        thread::sleep(WATCH_INTERVAL);
        let mut tree = lock(tree);
        if tree.write_deadline.is_some_and(|end| Instant::now() > end) {
            tree.kill();
        }
        if tree.poll().is_some() {
            return;
        }
    }
}

fn keep_tail(mut from: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; LOG_BYTES];
    while let Ok(length @ 1..) = from.read(&mut chunk) {
        let mut tail = lock(tail);
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(LOG_BYTES);
        tail.drain(..excess);
    }
}
