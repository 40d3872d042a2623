//! An `[[mcp]]` table.

use std::collections::BTreeMap;

use md_gate_engine::input::Json;
use md_gate_engine::{Error, Language, Location};
use md_gate_judge::Profile;
use serde_json::Value;
use toml::Spanned;

use super::command::{CommandConfig, globs};
use super::file::{Mode, Network, RouteTable, ServerTable};
use super::text::ConfigText;
use crate::Confined;

pub struct ServerConfig {
    pub command: CommandConfig,
    /// Its own, or else the one that the config names.
    pub profile: Option<Profile>,
    pub port: Option<u16>,
    pub network: Network,
    pub pass_env: Vec<String>,
    /// Each call gets a new process.
    pub restart: bool,
    /// Tools that are marked read-only are called, whether `calls` names them or not.
    pub all_read_only: bool,
    pub openapi: Option<Confined>,
    pub har: Option<Confined>,
    pub routes: Vec<RouteConfig>,
    pub calls: Vec<CallConfig>,
}

pub struct RouteConfig {
    pub path: String,
    pub host: Option<String>,
    pub method: Option<String>,
    pub contains: Option<String>,
    pub body: Option<Confined>,
    pub schema: Option<Confined>,
    pub status: Option<u16>,
    pub headers: BTreeMap<String, String>,
    pub maps: Vec<String>,
    pub location: Location,
}

pub struct CallConfig {
    pub tool: String,
    pub arguments: Json,
    pub location: Location,
}

impl ServerConfig {
    /// `profile` is the one that the config names for all.
    pub(super) fn of_table(
        text: &ConfigText,
        table: &Spanned<ServerTable>,
        profile: Option<Profile>,
    ) -> Result<Self, Error> {
        let (server, location) = (table.get_ref(), text.locate(table));
        if server.name.trim().is_empty() || server.name.contains('/') {
            return Err(Error::at(
                location,
                "a server needs a `name`, with no `/` in it",
            ));
        }
        let entry = |key| format!("`{key}` of server `{}`", server.name);
        let routes = server.route.iter().map(|it| route(text, it));
        let calls = server.call.iter().map(|call| CallConfig {
            tool: call.get_ref().tool.clone(),
            arguments: json(&call.get_ref().arguments.clone().into()),
            location: text.locate(call),
        });
        Ok(Self {
            command: CommandConfig {
                sources: globs(text, &entry("sources"), server.sources.as_deref())?,
                language: Language::of_command(server.language.as_deref(), server.run.get_ref()),
                ..CommandConfig::new(
                    text,
                    &server.name,
                    &server.run,
                    &server.env,
                    Mode::Lines,
                    location,
                )?
            },
            profile: server.profile.or(profile),
            port: server.port.map(Into::into),
            network: server.network,
            pass_env: server.pass_env.clone(),
            restart: server.restart,
            all_read_only: server.all_read_only || server.call.is_empty(),
            openapi: text.confine_optional(&entry("openapi"), server.openapi.as_ref())?,
            har: text.confine_optional(&entry("har"), server.har.as_ref())?,
            routes: routes.collect::<Result<_, _>>()?,
            calls: calls.collect(),
        })
    }

    pub fn subject(&self) -> String {
        format!("{}: server `{}`", self.command.location, self.command.name)
    }

    /// What the names of its tools' formatters start with.
    pub fn prefix(&self) -> String {
        format!("{}/", self.command.name)
    }
}

fn route(text: &ConfigText, table: &Spanned<RouteTable>) -> Result<RouteConfig, Error> {
    let route = table.get_ref();
    if !route.path.get_ref().starts_with('/') {
        let why = "a route's `path` starts with `/` and has no host, as in \"/issues/*\"";
        return Err(Error::at(text.locate(&route.path), why));
    }
    if let Some(status) = (route.status.as_ref()).filter(|it| !(200..600).contains(it.get_ref())) {
        return Err(Error::at(
            text.locate(status),
            "`status` is from 200 to 599",
        ));
    }
    let is_in_host = |c: char| c.is_ascii_alphanumeric() || "*.-_".contains(c);
    let is_host = |it: &str| !it.is_empty() && it.chars().all(is_in_host);
    if let Some(host) = route.host.as_ref().filter(|it| !is_host(it.get_ref())) {
        let why = "a route's `host` has no scheme, port or path, as in \"api.tracker.example\"";
        return Err(Error::at(text.locate(host), why));
    }
    Ok(RouteConfig {
        host: route
            .host
            .as_ref()
            .map(|it| it.get_ref().to_ascii_lowercase()),
        path: route.path.get_ref().clone(),
        method: route.method.as_ref().map(|it| it.to_ascii_uppercase()),
        contains: route.contains.clone(),
        body: text.confine_optional("`body` of a route", route.body.as_ref())?,
        schema: text.confine_optional("`schema` of a route", route.schema.as_ref())?,
        status: route.status.as_ref().map(|it| *it.get_ref()),
        headers: route.headers.clone(),
        maps: route.maps.clone(),
        location: text.locate(table),
    })
}

/// A date becomes its text.
fn json(value: &toml::Value) -> Json {
    match value {
        toml::Value::String(text) => Json::String(text.clone()),
        toml::Value::Datetime(date) => Json::String(date.to_string()),
        toml::Value::Integer(number) => Json::Number(number.to_string()),
        toml::Value::Float(number) => Json::from(&Value::from(*number)),
        toml::Value::Boolean(flag) => Json::Bool(*flag),
        toml::Value::Array(items) => Json::Array(items.iter().map(json).collect()),
        toml::Value::Table(members) => Json::Object(
            members
                .iter()
                .map(|(key, it)| (key.clone(), json(it)))
                .collect(),
        ),
    }
}
