//! A tool as a formatter, whose input is its arguments and the answers that it asks for.

use std::cell::Cell;
use std::sync::{Arc, Mutex};

use md_gate_engine::input::{Fill, Json, Samples, Unusable, guessed_texts};
use md_gate_engine::report::CommandEnd;
use md_gate_engine::{
    Blocker, Budget, Declared, Ending, Error, Formatter, Host, Location, Order, Outcome,
    SourceFile, Trace, lock,
};
use md_gate_io::config::ServerConfig;
use rmcp::model::Tool;

use super::arguments::Arguments;
use super::follower::Follower;
use super::log::Log;
use super::rehearsal::Rehearsed;
use super::server::{PlainCall, Server};
use super::session::Reply;
use super::trial::{self, is_json};
use super::upstream::{Choices, MOST_REQUESTS, OtherKey, Strings, Upstream};

const ARGUMENTS: &str = "arguments";
/// Lies between the text blocks of a result. It ends any paragraph, list or table.
const BLOCK_BREAK: &str = "\n\n***\n\n";

pub(super) struct ListedTool {
    pub(super) name: String,
    pub(super) formatter_name: String,
    plan: Plan,
}

enum Plan {
    Call(Box<Arguments>),
    NotRun(&'static str),
    /// No arguments can be made, and why.
    Unfillable(String),
}

impl ListedTool {
    pub(super) fn all(listed: &[Tool], server: &ServerConfig) -> Result<Vec<Self>, Error> {
        let is_listed = |name: &str| listed.iter().any(|tool| tool.name == name);
        if let Some(call) = server.calls.iter().find(|call| !is_listed(&call.tool)) {
            let names = Vec::from_iter(listed.iter().map(|tool| tool.name.to_string()));
            let (name, names) = (&call.tool, md_gate_engine::report::listed(&names));
            let why = format_args!("the server has no tool `{name}`; it has: {names}");
            return Err(Error::at(&call.location, why));
        }
        listed.iter().map(|tool| Self::new(tool, server)).collect()
    }

    fn new(tool: &Tool, server: &ServerConfig) -> Result<Self, Error> {
        let calls = Vec::from_iter(server.calls.iter().filter(|call| call.tool == tool.name));
        let is_read_only = tool.annotations.as_ref().and_then(|it| it.read_only_hint) == Some(true);
        let make = || {
            let schema = Json::from(&serde_json::Value::Object((*tool.input_schema).clone()));
            let samples = calls.iter().map(|call| call.arguments.clone());
            Arguments::new(&schema, samples.collect()).map(|it| Plan::Call(Box::new(it)))
        };
        let plan = match (calls.is_empty(), is_read_only, server.all_read_only) {
            (true, false, _) => Plan::NotRun(
                "not run, as it is not marked read-only and no `[[mcp.call]]` names it",
            ),
            (true, true, false) => {
                Plan::NotRun("not run, as no `[[mcp.call]]` names it and `all_read_only` is off")
            }
            _ => match make() {
                Ok(plan) => plan,
                Err(Unusable::Sample(index, why)) if index < calls.len() => {
                    let subject =
                        format_args!("{}: `arguments` of `{}`", calls[index].location, tool.name);
                    return Err(Error::at(subject, why));
                }
                Err(Unusable::Schema(why) | Unusable::Sample(_, why) | Unusable::Map(why)) => {
                    Plan::Unfillable(format!("its input schema cannot be used: {why}"))
                }
            },
        };
        Ok(Self {
            name: tool.name.to_string(),
            formatter_name: server.prefix() + &tool.name,
            plan,
        })
    }

    /// For a tool that needs some of its optional arguments, and whose schema does not say so.
    pub(super) fn complete_arguments(&mut self, server: &Server) {
        let (Some(call), Plan::Call(arguments)) = (self.plain_call(), &mut self.plan) else {
            return;
        };
        trial::complete_arguments(server, call, arguments);
    }

    pub(super) fn plain_call(&self) -> Option<PlainCall> {
        let Plan::Call(arguments) = &self.plan else {
            return None;
        };
        Some(PlainCall {
            tool: self.name.clone(),
            arguments: arguments.plain.clone(),
            works: true,
        })
    }

