//! One process of a server, with a stand-in of its own, so that each request belongs to one call.

use std::collections::HashSet;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::time::{Duration, Instant};

use md_gate_engine::input::Json;
use md_gate_engine::report::CommandEnd;
use md_gate_io::StderrTail;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ContentBlock, ProtocolVersion, ResourceContents, Tool,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, RoleClient, RunningService, ServiceError,
    serve_client_with_lifecycle,
};
use rmcp::transport::async_rw::AsyncRwTransport;
use serde::de::DeserializeOwned;
use serde_json::json;
use tempfile::TempDir;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::draft::Unanswered;
use super::isolation::{Counters, Pending};
use super::launch::Launch;
use super::real_hosts;
use super::stand_in::StandIn;
use super::stdout::{End, pass_lines};
use super::tracer::Tracer;
use super::upstream::Upstream;
use crate::client::traced::Traced;
use crate::command::groups::Group;
use crate::command::process::Failure;

/// JSON can spell a byte as six, and a result may repeat its text as structured content. No
/// `output_bytes` is so low that the list of tools does not fit.
const MOST_GROWTH: usize = 12;
const LEAST_LINE_BYTES: usize = 16 << 20;
const MOST_PAGES: usize = 1000;
/// How often a server may answer one call with nothing but its own state.
const MOST_RETRIES: usize = 10;
/// In a namespace of its own, any port is free.
const ISOLATED_PORT: u16 = 28_411;
/// For a process whose stdin or stdout is closed to exit by itself.
const EXIT_TIME: Duration = Duration::from_millis(200);
/// Takes the place of the stand-in's address in a result, as each process has another port.
const STEADY_ADDRESS: &str = "upstream.example";

