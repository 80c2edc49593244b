//! A program that has started once, and forks a copy of itself for each run.
//!
//! Its standard output is a socket, on which it first sends its process id. A request
//! is the arguments, each between two NULs, with the copy's three standard streams. The server answers with
//! the copy's id, and later with its wait status. It reaps the copy only at the next request, so
//! the id cannot pass to another process while it is in use.

use std::ffi::OsString;
use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::net::{self, SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::Pid;

use super::{Recipe, group, nameless_file, watch};
use crate::judge::locked;

pub const NATIVE_SERVER: &str = include_str!("fork_server.c");
const PYTHON_SERVER: &str = include_str!("fork_server.py");

const LONGEST_REQUEST: usize = 1 << 14;

/// A server that says nothing for so long is given up.
const PATIENCE: Duration = Duration::from_secs(10);

/// Copies share their server's hash seeds and addresses. So the first server makes this many, each
/// later one so many more than the last, and none more than the most.
const FIRST_LIFETIME: u32 = 4;
const MAX_LIFETIME: u32 = 200;

/// How a program is made a fork server.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Forking {
    /// It is a command, or in a language that has no server.
    #[default]
    Never,
    /// Its language has a server, which cannot be used here.
    Unavailable,
    Preloading(PathBuf),
    Python,
}

/// The servers of one program that no thread is using.
#[derive(Debug, Default)]
pub struct Servers {
    idle: Mutex<Vec<Server>>,
    started: AtomicU32,
    is_dropped: AtomicBool,
    is_broken: AtomicBool,
}

#[derive(Debug)]
pub struct Server {
    process: Child,
    socket: OwnedFd,
    /// A copy must get as many arguments as its server did.
    arguments: usize,
    runs_left: u32,
    /// Whether the last copy's status is still to be read.
    is_busy: bool,
}

impl Servers {
    /// From now on the program is launched plainly. Tells whether it was ever forked.
    pub fn give_up(&self) -> bool {
        locked(&self.idle).clear();
        !self.is_dropped.swap(true, Ordering::Relaxed) && self.started.load(Ordering::Relaxed) > 0
    }

    pub fn are_dropped(&self) -> bool {
        self.is_dropped.load(Ordering::Relaxed)
    }

    pub fn note_broken(&self) {
        self.is_broken.store(true, Ordering::Relaxed);
        self.give_up();
    }

    pub fn are_broken(&self) -> bool {
        self.is_broken.load(Ordering::Relaxed)
    }

    /// `None` if the program is to be launched plainly.
    pub fn take(&self, recipe: &Recipe, arguments: &[OsString]) -> Option<Server> {
        let length: usize = arguments.iter().map(|word| word.len() + 1).sum();
        if self.are_dropped() || length >= LONGEST_REQUEST {
            return None;
        }
        let idle = locked(&self.idle).pop_if(|server| server.arguments == arguments.len());
        idle.or_else(|| {
            let mut command = recipe.command(&[]);
            match &recipe.forking {
                Forking::Never | Forking::Unavailable => return None,
                Forking::Preloading(library) => {
                    command.env("LD_PRELOAD", library).env("LD_BIND_NOW", "1")
                }
                Forking::Python => command.args(["-c", PYTHON_SERVER]),
            };
            command.args(arguments);
            let runs = FIRST_LIFETIME * (1 + self.started.fetch_add(1, Ordering::Relaxed));
            let server = Server::start(command, arguments.len(), runs.min(MAX_LIFETIME));
            server.inspect_err(|_| self.note_broken()).ok()
        })
    }

    pub fn put_back(&self, server: Server) {
        if server.runs_left > 0 && !server.is_busy {
            locked(&self.idle).push(server);
        }
    }
}

impl Server {
    fn start(mut command: Command, arguments: usize, runs_left: u32) -> io::Result<Self> {
        let (socket, other) = socket_pair()?;
        command.stdin(nameless_file()?).stdout(other).stderr(Stdio::null());
        let process = group::start_helper(command)?;
        let server = Self { process, socket, arguments, runs_left, is_busy: false };
        let is_ready = server.receive(PATIENCE)? == Some(server.process.id() as i32);
        is_ready.then_some(server).ok_or(io::ErrorKind::InvalidData.into())
    }

    /// `None` if no number comes in time.
    fn receive(&self, time: Duration) -> io::Result<Option<i32>> {
        if watch::wait_for(&mut [PollFd::new(&self.socket, PollFlags::IN)], time)? == 0 {
            return Ok(None);
        }
        let mut bytes = [0; 8];
        match rustix::io::retry_on_intr(|| rustix::io::read(&self.socket, &mut bytes))? {
            4 => Ok(bytes.first_chunk().copied().map(i32::from_ne_bytes)),
            _ => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }

    /// Starts a copy, which leads a process group of its own.
    pub fn fork(&mut self, arguments: &[OsString], streams: [BorrowedFd; 3]) -> io::Result<Pid> {
        let words = arguments.iter().flat_map(|word| word.as_encoded_bytes().iter().chain(&[0]));
        let request: Vec<u8> = [&0].into_iter().chain(words).copied().collect();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&streams));
        (self.runs_left, self.is_busy) = (self.runs_left - 1, true);
        net::sendmsg(&self.socket, &[IoSlice::new(&request)], &mut control, SendFlags::empty())?;
        self.receive(PATIENCE)?.and_then(Pid::from_raw).ok_or(io::ErrorKind::TimedOut.into())
    }

    /// How the copy ended, if it does so within this time.
    pub fn status(&mut self, time: Option<Duration>) -> io::Result<Option<ExitStatus>> {
        let status = if self.is_busy { self.receive(time.unwrap_or(PATIENCE))? } else { None };
        self.is_busy &= status.is_none();
        Ok(status.map(ExitStatus::from_raw))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        group::end_helper(&mut self.process);
    }
}

#[cfg(target_os = "linux")]
fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    let (family, kind) = (net::AddressFamily::UNIX, net::SocketType::SEQPACKET);
    Ok(net::socketpair(family, kind, net::SocketFlags::CLOEXEC, None)?)
}

#[cfg(not(target_os = "linux"))]
fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Err(io::ErrorKind::Unsupported.into())
}
