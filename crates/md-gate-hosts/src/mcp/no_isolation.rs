//! Takes the place of `isolation.rs` on systems that have no network namespaces.

use std::ffi::OsString;
use std::io::{self, ErrorKind::Unsupported};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

pub(super) static OBSTACLE: LazyLock<Option<String>> =
    LazyLock::new(|| Some("only Linux has the means".to_owned()));

pub(super) enum Pending {}

pub(super) enum Counters {}

impl Pending {
    pub(super) fn of(_: &Command, _: u16, _: &Path) -> io::Result<(Command, Self)> {
        Err(Unsupported.into())
    }

    pub(super) fn open(self) -> io::Result<(TcpListener, Counters)> {
        match self {}
    }
}

impl Counters {
    pub(super) fn has_new_failure(&mut self) -> bool {
        match *self {}
    }
}

pub fn isolate(_: &Path, _: u16, _: &[OsString]) -> io::Result<()> {
    Err(Unsupported.into())
}
