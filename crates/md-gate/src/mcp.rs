//! Gates the tools of an MCP server. The server runs over stdio, and asks a stand-in for what it
//! would ask its upstream API.

mod draft;
mod first_config;
mod formatter;
mod har;
mod launch;
mod openapi;
mod pattern;
mod rehearsal;
mod route;
mod routes;
mod server;
mod session;
mod stand_in;
mod stdout;
mod upstream;

use std::sync::Arc;
use std::thread;

pub use first_config::first_config;
use formatter::ListedTool;
use launch::Launch;
use md_gate_judge::Profile;
use routes::Routes;
use server::Server;

use crate::command::read_sources;
use crate::config::{Config, ServerConfig};
use crate::declare::{Claim, Declaration};
use crate::error::Error;
use crate::formatter::Formatter;
use crate::gate::Options;
use crate::sources::Sources;

/// Starts the servers side by side, and adds a formatter for each of their tools.
pub(crate) fn start_all(
    entries: &[&ServerConfig],
    config: &Config,
    options: &Options,
    formatters: &mut Vec<Formatter>,
    errors: &mut Vec<Error>,
) -> Vec<Arc<Server>> {
    let start = |entry: &ServerConfig| {
        let launch = Launch::new(entry, config);
        let server = Arc::new(Server::new(entry, launch, Routes::read(entry, config)?));
        Ok((tools(&server, entry, config, options), server))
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
    options: &Options,
) -> Result<Vec<Formatter>, Error> {
    let sources = Arc::new(Sources::new(read_sources(&entry.command, config)?));
    let listed = server.list_tools()?;
    let is_listed = |name: &str| listed.iter().any(|tool| tool.name == name);
    if let Some(call) = entry.calls.iter().find(|call| !is_listed(&call.tool)) {
        let names = Vec::from_iter(listed.iter().map(|tool| tool.name.to_string()));
        let (name, names) = (&call.tool, crate::report::listed(&names));
        let why = format_args!("the server has no tool `{name}`; it has: {names}");
        return Err(Error::at(&call.location, why));
    }
    let tools = listed.iter().map(|tool| ListedTool::new(tool, entry));
    let tools: Vec<ListedTool> = tools.collect::<Result<_, _>>()?;

    let is_selected = |tool: &&ListedTool| options.selection.includes(&tool.formatter_name);
    let calls = tools
        .iter()
        .filter(is_selected)
        .filter_map(ListedTool::plain_call);
    let mut rehearsed = rehearsal::rehearse(server, calls)?;

    let profile = options.profile.or(entry.profile).unwrap_or(Profile::Model);
    let formatters = tools.into_iter().map(|tool| {
        let rehearsed = rehearsed.remove(&tool.name).unwrap_or_default();
        let mut formatter = tool.formatter(server, rehearsed, config.budget);
        formatter.declarations.push(Declaration {
            field: String::new(),
            claim: Claim::Profile(profile.to_string()),
            location: None,
        });
        let sources = Arc::clone(&sources);
        Formatter {
            location: entry.command.location.clone(),
            secrets: Arc::clone(&server.routes.secrets),
            language: entry.command.language,
            sources: Arc::new(move || Arc::clone(&sources)),
            ..formatter
        }
    });
    Ok(formatters.collect())
}
