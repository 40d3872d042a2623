//! Adds an MCP server to the config.

use std::fs::File;
use std::io::ErrorKind;

use md_gate::__private::host::{Error, first_config, read_text};
use toml_edit::DocumentMut;

use super::plan::Plan;

const CONFIG: &str = "md-gate.toml";

pub(super) fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub(super) fn plan(
    command: &[String],
    env: &[(String, String)],
    tools: &[String],
) -> Result<Plan, Error> {
    let before = match File::open(CONFIG) {
        Err(why) if why.kind() == ErrorKind::NotFound => "version = 1\n".to_owned(),
        file => read_text(CONFIG, file.map_err(|why| Error::at(CONFIG, why))?, None)?,
    };
    let document: DocumentMut = before.parse().map_err(|why| Error::at(CONFIG, why))?;
    let servers = document.get("mcp").and_then(|it| it.as_array_of_tables());
    let servers = Vec::from_iter(servers.into_iter().flatten());
    let runs_it = |table: &&toml_edit::Table| {
        let words = table
            .get("run")
            .and_then(|it| it.as_array())
            .into_iter()
            .flatten();
        words.filter_map(|word| word.as_str()).eq(command)
    };
    let mut plan = Plan::default();
    if !servers.iter().any(runs_it) {
        let name = match servers.len() {
            0 => "server".to_owned(),
            count => format!("server-{}", count + 1),
        };
        let table = first_config(&name, command, env, tools)?;
        let line_end = if before.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        plan.write(
            CONFIG,
            before.trim_end().to_owned() + &format!("\n\n{table}").replace('\n', line_end),
        );
    }
    plan.next_steps = format!(
        "Give each route in {CONFIG} a real answer as its `body`, or name an `openapi` document. Then run:\n\n    md-gate check --allow-exec\n"
    );
    Ok(plan)
}
