//! `init --mcp`: a first `[[mcp]]` table, from what a server asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use md_gate_engine::report::printable;
use md_gate_engine::{Error, SourceFile};
use md_gate_io::config::Config;

use super::draft::{Unanswered, toml_string};
use super::formatter::ListedTool;
use super::launch::{Launch, UPSTREAM};
use super::rehearsal::rehearse;
use super::routes::Routes;
use super::server::Server;

/// The ends of the variables' names that hold an API's address.
const ADDRESS_ENDS: [&str; 4] = ["_URL", "_URI", "_ENDPOINT", "_BASE"];
const ALL_READ_ONLY: &str = "all_read_only = true\n";

/// Starts the server that `run` names, calls its read-only tools and those that are `named`, and
/// gives the table's text.
pub fn first_config(
    name: &str,
    run: &[String],
    env: &[(String, String)],
    named: &[String],
) -> Result<String, Error> {
    let guessed = address_variables(run)
        .into_iter()
        .map(|name| (name, UPSTREAM.to_owned()));
    let env: BTreeMap<String, String> = guessed.chain(env.iter().cloned()).collect();
    let each = env
        .iter()
        .map(|(name, value)| format!("env.{} = {}\n", toml_key(name), toml_string(value)));
    let mut table = format!(
        "[[mcp]]\nname = {}\nrun = [{}]\nprofile = \"model\"\n{}",
        toml_string(name),
        Vec::from_iter(run.iter().map(|word| toml_string(word))).join(", "),
        each.collect::<String>(),
    );
    let call = |tool: &String| format!("\n[[mcp.call]]\ntool = {}\n", toml_string(tool));
    let named: String = named.iter().map(call).collect();
    let text = [&table, ALL_READ_ONLY, &named].concat();
    let config = Config::of_text("the new config", text, Path::new(""), None)?;
    let entry = &config.servers[0];
    let server = Server::new(entry, Launch::new(entry, &config), Routes::default());

    let (listed, asked_at_start) = server.try_to_list();
    let mut tools = match listed {
        Err((_, why)) if asked_at_start.is_empty() => {
            let hint = "It gets a bare environment; give it what it needs with `--env NAME=VALUE`";
            let why = config.secrets().masked(&why);
            return Err(Error::new(format_args!(
                "the server did not start: {why}. {hint}"
            )));
        }
        // It may start once it has the routes that it asked for.
        Err(_) => Vec::new(),
        Ok(listed) => ListedTool::all(&listed, entry)?,
    };
    (tools.iter_mut()).for_each(|tool| tool.complete_arguments(&server));
    let rehearsed = rehearse(&server, tools.iter().filter_map(ListedTool::plain_call))?;

    let mut askers: BTreeMap<&Unanswered, Vec<String>> = BTreeMap::new();
    askers.extend(
        asked_at_start
            .iter()
            .map(|it| (it, vec!["start-up".to_owned()])),
    );
    for (tool, request) in rehearsed
        .iter()
        .flat_map(|(tool, it)| it.unanswered.iter().map(move |it| (tool, it)))
    {
        askers.entry(request).or_default().push(printable(tool));
    }
    let mut routes = String::new();
    for (request, askers) in askers {
        match request {
            Unanswered::Route(draft, _) => {
                let askers = md_gate_engine::report::listed(&askers);
                routes += &format!(
                    "\n# For {askers}.\n{}# body = \"{}\"\n",
                    draft.table(),
                    draft.file()
                );
            }
            other => table += &format!("# In a call, {}.\n", other.blocker().observed),
        }
    }
    if routes.is_empty() && !rehearsed.is_empty() {
        table += &format!(
            "# No request reached the stand-in. Give the server its address:\n# env.API_URL = \"{UPSTREAM}\"\n"
        );
    }
    table += "# openapi = \"api.yaml\"\n";
    let uncalled = tools.iter().filter(|tool| tool.plain_call().is_none());
    let calls: String = uncalled
        .map(|tool| {
            format!(
                "# [[mcp.call]]\n# tool = {}\n",
                printable(&toml_string(&tool.name))
            )
        })
        .collect();
    if !calls.is_empty() || !named.is_empty() {
        table += ALL_READ_ONLY;
    }
    routes += &named;
    if !calls.is_empty() {
        routes += "\n# These tools are not marked read-only. Name each that is safe to call.\n";
    }
    Ok(table + &routes + &calls)
}

/// The variables for an address that the files in `run` name.
fn address_variables(run: &[String]) -> BTreeSet<String> {
    let files = run
        .iter()
        .filter_map(|word| md_gate_io::read_source(Path::new(word), Path::new(word)));
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let names = |file: SourceFile| {
        // A constant that is set from the variable comes before it.
        let reads = file
            .text
            .lines()
            .filter_map(|line| Some(&line[line.to_ascii_lowercase().find("env")?..]));
        let words = reads.flat_map(|line| line.split(|c| !is_in_name(c)));
        let words = words.filter(|word| ADDRESS_ENDS.iter().any(|end| word.ends_with(end)));
        Vec::from_iter(words.map(str::to_owned))
    };
    files.flat_map(names).collect()
}

fn toml_key(name: &str) -> String {
    match !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        true => name.to_owned(),
        false => toml_string(name),
    }
}
