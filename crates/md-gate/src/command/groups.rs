//! Each command leads a process group of its own, so that ending it also ends what it started.
//! That takes it out of the terminal's reach, so Ctrl-C is passed on from here.

use std::collections::BTreeSet;
use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

fn leaders() -> MutexGuard<'static, BTreeSet<u32>> {
    static LEADERS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // This fails only if the gate's own `main` has set a handler, which then has the duty.
        drop(ctrlc::set_handler(|| {
            // Held to the end, so that no other command starts.
            let leaders = leaders();
            leaders.iter().for_each(|leader| kill_group(*leader));
            std::process::exit(INTERRUPTED);
        }));
    });
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut leaders = leaders();
    let child = command.spawn()?;
    leaders.insert(child.id());
    Ok(child)
}

pub(super) fn end(child: &mut Child) {
    let mut leaders = leaders();
    if leaders.remove(&child.id()) {
        kill_group(child.id());
    }
    drop(leaders);
    // Both fail only for a process that has ended already.
    drop(child.kill());
    drop(child.wait());
}

/// For processes that belong to a thread which the run has walked away from.
pub(crate) fn end_all_processes() {
    std::mem::take(&mut *leaders())
        .into_iter()
        .for_each(kill_group);
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
        let _already_gone = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_leader: u32) {}
