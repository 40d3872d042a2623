//! How a server's process is started, and the environment that it gets.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io};

use md_gate_io::config::{Config, ServerConfig};
use md_gate_judge::Limits;

use crate::command::program::command_in;

/// Stands for the stand-in's address in `run` and `env`.
pub(super) const UPSTREAM: &str = "{upstream}";
/// What a program needs to be found and loaded. None of these holds a secret.
const NEEDED_TO_START: [&str; 11] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "VIRTUAL_ENV",
    "PYENV_VERSION",
    "LANG",
    "LC_ALL",
    "PATHEXT",
    "COMSPEC",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "WINDIR",
];
/// Where programs look for saved credentials, and keep caches.
const FOLDERS: [&str; 7] = [
    "HOME",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "TMPDIR",
    "TEMP",
    "TMP",
];
const PROXIES: [&str; 6] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
];

pub(super) struct Launch {
    pub(super) run: Vec<String>,
    env: BTreeMap<String, String>,
    pass_env: Vec<String>,
    folder: PathBuf,
    pub(super) port: Option<u16>,
    pub(super) start_time: Duration,
    pub(super) limits: Limits,
}

impl Launch {
    pub(super) fn new(server: &ServerConfig, config: &Config) -> Self {
        Self {
            run: server.command.run.clone(),
            env: server.command.env.clone(),
            pass_env: server.pass_env.clone(),
            folder: config.folder.clone(),
            port: server.port,
            start_time: config.start_time,
            limits: config.limits,
        }
    }

    /// `home` is an empty folder.
    pub(super) fn command(&self, stand_in: SocketAddr, home: &Path) -> io::Result<Command> {
        let url = format!("http://{stand_in}");
        let with_url = |text: &String| text.replace(UPSTREAM, &url);
        let passed = (NEEDED_TO_START.into_iter()).chain(self.pass_env.iter().map(String::as_str));
        // Other ports of this machine go through the proxy, like any other host.
        let direct = format!("{stand_in},localhost:{}", stand_in.port());
        let mut command = command_in(&self.folder, &Vec::from_iter(self.run.iter().map(with_url)))?;
        command
            .env_clear()
            .envs(FOLDERS.map(|name| (name, home)))
            .envs(passed.filter_map(|name| Some((name, env::var_os(name)?))))
            .envs(PROXIES.map(|name| (name, &url)))
            .envs(["NO_PROXY", "no_proxy"].map(|name| (name, &direct)))
            // Node's own `fetch` and `http` heed the others only with this.
            .env("NODE_USE_ENV_PROXY", "1")
            .envs(self.env.iter().map(|(name, value)| (name, with_url(value))))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Ok(command)
    }
}
