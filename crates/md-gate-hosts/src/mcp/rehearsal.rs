//! Plain calls before a run, in a process of their own. They show which routes each tool asks
//! for, and whether it keeps their answers.
//!
//! A kept answer is noticed by what shows. The process starts on tagged answers, and each tool is
//! called with those and then with plain ones. A tag in the second result is stale.

use std::collections::{BTreeMap, BTreeSet};

use md_gate_engine::{Declaration, Error};

use super::draft::Unanswered;
use super::server::{PlainCall, Server};
use super::session::Session;
use super::upstream::{Strings, Upstream, tag};
use crate::command::process::Failure;

#[derive(Default)]
pub(super) struct Rehearsed {
    /// It neither hung nor crashed.
    pub(super) works: bool,
    /// The route whose earlier answer it shows.
    pub(super) cached: Option<String>,
    /// What the schemas of its routes imply.
    pub(super) declarations: Vec<Declaration>,
    pub(super) unanswered: BTreeSet<Unanswered>,
}

/// By tool.
pub(super) fn rehearse(
    server: &Server,
    calls: impl Iterator<Item = PlainCall>,
) -> Result<BTreeMap<String, Rehearsed>, Error> {
    let (mut session, mut tagged, mut all) = (None, BTreeSet::new(), BTreeMap::new());
    for call in calls {
        let mut running = match session.take() {
            Some(running) => running,
            None => {
                start(server, &mut tagged).map_err(|(_, why)| Error::at(&server.subject, why))?
            }
        };
        let mut rehearsed = Rehearsed::default();
        // The run itself reports a crash.
        rehearsed.works =
            rehearse_one(server, &mut running, &call, &mut tagged, &mut rehearsed).is_ok();
        session = rehearsed.works.then_some(running);
        all.insert(call.tool, rehearsed);
    }
    Ok(all)
}

/// `tagged` are the routes that have given a tagged answer.
fn start<'s>(server: &'s Server, tagged: &mut BTreeSet<&'s str>) -> Result<Session, Failure> {
    let mut upstream = server.upstream(Strings::Tagged);
    let session = server.start(&mut upstream);
    tagged.extend(upstream.asked.keys());
    session.or_else(|_| server.start(&mut server.upstream(Strings::Plain)))
}

fn rehearse_one<'s>(
    server: &'s Server,
    session: &mut Session,
    call: &PlainCall,
    tagged: &mut BTreeSet<&'s str>,
    rehearsed: &mut Rehearsed,
) -> Result<(), Failure> {
    let mut ask = |strings| {
        let mut upstream: Upstream<'s, '_> = server.upstream(strings);
        let reply = session.call(
            &call.tool,
            &call.arguments,
            &mut upstream,
            server.patience_at_start(),
        );
        rehearsed.unanswered.append(&mut upstream.unanswered);
        reply.map(|reply| (reply, upstream.asked))
    };
    let (first, asked_first) = ask(Strings::Tagged)?;
    tagged.extend(asked_first.keys());
    let (second, asked_second) = ask(Strings::Plain)?;
    let text = second.texts.concat().to_ascii_lowercase();
    let mut cached = tagged
        .iter()
        .copied()
        .find(|route| text.contains(&tag(route)));
    // It may keep only what it could read, and a tag may be what it could not.
    if cached.is_none() && first.is_error && !second.is_error {
        let (_, asked_third) = ask(Strings::Plain)?;
        cached = asked_second
            .keys()
            .copied()
            .find(|route| !asked_third.contains_key(route));
    }
    rehearsed.cached = cached.filter(|_| !server.restarts).map(str::to_owned);
    let mut asked = asked_first;
    asked.extend(asked_second);
    rehearsed.declarations = asked
        .values()
        .flat_map(|(route, _)| route.declarations())
        .collect();
    Ok(())
}
