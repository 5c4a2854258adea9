//! Starts a program so that it, and all that it starts, ends when its [`Leash`] is dropped. The
//! system sees to that, so it holds however we end, even by `kill -9`. On Windows, what a program
//! starts in its very first moment ends only when we do.

use std::io;
use std::process::{Child, Command};

/// A shell that waits on a pipe from us, and then kills its process group, which is the program's too.
#[cfg(unix)]
pub(super) struct Leash(Child);

#[cfg(unix)]
impl Leash {
    pub(super) fn spawn(program: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        use std::sync::Mutex;

        // macOS makes a pipe and marks it as private in two steps, between which a program that
        // another thread starts would inherit it, and hold it open.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let leash = Self(shell.spawn()?);
        Ok((program.process_group(leash.0.id() as i32).spawn()?, leash))
    }
}

#[cfg(unix)]
impl Drop for Leash {
    fn drop(&mut self) {
        // This closes the pipe first. It fails only for a shell that has already gone.
        let _ = self.0.wait();
    }
}

/// A job object, whose processes are ended when its last handle closes.
#[cfg(windows)]
pub(super) struct Leash {
    _job: win32job::Job,
}

#[cfg(windows)]
impl Leash {
    pub(super) fn spawn(program: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::sync::OnceLock;

        use win32job::{ExtendedLimitInfo, Job};

        let new_job =
            || Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
        // What a program starts before it is in its own job is at least in ours.
        static OURS: OnceLock<Option<Job>> = OnceLock::new();
        OURS.get_or_init(|| new_job().ok().filter(|job| job.assign_current_process().is_ok()));

        let (job, mut child) = (new_job()?, program.spawn()?);
        match job.assign_process(child.as_raw_handle() as isize) {
            // One that has ended already can't be assigned, and is noticed when it doesn't answer.
            Err(error) if child.try_wait()?.is_none() => child.kill().and(Err(error.into())),
            _ => Ok((child, Self { _job: job })),
        }
    }
}
