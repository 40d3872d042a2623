//! Finds the fields that show a value of an earlier call, as from a cache by id. Every probe of such
//! a field renders a sound page, which proves nothing.

use std::sync::Arc;

use crate::classes::showings::{Seen, Tried};
use crate::form::is_numeric;
use crate::input::{Basis, Markers};
use crate::page::Page;
use crate::run::{Run, Stop};
use crate::stage::Stage;
use crate::witness::Witnesses;

/// Gives each member of `stage` another word, by itself, as any other field may be the key.
pub(super) fn of_shown(
    run: &Run<'_>,
    stage: &Stage,
    witnesses: &mut Witnesses,
) -> Result<(), Stop> {
    let page = &stage.page;
    for member in 0..stage.members.len() {
        let (index, Markers { head, tail }) = (stage.slot(member).string, stage.markers(member));
        // Few letters make few markers.
        let mut words = page
            .requests
            .strings
            .iter()
            .filter(|it| it.markers.head == *head);
        if head == tail || words.nth(1).is_some() {
            continue;
        }
        let Some(output) = stage.with_other_marker(run, member)?.markdown() else {
            continue;
        };
        // The sample's own call may have filled the cache.
        let resting = &page.requests.strings[index].resting;
        let has_sample = output == stage.clean.raw() && output.contains(resting);
        if has_sample || (has_head(page, &output, index) && is_rare(head)) {
            witnesses.cached.insert(stage.field(member).to_owned());
        }
    }
    Ok(())
}

/// A sample's value that stays on the page may be the formatter's own word, or the first that a
/// cache met. Under ids that no call has had yet, a cache meets a marker first.
pub(crate) fn of_hidden(
    run: &Run<'_>,
    page: &Page,
    own: &[Tried],
    witnesses: &mut Witnesses,
) -> Result<(), Stop> {
    let stays = |(slot, seen): &&Tried| {
        matches!(seen, Seen::Hidden) && page.clean.raw().contains(&page.string(slot).resting)
    };
    let slots = Vec::from_iter(own.iter().filter(stays).map(|(slot, _)| slot));
    let numbers = page.requests.branches.iter().filter_map(|branch| {
        let is_number = |it: &&(String, Basis)| it.1 == Basis::Guess && it.0.parse::<u64>().is_ok();
        Some((
            branch.name.clone(),
            branch.others.iter().rfind(is_number)?.0.clone(),
        ))
    });
    let numbers = Vec::from_iter(numbers);
    let strings = page.requests.strings.iter().enumerate();
    let ids = strings.filter(|(index, _)| slots.iter().all(|it| it.string != *index));
    let ids = Vec::from_iter(ids.filter_map(|(index, it)| Some((index, other_id(&it.resting)?))));
    if slots.is_empty() || (numbers.is_empty() && ids.is_empty()) {
        return Ok(());
    }
    let mut requests = Arc::clone(&page.requests);
    Arc::make_mut(&mut requests).shape.extend(numbers);
    let render = |word: fn(&Markers) -> &String| {
        let each = slots.iter();
        let values = each.map(|it| (it.string, it.form.holding(word(&page.string(it).markers))));
        Ok(run
            .render(&requests, values.chain(ids.clone()).collect())?
            .markdown())
    };
    render(|it| &it.head)?;
    let output = render(|it| &it.tail)?.unwrap_or_default();
    let kept = slots.iter().filter(|it| has_head(page, &output, it.string));
    (witnesses.cached).extend(kept.map(|it| page.field(it).to_owned()));
    Ok(())
}

/// With another last digit, which keeps a date or a UUID one.
fn other_id(id: &str) -> Option<String> {
    let at = id
        .rfind(|c: char| c.is_ascii_digit())
        .filter(|_| is_numeric(id))?;
    let digit = if &id[at..=at] == "1" { "2" } else { "1" };
    Some([&id[..at], digit, &id[at + 1..]].concat())
}

fn has_head(page: &Page, output: &str, string: usize) -> bool {
    let found = page.markers_in(output);
    found.iter().any(|it| it.string == string && !it.is_tail)
}

/// A word of three or four letters may be the formatter's own.
fn is_rare(marker: &str) -> bool {
    marker.len() >= 5 || !marker.is_ascii()
}
