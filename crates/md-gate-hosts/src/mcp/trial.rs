//! Calls that find out how a tool can be probed. Their results are not judged.

use std::collections::BTreeSet;
use std::time::Duration;

use md_gate_engine::input::{Fill, Json};
use md_gate_engine::report::CommandEnd;
use serde::de::IgnoredAny;

use super::arguments::Arguments;
use super::server::{PlainCall, Server};
use super::upstream::{Choices, OtherKey, Strings};

/// What a call may take beyond three times the usual: before it counts as slow, and at most.
const PAUSE: Duration = Duration::from_millis(80);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// More failures in a row than a circuit breaker commonly allows.
const ROUNDS: usize = 12;
const MOST_ROUNDS_TIME: Duration = Duration::from_secs(1);

/// An object or a list. Any other JSON is as much a word of Markdown.
pub(super) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Gives the tool the answer `key`, which `fill` asks for. Fails with why hundreds of such calls
/// cannot be made.
pub(super) fn try_answer(
    server: &Server,
    plain: &PlainCall,
    fill: &Fill<'_>,
    arguments: &Json,
    choices: &Choices,
    key: &OtherKey,
) -> Result<(), String> {
    let mut with_it = choices.clone();
    with_it.is_borne.insert(key.clone(), true);
    server.try_out(plain, |call| {
        let mut call = |choices: &Choices, limit| {
            let mut upstream = server.upstream(Strings::Filled(fill));
            upstream.choices = choices.clone();
            match call(arguments, &mut upstream, limit) {
                Err((CommandEnd::Hung, _)) => Err("it then pauses"),
                Err(_) => Err("its process then ends"),
                Ok(_) if upstream.endless().is_some() => Err("it then asks again without end"),
                Ok((reply, time)) => {
                    let routes = BTreeSet::from_iter(upstream.asked.into_keys());
                    Ok(((reply.is_error, routes), time))
                }
            }
        };
        let (before, usual) = call(choices, Duration::MAX)?;
        let (limit, mut times) = (usual * 3 + LONGEST_PAUSE, Vec::new());
        while times.len() < 2
            || (times.len() < ROUNDS && times.iter().sum::<Duration>() < MOST_ROUNDS_TIME)
        {
            times.push(call(&with_it, limit)?.1);
        }
        let (after, again) = call(choices, limit)?;
        if after != before {
            return Err("that changes its later calls".to_owned());
        }
        // A busy machine slows only some calls, of either kind.
        match times
            .iter()
            .all(|time| *time > usual.min(again) * 3 + PAUSE)
        {
            true => Err("it then pauses".to_owned()),
            false => Ok(()),
        }
    })
}

/// The first media type of which the tool makes Markdown, if it makes none of the usual one.
pub(super) fn readable_format(server: &Server, plain: &PlainCall) -> Option<String> {
    let formats_if_unread = |format: Option<&String>| {
        let mut upstream = server.upstream(Strings::Plain);
        upstream.choices.format = format.cloned();
        let reply = server.try_out(plain, |call| {
            call(&plain.arguments, &mut upstream, Duration::MAX).map_err(|it| it.1)
        });
        let is_read =
            reply.is_ok_and(|(it, _)| !it.is_error && it.texts.iter().any(|it| !is_json(it)));
        let formats = upstream.asked.values().flat_map(|it| it.0.later_formats());
        (!is_read).then(|| Vec::from_iter(formats.map(str::to_owned)))
    };
    let formats = (server.routes.has_formats()).then(|| formats_if_unread(None))??;
    (formats.into_iter()).find(|it| formats_if_unread(Some(it)).is_none())
}

/// If the tool refuses its plain call, finds the optional arguments with which it does not.
pub(super) fn complete_arguments(server: &Server, mut plain: PlainCall, arguments: &mut Arguments) {
    if !arguments.may_be_incomplete() {
        return;
    }
    // The first call below takes the place of the one that warms a process.
    plain.works = false;
    // The run itself reports a crash.
    _ = server.try_out(&plain, |call| {
        arguments.complete(|given| {
            let mut upstream = server.upstream(Strings::Plain);
            let (reply, _) = call(given, &mut upstream, Duration::MAX).map_err(|it| it.1)?;
            let has_asked = !upstream.asked.is_empty() || !upstream.unanswered.is_empty();
            Ok(!reply.is_error || has_asked)
        })?;
        // A process that is kept might show these answers again.
        Err::<(), _>(String::new())
    });
}
