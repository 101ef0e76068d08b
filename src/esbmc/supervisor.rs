//! Runs a program so that neither it, its children nor its files outlive stc, however stc ends.
//!
//! The program joins the process group of a small shell that waits on a pipe from stc. The pipe closes
//! even when stc is killed, and the shell then kills the group.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use tempfile::TempDir;

/// A line on the pipe means that stc is alive and removes the folder itself.
const WATCH: &str = r#"read -r line || command -p rm -rf -- "$1"; kill -s KILL 0"#;
const POLL: Duration = Duration::from_millis(2);
const MAX_OUTPUT: u64 = 256 << 20;

#[derive(Debug)]
pub struct Supervisor {
    shell: Child,
    folder: TempDir,
}

pub struct Run {
    /// `None` if the program was stopped. Its children then run until the supervisor is dropped.
    pub status: Option<ExitStatus>,
    /// Standard output and standard error together. Empty if it was stopped.
    pub output: String,
}

impl Supervisor {
    pub fn start() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("stc-").tempdir()?;
        let shell = Command::new("/bin/sh")
            .args(["-c", WATCH, "stc-supervisor"])
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { shell, folder })
    }

    /// A scratch folder, which is also the program's `TMPDIR`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Runs `command` until it ends or `stop` says so.
    pub fn run(&self, mut command: Command, stop: &dyn Fn() -> bool) -> io::Result<Run> {
        let (reader, writer) = io::pipe()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || sender.send(read_all(reader)))?;
        command.env("TMPDIR", self.folder()).process_group(self.shell.id().cast_signed());
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut child = Running(command.spawn()?);
        // The command holds the writing end, which must close for the reader to finish.
        drop(command);

        let stopped = Run { status: None, output: String::new() };
        let output = loop {
            match receiver.recv_timeout(POLL) {
                Ok(output) => break output?,
                Err(RecvTimeoutError::Timeout) if stop() => return Ok(stopped),
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(io::Error::other(error)),
            }
        };
        // A program's output closes a moment before it ends.
        let mut pause = Duration::from_micros(20);
        loop {
            match child.0.try_wait()? {
                Some(status) => return Ok(Run { status: Some(status), output }),
                None if stop() => return Ok(stopped),
                None => std::thread::sleep(pause),
            }
            pause = POLL.min(pause * 2);
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if let Some(mut pipe) = self.shell.stdin.take() {
            let _ = pipe.write_all(b"\n");
        }
        let _ = self.shell.wait();
    }
}

/// A child that is killed and reaped on every way out.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn read_all(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if reader.take(MAX_OUTPUT).read_to_end(&mut bytes)? as u64 == MAX_OUTPUT {
        return Err(io::Error::other(format!("it printed more than {} MB", MAX_OUTPUT >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
