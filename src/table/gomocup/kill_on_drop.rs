//! Starts a program so that it, and every process that it starts, is killed when a [`KillOnDrop`]
//! is dropped. The operating system does the killing, so it also happens if we crash or get `kill
//! -9`.

use std::io;
use std::process::{Child, Command};

/// On Unix, a shell that shares a process group with the program. It waits for its standard input
/// to close, which happens when we drop it or die, and then kills the whole group.
#[cfg(unix)]
pub(super) struct KillOnDrop(Child);

#[cfg(unix)]
impl KillOnDrop {
    pub(super) fn spawn(program: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        use std::sync::Mutex;

        // macOS makes a pipe and marks it close-on-exec in two steps. A program that another thread
        // started between them would inherit the pipe, and hold it open.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _lock = ONE_AT_A_TIME.lock();

        let mut shell = Command::new("/bin/sh");
        // `read` waits for the input to close. To `kill`, process 0 means the shell's whole group.
        // To `process_group`, 0 means a new group, whose id is the shell's own.
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = Self(shell.spawn()?);
        Ok((program.process_group(guard.0.id() as i32).spawn()?, guard))
    }
}

#[cfg(unix)]
impl Drop for KillOnDrop {
    fn drop(&mut self) {
        // `wait` closes the shell's standard input before it waits. It fails only if the shell has
        // already gone.
        let _ = self.0.wait();
    }
}

/// On Windows, a job object. Its processes are killed when its last handle closes.
#[cfg(windows)]
pub(super) struct KillOnDrop {
    _job: win32job::Job,
}

#[cfg(windows)]
impl KillOnDrop {
    pub(super) fn spawn(program: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::sync::OnceLock;

        use win32job::{ExtendedLimitInfo, Job};

        let new_job =
            || Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
        // The program may start a process before it has been put in its job. We put ourselves in a
        // job too, so that such a process is at least killed when we end.
        static OURS: OnceLock<Option<Job>> = OnceLock::new();
        OURS.get_or_init(|| new_job().ok().filter(|job| job.assign_current_process().is_ok()));

        let (job, mut child) = (new_job()?, program.spawn()?);
        match job.assign_process(child.as_raw_handle() as isize) {
            // A program that has ended already can't be assigned. That is noticed when it doesn't
            // answer.
            Err(error) if child.try_wait()?.is_none() => child.kill().and(Err(error.into())),
            _ => Ok((child, Self { _job: job })),
        }
    }
}
