//! Gates the tools of an MCP server. The server runs over stdio, and asks a stand-in for what it
//! would ask its upstream API.

mod arguments;
mod authority;
mod body;
mod draft;
mod first_config;
mod follower;
mod formatter;
mod har;
mod http;
#[cfg_attr(not(target_os = "linux"), path = "mcp/no_isolation.rs")]
mod isolation;
mod launch;
mod log;
mod openapi;
mod pattern;
mod real_hosts;
mod rehearsal;
mod route;
mod routes;
mod server;
mod session;
mod stand_in;
mod stdout;
#[cfg_attr(not(unix), path = "mcp/no_tracer.rs")]
mod tracer;
mod trial;
mod upstream;
mod yaml;

use std::sync::Arc;
use std::thread;

pub use first_config::first_config;
use formatter::ListedTool;
pub use isolation::isolate;
use launch::Launch;
use md_gate_engine::{Claim, Declaration, Error, Formatter, Language, Sources};
use md_gate_io::config::{Config, ServerConfig};
use md_gate_judge::Profile;
use routes::Routes;
pub use server::Server;

use crate::command::input::read_sources;

/// What the run asks of every server.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    /// Is given a formatter's name.
    pub is_selected: &'a (dyn Fn(&str) -> bool + Sync),
    pub profile: Option<Profile>,
}

/// Starts the servers side by side, and adds a formatter for each of their tools.
pub fn start_all(
    entries: &[&ServerConfig],
    config: &Config,
    asked: Asked<'_>,
    formatters: &mut Vec<Formatter>,
    errors: &mut Vec<Error>,
) -> Vec<Arc<Server>> {
    let start = |entry: &ServerConfig| {
        let launch = Launch::new(entry, config);
        let server = Arc::new(Server::new(entry, launch, Routes::read(entry, config)?));
        Ok((tools(&server, entry, config, asked), server))
    };
    let started: Vec<Result<_, Error>> = thread::scope(|scope| {
        let threads = Vec::from_iter(entries.iter().map(|entry| scope.spawn(|| start(entry))));
        let each = threads.into_iter().map(|thread| thread.join());
        each.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let mut servers = Vec::new();
    for result in started {
        let tools = result.and_then(|(tools, server)| {
            servers.push(server);
            tools
        });
        match tools {
            Ok(tools) => formatters.extend(tools),
            Err(error) => errors.push(error),
        }
    }
    servers
}

fn tools(
    server: &Arc<Server>,
    entry: &ServerConfig,
    config: &Config,
    asked: Asked<'_>,
) -> Result<Vec<Formatter>, Error> {
    let files = read_sources(&entry.command, config)?;
    let listed = server.list_tools()?;
    let mut tools = ListedTool::all(&listed, entry)?;

    let is_selected = |tool: &ListedTool| (asked.is_selected)(&tool.formatter_name);
    for tool in &mut tools {
        match is_selected(tool) {
            true => tool.complete_arguments(server),
            // Any route may be for it.
            false if tool.plain_call().is_some() => drop(server.routes.take_unasked()),
            false => {}
        }
    }
    let calls = tools
        .iter()
        .filter(|tool| is_selected(tool))
        .filter_map(ListedTool::plain_call);
    let (rehearsed, traced) = thread::scope(|scope| {
        let traced = scope.spawn(|| server.traced_language());
        (rehearsal::rehearse(server, calls), traced.join())
    });
    let (mut rehearsed, traced) = (rehearsed?, traced.unwrap_or_default());
    // A trace needs no words from the source, of which a bundle has thousands.
    let is_read = traced.is_none() || entry.command.sources.is_some();
    let sources = Arc::new(Sources::new(if is_read {
        files.clone()
    } else {
        Vec::new()
    }));
    let files = traced.map(|_| Arc::from(files));
    let language = Some(entry.command.language).filter(|it| *it != Language::Other);

    let profile = asked.profile.or(entry.profile).unwrap_or(Profile::Model);
    let formatters = tools.into_iter().map(|tool| {
        let rehearsed = rehearsed.remove(&tool.name).unwrap_or_default();
        let mut formatter = tool.formatter(server, rehearsed, files.clone(), config.tool_budget);
        formatter.declarations.push(Declaration {
            field: String::new(),
            claim: Claim::Profile(profile.to_string()),
            location: None,
        });
        let sources = Arc::clone(&sources);
        Formatter {
            location: entry.command.location.clone(),
            secrets: Arc::clone(&server.routes.secrets),
            language: language.or(traced).unwrap_or(Language::Other),
            sources: Arc::new(move || Arc::clone(&sources)),
            ..formatter
        }
    });
    Ok(formatters.collect())
}