/// A time limit, and the key of the config that sets it.
pub(super) type Patience = (Duration, &'static str);

/// What a tool gave.
#[derive(Default)]
pub(super) struct Reply {
    pub(super) texts: Vec<String>,
    pub(super) is_error: bool,
    pub(super) is_structured: bool,
}

pub(super) struct Session {
    client: RunningService<RoleClient, ()>,
    process: Process,
    /// The tools that it has been called with.
    pub(super) called: HashSet<String>,
    /// The last result, as the server wrote it.
    traced_texts: Vec<String>,
}

/// Dropping it ends its whole process group.
struct Process {
    group: Group,
    stderr: StderrTail,
    stdout: JoinHandle<io::Result<End>>,
    stand_in: StandIn,
    counters: Option<Counters>,
    tracer: Option<Tracer>,
    runtime: Runtime,
    is_hung: bool,
    _scratch: TempDir,
}

type Transport = AsyncRwTransport<RoleClient, tokio::io::DuplexStream, ChildStdin>;

impl Session {
    /// Servers up to protocol 2025-11-25 need `initialize`, and some exit on any other first
    /// message. So that is tried first, and one that refuses it is started again without.
    pub(super) fn start(
        launch: &Launch,
        is_traced: bool,
        upstream: &mut Upstream<'_, '_>,
    ) -> Result<Self, String> {
        let without_handshake = ClientLifecycleMode::Discover {
            preferred_versions: vec![ProtocolVersion::LATEST],
        };
        let mut refusals = Vec::new();
        for lifecycle in [ClientLifecycleMode::Initialize, without_handshake] {
            let (mut process, transport) = Process::start(launch, is_traced)?;
            let connecting = serve_client_with_lifecycle((), transport, lifecycle);
            let patience = (launch.start_time, "limits.start_ms");
            match process
                .wait_for(connecting, upstream, patience)
                .map_err(|it| it.1)?
            {
                Ok(client) => {
                    // What it looks for as it starts is no tool's doing.
                    process.counters.as_mut().map(Counters::has_new_failure);
                    process.tracer.take_if(|it| !it.connect());
                    return Ok(Self {
                        client,
                        process,
                        called: HashSet::new(),
                        traced_texts: Vec::new(),
                    });
                }
                Err(
                    ClientInitializeError::ConnectionClosed(_)
                    | ClientInitializeError::TransportError { .. },
                ) => {
                    refusals.push(process.ending().1);
                    break;
                }
                Err(refusal) => refusals.push(refusal.to_string()),
            }
        }
        refusals.dedup();
        Err(refusals.join("; then "))
    }

    pub(super) fn is_alive(&self) -> bool {
        matches!(self.process.group.try_wait(), Ok(None))
    }

    pub(super) fn has_tracer(&self) -> bool {
        self.process.tracer.is_some()
    }

    /// Tells the tracer that a call begins, and gives its language.
    pub(super) fn begin_trace(&mut self, patience: Patience) -> Result<String, Failure> {
        self.ask_tracer("{}", patience)
    }

    /// `input` has the call's arguments and answers. With no trace, the call is to be repeated.
    pub(super) fn end_trace(
        &mut self,
        input: &Json,
        may_repeat: bool,
        patience: Patience,
    ) -> Result<Option<Traced>, Failure> {
        let input = real_hosts::hidden(&input.to_string(), self.process.stand_in.port);
        let texts = json!(self.traced_texts);
        let end = format!(r#"{{"input":{input},"texts":{texts},"may_repeat":{may_repeat}}}"#);
        self.ask_tracer(&end, patience)
    }

    fn ask_tracer<T: DeserializeOwned>(
        &mut self,
        message: &str,
        (limit, _): Patience,
    ) -> Result<T, Failure> {
        let mut ask = || -> io::Result<T> {
            let tracer = (self.process.tracer.as_mut()).ok_or(io::ErrorKind::NotConnected)?;
            let answer = real_hosts::restored(&tracer.ask(message, limit)?);
            Ok(serde_json::from_str(&answer)?)
        };
        let why = |why| format!("its tracer does not answer: {why}");
        ask().map_err(|it| (CommandEnd::Crashed, why(it)))
    }

    pub(super) fn list_tools(
        &mut self,
        upstream: &mut Upstream<'_, '_>,
        patience: Patience,
    ) -> Result<Vec<Tool>, Failure> {
        let listing = self.client.list_all_tools_with_max_pages(MOST_PAGES);
        let listed = self.process.wait_for(listing, upstream, patience)?;
        Ok(listed.map_err(|why| self.process.failure(&why))?.items)
    }

    pub(super) fn call(
        &mut self,
        tool: &str,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
        patience: Patience,
    ) -> Result<Reply, Failure> {
        let port = self.process.stand_in.port;
        let given = serde_json::from_str(&real_hosts::hidden(&arguments.to_string(), port));
        let mut request =
            CallToolRequestParams::new(tool.to_owned()).with_arguments(given.unwrap_or_default());
        upstream.note_given(arguments.clone());
        let calling = async {
            for _ in 0..MOST_RETRIES {
                match self.client.call_tool_once(request.clone()).await? {
                    CallToolResponse::InputRequired(it)
                        if it.input_requests.iter().all(|all| all.is_empty()) =>
                    {
                        request.request_state = it.request_state;
                    }
                    other => return Ok(other),
                }
            }
            self.client.call_tool_once(request).await
        };
        let error = |text: String| Reply {
            texts: vec![text],
            is_error: true,
            is_structured: false,
        };
        let mut reply = match self.process.wait_for(calling, upstream, patience)? {
            Ok(CallToolResponse::Complete(result)) => Reply {
                texts: result.content.iter().filter_map(text_of).collect(),
                is_error: result.is_error == Some(true),
                is_structured: result.structured_content.is_some(),
            },
            Ok(_) => error("It asked for more input, or started a task.".to_owned()),
            // Older servers refuse arguments in this way, and a client may show the message.
            Err(ServiceError::McpError(refusal)) => error(refusal.message.into_owned()),
            Err(why) => return Err(self.process.failure(&why)),
        };
        if (self.process.counters.as_mut()).is_some_and(Counters::has_new_failure) {
            upstream.unanswered.insert(Unanswered::Elsewhere);
        }
        if self.has_tracer() {
            self.traced_texts.clone_from(&reply.texts);
        }
        let address = format!("127.0.0.1:{port}");
        for text in &mut reply.texts {
            *text = real_hosts::restored(text).replace(&address, STEADY_ADDRESS);
        }
        Ok(reply)
    }
}

/// The protocol asks that a server first have its stdin closed, and some time to exit.
impl Drop for Session {
    fn drop(&mut self) {
        if !self.process.is_hung {
            let closing = async { self.client.close_with_timeout(EXIT_TIME).await };
            drop(self.process.runtime.block_on(closing));
            self.process.group.wait_until(Instant::now() + EXIT_TIME);
        }
    }
}

fn text_of(block: &ContentBlock) -> Option<String> {
    match block.as_resource().map(|it| &it.resource) {
        Some(ResourceContents::TextResourceContents { text, .. }) => Some(text.clone()),
        _ => Some(block.as_text()?.text.clone()),
    }
}

impl Process {
    fn start(launch: &Launch, is_traced: bool) -> Result<(Self, Transport), String> {
        let cannot_start = |why: io::Error| format!("cannot start `{}`: {why}", launch.run[0]);
        let runtime = (Builder::new_current_thread().enable_all().build()).map_err(cannot_start)?;
        let bind = || {
            let port = launch.port.unwrap_or(0);
            TcpListener::bind((Ipv4Addr::LOCALHOST, port))
                .map_err(|why| format!("the stand-in cannot listen on port {port}: {why}"))
        };
        let listener = (!launch.is_isolated).then(bind).transpose()?;
        let port = match &listener {
            Some(listener) => listener.local_addr().map_err(cannot_start)?.port(),
            None => launch.port.unwrap_or(ISOLATED_PORT),
        };
        let scratch = TempDir::with_prefix("md-gate-").map_err(cannot_start)?;
        let (mut command, pending) = launch.command(port, scratch.path()).map_err(cannot_start)?;
        let tracer =
            is_traced.then(|| Tracer::add_to(&mut command, &launch.sources, scratch.path()));
        let tracer = tracer.transpose().map_err(cannot_start)?;
        let group = Group::spawn(command).map_err(cannot_start)?;
        let connect = || {
            let _entered = runtime.enter();
            let (inside, counters) = pending.map(Pending::open).transpose()?.unzip();
            let listener = listener.or(inside).ok_or(io::ErrorKind::NotConnected)?;
            let (stdin, stdout, stderr) = group.take_pipes().ok_or(io::ErrorKind::BrokenPipe)?;
            Ok((
                (StandIn::on(listener)?, counters),
                (ChildStdin::from_std(stdin)?, ChildStdout::from_std(stdout)?),
                StderrTail::follow(stderr)?,
            ))
        };
        let ((stand_in, counters), (stdin, stdout), stderr) = connect()
            .inspect_err(|_| group.end())
            .map_err(cannot_start)?;
        let most = (launch.limits.output_bytes.saturating_mul(MOST_GROWTH)).max(LEAST_LINE_BYTES);
        let (lines_in, lines_out) = tokio::io::duplex(64 << 10);
        let process = Self {
            group,
            stderr,
            stdout: runtime.spawn(pass_lines(stdout, lines_in, most)),
            stand_in,
            counters,
            tracer,
            runtime,
            is_hung: false,
            _scratch: scratch,
        };
        Ok((
            process,
            Transport::new(lines_out, stdin).with_max_line_length(usize::MAX),
        ))
    }

    fn wait_for<T>(
        &mut self,
        work: impl Future<Output = T>,
        upstream: &mut Upstream<'_, '_>,
        (limit, key): Patience,
    ) -> Result<T, Failure> {
        let serving = self.stand_in.serve_during(work, upstream);
        let result = self
            .runtime
            .block_on(async { timeout(limit, serving).await });
        self.is_hung = result.is_err();
        result.map_err(|_| {
            (
                CommandEnd::Hung,
                format!("it did not answer in time (`{key}`)"),
            )
        })
    }

    fn failure(&mut self, why: &ServiceError) -> Failure {
        match why {
            ServiceError::TransportClosed | ServiceError::TransportSend(_) => self.ending(),
            _ => (CommandEnd::Nonsense, why.to_string()),
        }
    }

    /// Why its pipes have closed.
    fn ending(&mut self) -> Failure {
        let end = self
            .runtime
            .block_on(async { timeout(EXIT_TIME, &mut self.stdout).await });
        if let Ok(Ok(Ok(End::Flooded))) = end {
            let why = "it wrote many times more than `limits.output_bytes` in one message";
            return (CommandEnd::Flooded, why.to_owned());
        }
        let status = self.group.wait_until(Instant::now() + EXIT_TIME);
        self.group.end();
        let why = status.map_or("it closed its stdout".to_owned(), |it| {
            self.stderr.describe(it)
        });
        (CommandEnd::Crashed, why)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.end();
    }
}