    /// `traced` are the server's files, if it takes a tracer.
    pub(super) fn formatter(
        self,
        server: &Arc<Server>,
        rehearsed: Rehearsed,
        traced: Option<Arc<[SourceFile]>>,
        budget: Budget,
    ) -> Formatter {
        let name = self.formatter_name;
        let uncalled = |why: String, blocker| Formatter::new(name.clone(), Uncalled(why, blocker));
        let formatter = match (self.plan, rehearsed.cached) {
            (Plan::NotRun(reason), _) => Formatter {
                skipped: Some(reason.to_owned()),
                ..uncalled(reason.to_owned(), None)
            },
            (_, Some(route)) => {
                let blocker = Blocker {
                    observed: format!("it caches: it shows an earlier answer of `{route}`, which no probe can then reach"),
                    fix: "Turn the server's cache off under `env`, or set `restart = true` to give each call a new process.".to_owned(),
                };
                uncalled(route, Some(blocker))
            }
            (Plan::Unfillable(why), _) => uncalled(why, None),
            (Plan::Call(made), None) => {
                let Arguments {
                    samples: arguments,
                    plain,
                    declarations,
                    selectors,
                    ..
                } = *made;
                let notes = arguments.notes.clone();
                let plain = PlainCall {
                    tool: self.name,
                    arguments: plain,
                    works: rehearsed.works,
                };
                let follower = traced.map(|it| Follower::new(server, it, &plain, &selectors));
                let code = follower.as_ref().map(|it| Arc::clone(&it.code));
                let caller = Caller {
                    follower,
                    server: Arc::clone(server),
                    log: Mutex::default(),
                    choices: Mutex::default(),
                    plain,
                    arguments,
                };
                let declarations = declarations.iter().map(|it| it.under(ARGUMENTS));
                Formatter {
                    declarations: declarations.chain(rehearsed.declarations).collect(),
                    notes,
                    code,
                    ..Formatter::new(name, caller)
                }
            }
        };
        Formatter {
            budget,
            is_tool: true,
            ..formatter
        }
    }
}

struct Caller {
    server: Arc<Server>,
    follower: Option<Follower>,
    log: Mutex<Log>,
    /// `None` before the first call.
    choices: Mutex<Option<Choices>>,
    plain: PlainCall,
    arguments: Samples,
}

/// A tool that is not called, and why.
struct Uncalled(String, Option<Blocker>);

impl Host for Uncalled {
    fn call(&self, _: &Order, _: &Declared) -> md_gate_engine::Reply {
        Outcome::Unfillable(self.0.clone()).into()
    }

    fn processes(&self) -> Option<usize> {
        Some(1)
    }

    fn finish(&self) -> Ending {
        Ending {
            blockers: Vec::from_iter(self.1.clone()),
            ..Ending::default()
        }
    }
}

impl Host for Caller {
    fn call(&self, order: &Order, declared: &Declared) -> md_gate_engine::Reply {
        let no_sample = |_| Outcome::Unfillable(String::new());
        let trace = Cell::new(None);
        let render = |fill: &Fill<'_>| self.render(fill, order.tracing().map(|_| &trace));
        let reply = order.carry_out(declared, render, no_sample);
        md_gate_engine::Reply {
            trace: trace.take(),
            ..reply
        }
    }

    fn processes(&self) -> Option<usize> {
        Some(1)
    }

    fn finish(&self) -> Ending {
        self.follower.iter().for_each(Follower::finish);
        lock(&self.log).ending()
    }

    fn take_notes(&self) -> Vec<String> {
        let mut notes = std::mem::take(&mut *lock(&self.server.routes.notes));
        notes.extend(lock(&self.log).take_notes(&self.plain.tool, &self.server.subject));
        notes
    }

