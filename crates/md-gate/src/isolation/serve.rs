//! The work of a child that only renders: a line of stdin is an order, and one of stdout its reply.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, Receiver};
use std::{process, thread};

use md_gate_engine::{Declaration, Declared, Formatter, Order};

pub(super) const STACK_BYTES: usize = 16 << 20;
/// Starts each line that is meant for the parent. The formatter and the test harness print too.
pub(super) const TAG: &str = "md-gate-reply ";

/// The first line names one of `formatters`, and gets an empty reply. Each order comes with the
/// declarations that hold.
pub(crate) fn serve(formatters: Vec<Formatter>) -> ! {
    let (sender, lines) = mpsc::channel();
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    let work = move || process::exit(i32::from(reply_to(&lines, &formatters).is_none()));
    // This thread sees the parent go, even while the other hangs.
    if thread.spawn::<_, ()>(work).is_ok() {
        let mut stdin = io::stdin().lock().lines().map_while(Result::ok);
        drop(stdin.try_for_each(|line| sender.send(line)));
    }
    process::exit(0)
}

fn reply_to(lines: &Receiver<String>, formatters: &[Formatter]) -> Option<()> {
    let send = |reply: &str| writeln!(io::stdout(), "\n{TAG}{reply}").ok();
    let name: String = serde_json::from_str(&lines.recv().ok()?).ok()?;
    let formatter = formatters.iter().find(|each| each.name == name)?;
    send("")?;
    lines.iter().try_for_each(|line| {
        let (order, declarations): (Order, Vec<Declaration>) = serde_json::from_str(&line).ok()?;
        let declared = Declared::of(&declarations, &name, &formatter.location).ok()?;
        send(&serde_json::to_string(&formatter.host.call(&order, &declared)).ok()?)
    })
}
