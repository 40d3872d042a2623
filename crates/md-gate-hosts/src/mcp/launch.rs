//! How a server's process is started, and the environment that it gets.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io};

use md_gate_io::config::{Config, Network, ServerConfig};
use md_gate_judge::Limits;

use super::authority;
use super::draft::toml_string;
use super::isolation::{OBSTACLE, Pending};
use crate::command::program::command_in;

/// Stands for the stand-in's address in `run` and `env`.
pub(super) const UPSTREAM: &str = "{upstream}";
/// The same without the scheme.
const UPSTREAM_HOST: &str = "{upstream_host}";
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

/// Where Python, Go, Ruby, requests, curl, Node.js, Deno and AWS's SDKs look for an authority.
const AUTHORITIES: [&str; 6] = [
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "DENO_CERT",
    "AWS_CA_BUNDLE",
];

pub(super) struct Launch {
    pub(super) run: Vec<String>,
    env: BTreeMap<String, String>,
    pass_env: Vec<String>,
    /// An absolute path.
    pub(super) folder: PathBuf,
    /// The files that the config lists as the server's own.
    pub(super) sources: Vec<PathBuf>,
    pub(super) port: Option<u16>,
    pub(super) is_isolated: bool,
    pub(super) start_time: Duration,
    pub(super) limits: Limits,
}

impl Launch {
    pub(super) fn new(server: &ServerConfig, config: &Config) -> Self {
        let is_wanted = server.network == Network::Isolated;
        if let Some(why) = is_wanted.then(|| OBSTACLE.as_ref()).flatten() {
            let subject = server.subject();
            drop(writeln!(
                io::stderr(),
                "warning: {subject} cannot be kept off the network here ({why}). If it ignores its proxy, it can reach real hosts. Set `network = \"open\"` to accept that."
            ));
        }
        let absolute = |path: &Path| {
            fs::canonicalize(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
        };
        let globs = server.command.sources.iter().flatten();
        let listed = globs.flat_map(|it| it.files().unwrap_or_default());
        Self {
            is_isolated: is_wanted && OBSTACLE.is_none(),
            run: server.command.run.clone(),
            env: server.command.env.clone(),
            pass_env: server.pass_env.clone(),
            folder: absolute(&config.folder),
            sources: listed.map(|it| absolute(Path::new(&it.shown))).collect(),
            port: server.port,
            start_time: config.start_time,
            limits: config.limits,
        }
    }

    /// For a stand-in on `port`. `scratch` is an empty folder.
    pub(super) fn command(
        &self,
        port: u16,
        scratch: &Path,
    ) -> io::Result<(Command, Option<Pending>)> {
        let (stand_in, url) = (
            format!("127.0.0.1:{port}"),
            format!("http://127.0.0.1:{port}"),
        );
        let with_url =
            |text: &String| (text.replace(UPSTREAM, &url)).replace(UPSTREAM_HOST, &stand_in);
        let passed = (NEEDED_TO_START.into_iter()).chain(self.pass_env.iter().map(String::as_str));
        // Other ports of this machine go through the proxy, like any other host.
        let direct = format!("{stand_in},localhost:{port}");
        let [home, authority, redirect] =
            ["home", "authority.pem", "redirect.cjs"].map(|name| scratch.join(name));
        fs::create_dir(&home)?;
        fs::write(&authority, authority::pem()?)?;
        fs::write(&redirect, include_str!("redirect.cjs"))?;

        let server = command_in(&self.folder, &Vec::from_iter(self.run.iter().map(with_url)))?;
        let (mut command, pending) = match self.is_isolated {
            true => Pending::of(&server, port, scratch).map(|(it, pending)| (it, Some(pending)))?,
            false => (server, None),
        };
        command
            .env_clear()
            .envs(FOLDERS.map(|name| (name, &home)))
            .envs(passed.filter_map(|name| Some((name, env::var_os(name)?))))
            .envs(PROXIES.map(|name| (name, &url)))
            .envs(["NO_PROXY", "no_proxy"].map(|name| (name, &direct)))
            .envs(AUTHORITIES.map(|name| (name, &authority)))
            // Node's own `fetch` and `http` heed the others only with this.
            .env("NODE_USE_ENV_PROXY", "1")
            .env("MD_GATE_STAND_IN", &stand_in)
            .envs(self.env.iter().map(|(name, value)| (name, with_url(value))))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        load_in_node(&mut command, "--require", &redirect);
        Ok((command, pending))
    }
}

pub(super) fn variable(command: &Command, name: &str) -> Option<OsString> {
    let mut all = command.get_envs();
    all.find(|it| it.0 == name)?.1.map(OsString::from)
}

/// Has Node.js load `script` before the server.
pub(super) fn load_in_node(command: &mut Command, option: &str, script: &Path) {
    let own = variable(command, "NODE_OPTIONS").unwrap_or_default();
    let script = toml_string(&script.to_string_lossy());
    command.env(
        "NODE_OPTIONS",
        format!("{option} {script} {}", own.display()),
    );
}