    fn take_unused(&self) -> Vec<(Location, Blocker)> {
        self.server.routes.take_unasked()
    }
}

impl Caller {
    /// With a place for a `trace`, the call is traced.
    fn render(&self, fill: &Fill<'_>, trace: Option<&Cell<Option<Trace>>>) -> Outcome {
        let arguments = match self.arguments.fill_part(fill, ARGUMENTS) {
            Ok(arguments) => arguments,
            Err(misfit) => return Outcome::Rejected(misfit),
        };
        let mut upstream = self.server.upstream(Strings::Filled(fill));
        upstream.choices = self.choices();
        let reply = match self.follower.as_ref().zip(trace) {
            Some((follower, trace)) => {
                (follower.call(&arguments, &mut upstream)).map(|(reply, own)| {
                    trace.set(Some(own));
                    reply
                })
            }
            None => self.server.call(&self.plain, &arguments, &mut upstream),
        };
        if let Some(key) = upstream.withheld.take() {
            return match self.bears(key, fill, &arguments) {
                true => self.render(fill, trace),
                false => Outcome::Rejected("it is spared that answer".to_owned()),
            };
        }
        // After an error it may turn to another route, which then fails too.
        if upstream.gave_error {
            upstream.unanswered.clear();
        }
        let is_off_route = self.note_requests(fill, &upstream);
        match (reply, upstream.misfit.take()) {
            (Err((CommandEnd::CannotStart, why)), _) => Outcome::CannotRun(Error::at(
                &self.server.subject,
                format_args!("another process of it did not start: {why}"),
            )),
            (_, Some(misfit)) => Outcome::Rejected(misfit),
            // It may not have been written to expect a 404.
            (Err((_, why)), _) if is_off_route || !upstream.unanswered.is_empty() => {
                Outcome::Rejected(why)
            }
            (Err((CommandEnd::Hung | CommandEnd::Flooded, why)), _) => Outcome::Hung(why),
            (Err((_, why)), _) => Outcome::Crashed(why),
            (Ok(reply), _) if reply.is_error && upstream.gave_other_format => {
                Outcome::Rejected("it does not read that format".to_owned())
            }
            (Ok(mut reply), _) => {
                // Many a tool tells of a failure in a result that is not marked as one.
                reply.is_error |= upstream.gave_error;
                self.outcome(fill, reply, is_off_route)
            }
        }
    }

    fn choices(&self) -> Choices {
        let first = || Choices {
            format: trial::readable_format(&self.server, &self.plain),
            ..Choices::default()
        };
        lock(&self.choices).get_or_insert_with(first).clone()
    }

    /// Whether the tool can be probed with the answer `key`, which `fill` asks for.
    fn bears(&self, key: OtherKey, fill: &Fill<'_>, arguments: &Json) -> bool {
        let mut choices = self.choices();
        if let Some(known) = choices.is_borne.get(&key) {
            return *known;
        }
        let tried = trial::try_answer(&self.server, &self.plain, fill, arguments, &choices, &key);
        let is_borne = tried.is_ok();
        choices.is_borne.insert(key.clone(), is_borne);
        *lock(&self.choices) = Some(choices);
        lock(&self.log)
            .spared
            .extend(tried.err().map(|why| (why, key)));
        is_borne
    }

    /// Says whether the call went wrong for want of an answer.
    fn note_requests(&self, fill: &Fill<'_>, upstream: &Upstream<'_, '_>) -> bool {
        // A value that is empty, or has a slash or a dot, may lead a request anywhere.
        let is_word = |it: String| {
            !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        let shape = fill.first_call_with();
        let is_plain = shape
            .as_ref()
            .is_some_and(|shape| guessed_texts(shape).all(is_word));
        let (mut log, mut is_off_route) = (lock(&self.log), false);
        for blocker in upstream.unanswered.iter().map(|it| it.blocker()) {
            // A request that always fails is part of every render.
            is_off_route |= !is_plain && !log.blockers.contains(&blocker);
            log.blockers.extend(is_plain.then_some(blocker));
        }
        if let (Some(route), Some(true)) = (upstream.endless(), shape.map(|it| it.is_empty())) {
            log.blockers.insert(Blocker {
                observed: format!("it asked for `{route}` over {MOST_REQUESTS} times in one call"),
                fix: "Add a route for the last page, with a path such as \"/**?page=2\"."
                    .to_owned(),
            });
        }
        is_off_route || upstream.endless().is_some()
    }

    fn outcome(&self, fill: &Fill<'_>, reply: Reply, is_off_route: bool) -> Outcome {
        let Reply {
            mut texts,
            is_error,
            is_structured,
        } = reply;
        let last_json = texts.extract_if(.., |text| is_json(text)).last();
        let text = texts.join(BLOCK_BREAK);
        if fill.first_call_with().is_some() && !is_off_route {
            let mut log = lock(&self.log);
            match (is_error, texts.is_empty(), last_json) {
                (true, _, json) => {
                    _ = log.refusal.get_or_insert_with(|| {
                        json.filter(|_| texts.is_empty())
                            .unwrap_or_else(|| text.clone())
                    })
                }
                (false, false, _) => log.has_succeeded = true,
                (false, true, None) if !is_structured => {
                    _ = log
                        .unjudged
                        .get_or_insert("a result has no text, and was not judged")
                }
                (false, true, _) => {
                    log.unjudged = Some("a result is JSON and not Markdown, and was not judged")
                }
            }
        }
        if texts.is_empty() {
            Outcome::Rejected("it gave no Markdown".to_owned())
        } else if is_off_route || !fill.ends_as_first_call(is_error) {
            Outcome::Refused(text)
        } else {
            Outcome::Markdown(text)
        }
    }
}
