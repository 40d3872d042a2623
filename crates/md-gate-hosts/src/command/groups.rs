//! Each command leads a process group of its own, so that ending it also ends what it started.
//! That takes it out of the terminal's reach, so Ctrl-C is passed on from here.

use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};
use std::{io, thread};

use md_gate_engine::lock;
use md_gate_io::interrupt;
use process_wrap::std::{ChildWrapper, CommandWrap};

/// What a shell reports for a program that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;
/// How often a silent process is asked whether it has exited.
pub(super) const GLANCE: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub(crate) struct Group(Arc<Mutex<Box<dyn ChildWrapper>>>);

fn running() -> MutexGuard<'static, Vec<Group>> {
    static RUNNING: Mutex<Vec<Group>> = Mutex::new(Vec::new());
    lock(&RUNNING)
}

/// For processes that belong to a thread which the run has walked away from.
pub fn end_all_processes() {
    running().drain(..).for_each(|group| group.kill());
}

/// The first Ctrl-C or SIGTERM ends the commands and lets the run report. A second ends it at once.
pub fn catch_signals() {
    static HANDLER: Once = Once::new();
    // This fails only if the gate's own `main` has set a handler, which then has the duty.
    HANDLER.call_once(|| {
        drop(ctrlc::set_handler(|| {
            let is_second = interrupt();
            // Held to the end, so that no other command starts.
            let running = running();
            running.iter().for_each(Group::kill);
            if is_second {
                std::process::exit(INTERRUPTED.into());
            }
        }));
    });
}

impl Group {
    pub(crate) fn spawn(command: Command) -> io::Result<Self> {
        catch_signals();
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        let mut running = running();
        let group = Self(Arc::new(Mutex::new(command.spawn()?)));
        running.push(group.clone());
        Ok(group)
    }

    pub(crate) fn take_pipes(&self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        let mut child = self.child();
        Some((
            child.stdin().take()?,
            child.stdout().take()?,
            child.stderr().take()?,
        ))
    }

    /// Asks the leader alone, as the group's own wait can drop its status while others run on.
    pub(crate) fn try_wait(&self) -> io::Result<Option<ExitStatus>> {
        self.child().inner_mut().try_wait()
    }

    pub(crate) fn wait_until(&self, deadline: Instant) -> Option<ExitStatus> {
        let mut pause = Duration::from_micros(50);
        loop {
            match self.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(pause),
                outcome => return outcome.ok().flatten(),
            }
            pause = (pause * 2).min(GLANCE);
        }
    }

    pub(crate) fn end(&self) {
        (running().extract_if(.., |each| Arc::ptr_eq(&each.0, &self.0)))
            .for_each(|group| group.kill());
        drop(self.child().inner_mut().wait());
    }

    /// A kill fails only for what has ended already.
    fn kill(&self) {
        let mut child = self.child();
        drop(child.start_kill());
        // A leader can leave its group.
        if let Ok(None) = child.inner_mut().try_wait() {
            drop(child.inner_mut().start_kill());
        }
    }

    fn child(&self) -> MutexGuard<'_, Box<dyn ChildWrapper>> {
        lock(&self.0)
    }
}
