//! Takes the place of `tracer.rs` where there are no Unix sockets. No server is traced.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub(super) struct Tracer;

impl Tracer {
    pub(super) fn add_to(_: &mut Command, _: &[PathBuf], _: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) fn connect(&mut self) -> bool {
        false
    }

    pub(super) fn ask(&mut self, _: &str, _: Duration) -> io::Result<String> {
        Err(io::ErrorKind::NotConnected.into())
    }
}
