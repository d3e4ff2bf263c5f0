//! A process and its descendants, in the terms of each operating system.
//!
//! The terminal's Ctrl-C does not reach a group, so that an interrupt never looks like a crash.

use std::io;
use std::process::{Child, Command};

#[cfg(unix)]
pub(super) struct Group(rustix::process::Pid);

#[cfg(unix)]
impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let root = std::os::unix::process::CommandExt::process_group(command, 0).spawn()?;
        let group = Self(rustix::process::Pid::from_child(&root));
        Ok((root, group))
    }

    pub(super) fn kill(&mut self) {
        // It fails only for a group that is empty.
        let _ = rustix::process::kill_process_group(self.0, rustix::process::Signal::KILL);
    }
}

/// A job, whose processes end when it is closed: at the latest when mvm ends.
#[cfg(windows)]
pub(super) struct Group(Option<win32job::Job>);

#[cfg(windows)]
impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;
        use win32job::{ExtendedLimitInfo, Job};

        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let root = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // It fails for a process that has ended already.
        let _ = job.assign_process(root.as_raw_handle() as isize);
        Ok((root, Self(Some(job))))
    }

    pub(super) fn kill(&mut self) {
        drop(self.0.take());
    }
}
