//! Loads a tracer into a Python or Node.js server, and talks to it over a socket.
//!
//! Each message is a line of JSON: one before a call, and one after it.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use serde_json::json;

use super::launch::{load_in_node, variable};

/// By their paths in `packages`.
const TRACERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/tracers.rs"));
const GLUE: [(&str, &str); 3] = [
    ("python/md-gate/md_gate/__init__.py", ""),
    (
        "python/md-gate/sitecustomize.py",
        include_str!("sitecustomize.py"),
    ),
    (
        "javascript/node_modules/acorn/index.js",
        include_str!("acorn.cjs"),
    ),
];

pub(super) struct Tracer {
    /// It stays open, as the server's children connect too.
    listener: UnixListener,
    stream: Option<BufReader<UnixStream>>,
}

impl Tracer {
    /// `sources` count as the server's own code. `scratch` is the process's folder.
    pub(super) fn add_to(
        command: &mut Command,
        sources: &[PathBuf],
        scratch: &Path,
    ) -> io::Result<Self> {
        for (name, text) in TRACERS.iter().chain(&GLUE) {
            let path = scratch.join(name);
            fs::create_dir_all(path.parent().unwrap_or(scratch))?;
            fs::write(path, text)?;
        }
        let socket = scratch.join("tracer");
        let listener = UnixListener::bind(&socket)?;
        listener.set_nonblocking(true)?;

        let own = variable(command, "PYTHONPATH");
        let folders = [scratch.join("python/md-gate")].into_iter();
        let folders = env::join_paths(folders.chain(own.iter().flat_map(env::split_paths)));
        let settings = json!({ "socket": socket, "sources": sources });
        command
            .env("PYTHONPATH", folders.map_err(io::Error::other)?)
            .env("MD_GATE_TRACE", settings.to_string());
        let preload = scratch.join("javascript/md-gate/src/server/preload.js");
        load_in_node(command, "--import", &preload);
        Ok(Self {
            listener,
            stream: None,
        })
    }

    /// Follows the server's handshake, and says whether it has loaded the tracer.
    pub(super) fn connect(&mut self) -> bool {
        // A launcher, such as npx, connects before the server that it starts.
        let last = self.listener.incoming().map_while(Result::ok).last();
        self.stream = last.map(BufReader::new);
        self.stream.is_some()
    }

    pub(super) fn ask(&mut self, message: &str, limit: Duration) -> io::Result<String> {
        let stream = self.stream.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        stream.get_ref().set_nonblocking(false)?;
        stream.get_ref().set_read_timeout(Some(limit))?;
        stream.get_ref().set_write_timeout(Some(limit))?;
        (stream.get_mut()).write_all(format!("{message}\n").as_bytes())?;
        let mut line = String::new();
        stream.read_line(&mut line)?;
        Ok(line)
    }
}
