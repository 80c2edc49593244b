//! A program and its descendants, and how they all end.
//!
//! They are one process group. On Linux, those that leave the group are caught too.

use std::collections::HashMap;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::Limits;
use super::fork_server::Server;
use super::usage::own_children;
use crate::judge::locked;

/// However busy the cores are, a program gets no more than this many times its limit by the clock.
pub(super) const MAX_STRETCH: u32 = 8;

pub(super) static CORES: LazyLock<u32> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from) as u32);

const FIRST_PAUSE: Duration = Duration::from_micros(10);

static REGISTER: LazyLock<Mutex<GroupRegister>> = LazyLock::new(Mutex::default);
static ALL_ENDING: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct GroupRegister {
    /// When each living group was started.
    living: Vec<Instant>,
    /// The children that are no orphans, if this process adopts any: fork servers, and those that it had before.
    inherited: Option<Vec<Pid>>,
    /// When each adopted process was first seen.
    adopted: HashMap<Pid, Instant>,
}

/// From now on, any new child of this process that outlasts the programs being run is killed, and
/// crashing programs leave no core files. Only for a process that starts no others.
pub fn adopt_orphans() -> io::Result<()> {
    locked(&REGISTER).inherited = Some(own_children());
    let core = process::getrlimit(Resource::Core);
    process::setrlimit(Resource::Core, Rlimit { current: Some(0), ..core })?;
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    Ok(())
}

/// Ends every program that is running, and lets no more start. Call it just before exiting.
pub fn end_all() {
    ALL_ENDING.store(true, Ordering::Relaxed);
    loop {
        let register = locked(&REGISTER);
        if register.living.is_empty() {
            return std::mem::forget(register);
        }
        drop(register);
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub(super) fn are_all_ending() -> bool {
    ALL_ENDING.load(Ordering::Relaxed)
}

/// Starts a process that outlasts the runs, and is not taken for an orphan of one.
pub(super) fn start_helper(mut command: Command) -> io::Result<Child> {
    let _entry = Registration::new();
    let child = command.spawn()?;
    locked(&REGISTER).inherited.iter_mut().for_each(|kept| kept.push(Pid::from_child(&child)));
    Ok(child)
}

/// Each step fails only if its work is done already.
pub(super) fn end_helper(child: &mut Child) {
    let _ = child.kill();
    let _ = child.wait();
    if let Some(kept) = &mut locked(&REGISTER).inherited {
        kept.retain(|&own| own != Pid::from_child(child));
    }
}

pub(super) enum Leader<'a> {
    Launched(Child),
    Forked(&'a mut Server, Pid),
}

/// Dropping it kills all its members.
pub(super) struct ProcessGroup<'a> {
    leader: Leader<'a>,
    pub started: Instant,
    /// How long to sleep before the next look at a leader that gives no sign of its end.
    pause: Duration,
    is_killed: bool,
    _entry: Registration,
}

impl<'a> ProcessGroup<'a> {
    /// The leader must have a process group of its own.
    pub fn start(
        limits: Limits,
        leader: impl FnOnce() -> io::Result<Leader<'a>>,
    ) -> io::Result<Self> {
        let entry = Registration::new();
        let (started, leader) = (entry.0, leader()?);
        let group = Self { started, leader, pause: FIRST_PAUSE, is_killed: false, _entry: entry };
        group.limit_processor_time(limits.time);
        Ok(group)
    }

    pub fn id(&self) -> Pid {
        match &self.leader {
            Leader::Launched(child) => Pid::from_child(child),
            Leader::Forked(_, id) => *id,
        }
    }

    /// How the leader ended. If it has not, this may wait up to `time` for that.
    pub fn status(&mut self, time: Duration) -> io::Result<Option<ExitStatus>> {
        match &mut self.leader {
            Leader::Forked(server, _) => server.status(Some(time)),
            Leader::Launched(child) => {
                if !time.is_zero() {
                    std::thread::sleep(self.pause.min(time));
                    self.pause = time.min(self.pause * 2);
                }
                child.try_wait()
            }
        }
    }

    /// Ends a spinning program even if this process is killed outright.
    #[cfg(target_os = "linux")]
    fn limit_processor_time(&self, time: Duration) {
        let stretch = u64::from((MAX_STRETCH + 1) * *CORES);
        let seconds = Some(time.as_secs().saturating_add(1).saturating_mul(stretch));
        let limit = Rlimit { current: seconds, maximum: seconds };
        // This fails if the program has ended already, or has a lower limit.
        let _ = process::prlimit(Some(self.id()), Resource::Cpu, limit);
    }

    #[cfg(not(target_os = "linux"))]
    fn limit_processor_time(&self, _: Duration) {}

    /// Each step fails only if its work is done already.
    pub fn kill(&mut self) {
        if !std::mem::replace(&mut self.is_killed, true) {
            let _ = process::kill_process_group(self.id(), Signal::KILL);
            match &mut self.leader {
                Leader::Launched(child) => drop(child.kill().and_then(|()| child.wait())),
                Leader::Forked(server, id) => {
                    let _ = process::kill_process(*id, Signal::KILL);
                    let _ = server.status(None);
                }
            }
        }
    }
}

impl Drop for ProcessGroup<'_> {
    fn drop(&mut self) {
        self.kill();
    }
}

struct Registration(Instant);

impl Registration {
    fn new() -> Self {
        let started = Instant::now();
        locked(&REGISTER).living.push(started);
        Self(started)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut register = locked(&REGISTER);
        if let Some(position) = register.living.iter().position(|&started| started == self.0) {
            register.living.swap_remove(position);
        }
        // The children of an orphan are adopted when it dies.
        while register.kill_orphans() {}
    }
}

impl GroupRegister {
    /// An orphan's group is not known, but it cannot be one that started after the orphan was seen.
    fn kill_orphans(&mut self) -> bool {
        let Some(inherited) = &self.inherited else { return false };
        let mut orphans = own_children();
        orphans.retain(|child| !inherited.contains(child));
        self.adopted.retain(|known, _| orphans.contains(known));
        orphans.retain(|&orphan| {
            let seen = *self.adopted.entry(orphan).or_insert_with(Instant::now);
            self.living.iter().all(|&started| seen < started)
                && process::kill_process(orphan, Signal::KILL).is_ok()
        });
        for &orphan in &orphans {
            let _ = process::waitpid(Some(orphan), WaitOptions::empty());
        }
        !orphans.is_empty()
    }
}
