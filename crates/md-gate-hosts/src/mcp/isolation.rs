//! Gives a server a network namespace of its own, in which only the stand-in listens.
//!
//! A process with threads cannot make a user namespace. So the binary starts itself, and that
//! process makes it, sends the gate a socket that listens there, and becomes the server.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IoSlice, IoSliceMut, Read, Seek, Write};
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use nix::sched::{CloneFlags, unshare};
use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketType,
};

/// The binary's hidden subcommand, which calls [`isolate`].
const SUBCOMMAND: &str = "isolate";
const SOCKET_FILE: &str = "stand-in";
const START_TIME: Duration = Duration::from_secs(30);
/// The kernel's counts of a connection or a packet that found nobody.
const FAILURES: [&str; 3] = ["OutNoRoutes", "AttemptFails", "NoPorts"];

/// Why this machine cannot isolate a server, if it cannot.
pub(super) static OBSTACLE: LazyLock<Option<String>> = LazyLock::new(|| {
    let attempt = || {
        let folder = tempfile::tempdir()?;
        let mut server = Command::new(std::env::current_exe()?);
        let (mut command, pending) = Pending::of(server.arg("--version"), 1024, folder.path())?;
        let mut process = command.stdout(Stdio::null()).spawn()?;
        let opened = pending.open();
        process.wait().and(opened)
    };
    attempt().err().map(|why| why.to_string())
});

/// A namespace that its process has yet to make.
pub(super) struct Pending(UnixListener);

/// Tells of a server's attempts to reach anything but the stand-in.
pub(super) struct Counters {
    file: File,
    failures: u64,
}

impl Pending {
    /// A command that runs the program and arguments of `server` in isolation, in its folder.
    pub(super) fn of(server: &Command, port: u16, scratch: &Path) -> io::Result<(Command, Self)> {
        let path = scratch.join(SOCKET_FILE);
        let socket = UnixListener::bind(&path)?;
        set_socket_timeout(&socket, Timeout::Recv, Some(START_TIME))?;
        let mut command = Command::new(std::env::current_exe()?);
        (command.arg(SUBCOMMAND).arg(path))
            .args([&port.to_string(), "--"])
            .arg(server.get_program())
            .args(server.get_args())
            .current_dir(server.get_current_dir().unwrap_or(Path::new(".")));
        Ok((command, Self(socket)))
    }

    /// Waits until the command has become the server.
    pub(super) fn open(self) -> io::Result<(TcpListener, Counters)> {
        let (mut stream, _) = self.0.accept()?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC;
        net::recvmsg(
            &stream,
            &mut [IoSliceMut::new(&mut [0])],
            &mut control,
            flags,
        )?;
        let mut why = String::new();
        stream.read_to_string(&mut why)?;
        let files = match control.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(files)) if why.is_empty() => Vec::from_iter(files),
            _ => Vec::new(),
        };
        let [listener, file] =
            <[OwnedFd; 2]>::try_from(files).map_err(|_| io::Error::other(why))?;
        let (file, failures) = (file.into(), 0);
        Ok((listener.into(), Counters { file, failures }))
    }
}

impl Counters {
    /// Whether there was one since it was last asked.
    pub(super) fn has_new_failure(&mut self) -> bool {
        let mut text = String::new();
        drop((self.file.rewind()).and_then(|()| self.file.read_to_string(&mut text)));
        // Each line of names has its line of counts below it.
        let lines = Vec::from_iter(text.lines().map(|it| it.split(' ')));
        let counts = lines
            .chunks_exact(2)
            .flat_map(|it| it[0].clone().zip(it[1].clone()));
        let failed = counts.filter(|(name, _)| FAILURES.contains(name));
        let failures = failed
            .filter_map(|(_, count)| count.parse::<u64>().ok())
            .sum();
        failures > std::mem::replace(&mut self.failures, failures)
    }
}

/// Becomes `run`, or else tells the gate at `socket` why not.
pub fn isolate(socket: &Path, port: u16, run: &[OsString]) -> io::Result<()> {
    let mut gate = UnixStream::connect(socket)?;
    let entered = enter(port);
    let files = Vec::from_iter(entered.iter().flatten().map(AsFd::as_fd));
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&files));
    net::sendmsg(
        &gate,
        &[IoSlice::new(&[0])],
        &mut control,
        SendFlags::empty(),
    )?;
    let why = match &entered {
        Ok(_) => Command::new(&run[0]).args(&run[1..]).exec().to_string(),
        Err(why) => why.to_string(),
    };
    gate.write_all(why.as_bytes())
}

/// Gives the stand-in's socket and the file of the counters.
fn enter(port: u16) -> io::Result<[OwnedFd; 2]> {
    // Root needs no user namespace, in which it would lose its access to others' files.
    if unshare(CloneFlags::CLONE_NEWNET).is_err() {
        let (user, group) = (rustix::process::geteuid(), rustix::process::getegid());
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNET)?;
        fs::write("/proc/self/setgroups", "deny")?;
        for (map, id) in [("uid_map", user.as_raw()), ("gid_map", group.as_raw())] {
            fs::write(Path::new("/proc/self").join(map), format!("{id} {id} 1"))?;
        }
    }
    start_loopback()?;
    // On both families, so that a first try at `localhost` does not count as a failure.
    let addresses = [Ipv6Addr::UNSPECIFIED.into(), Ipv4Addr::LOCALHOST.into()];
    let listener = TcpListener::bind(&addresses.map(|it| SocketAddr::new(it, port))[..])?;
    Ok([listener.into(), File::open("/proc/self/net/snmp")?.into()])
}

/// Sends rtnetlink(7) an `nlmsghdr` and an `ifinfomsg`.
fn start_loopback() -> io::Result<()> {
    let (length, new_link, request_with_answer, loopback, up) =
        (32_u32, 16_u16, 5_u16, 1_u32, 1_u32);
    let message = [
        &length.to_ne_bytes()[..],
        &new_link.to_ne_bytes(),
        &request_with_answer.to_ne_bytes(),
        &[0; 12],
        &loopback.to_ne_bytes(),
        &up.to_ne_bytes(),
        &up.to_ne_bytes(),
    ];
    let mut kernel = File::from(net::socket(AddressFamily::NETLINK, SocketType::RAW, None)?);
    kernel.write_all(&message.concat())?;
    let mut answer = [0; 20];
    kernel.read_exact(&mut answer)?;
    let [.., a, b, c, d] = answer;
    match i32::from_ne_bytes([a, b, c, d]) {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(-code)),
    }
}
