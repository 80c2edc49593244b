//! What Linux tells of a process and its descendants. Any of them may end while it is read, and
//! then counts for nothing.

use std::io::Read;
use std::iter;
use std::sync::LazyLock;
use std::time::Duration;

use procfs::FromRead;
use procfs::process::{Process, Stat, Status, Task};
use rustix::process::Pid;

/// The sum of the processes' peaks. If that passes `limit`, pages that they share count once.
pub fn resident_bytes(root: Pid, limit: u64) -> u64 {
    let share = |process: Process| {
        process.smaps_rollup().ok()?.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
    };
    let peaks: Vec<u64> =
        tree(root).filter_map(|own| Some(read::<Status>(&own, "status")?.vmhwm? * 1024)).collect();
    match peaks.iter().sum() {
        sum if sum <= limit || peaks.len() == 1 => sum,
        _ => peaks.into_iter().fold(tree(root).filter_map(share).sum(), u64::max),
    }
}

/// The most private memory that one of them has asked for, used or not.
pub fn reserved_bytes(root: Pid) -> u64 {
    tree(root).filter_map(|own| read::<Status>(&own, "status")?.vmdata).max().unwrap_or(0) * 1024
}

/// The processor time of them all so far, with that of the threads and children that have ended,
/// and how many threads are running or waiting for a core.
pub fn work(root: Pid) -> (Duration, u32) {
    let (mut ticks, mut runnable) = (0, 0);
    for process in tree(root) {
        let Some(whole) = read::<Stat>(&process, "stat") else { continue };
        ticks += whole.utime + whole.stime + (whole.cutime + whole.cstime).unsigned_abs();
        let stat = |own: Task| read::<Stat>(&process, &format!("task/{}/stat", own.tid));
        runnable += threads(&process).filter_map(stat).filter(|own| own.state == 'R').count();
    }
    (Duration::from_secs(ticks) / procfs::ticks_per_second() as u32, runnable as u32)
}

/// The children of the main thread, which is the one that adopts.
pub fn own_children() -> Vec<Pid> {
    static MAIN: LazyLock<Option<Task>> =
        LazyLock::new(|| Process::myself().ok()?.task_main_thread().ok());
    MAIN.iter().flat_map(children).collect()
}

/// Linux cuts a name at 15 bytes, even within a character, and procfs's own readers need UTF-8.
fn read<T: FromRead>(process: &Process, file: &str) -> Option<T> {
    let mut bytes = Vec::with_capacity(4096);
    process.open_relative(file).ok()?.read_to_end(&mut bytes).ok()?;
    T::from_read(String::from_utf8_lossy(&bytes).as_bytes()).ok()
}

/// It is lazy because each process and each thread holds a file open.
fn tree(root: Pid) -> impl Iterator<Item = Process> {
    let mut unvisited = vec![root];
    iter::from_fn(move || {
        let next =
            iter::from_fn(|| unvisited.pop()).find_map(|id| Process::new(id.as_raw_pid()).ok())?;
        unvisited.extend(threads(&next).flat_map(|thread| children(&thread)));
        Some(next)
    })
}

fn threads(process: &Process) -> impl Iterator<Item = Task> {
    process.tasks().into_iter().flatten().flatten()
}

fn children(thread: &Task) -> impl Iterator<Item = Pid> + use<> {
    thread.children().into_iter().flatten().filter_map(|id| Pid::from_raw(id.try_into().ok()?))
}
