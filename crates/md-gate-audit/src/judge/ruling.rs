//! Decides whether the value in each hole is safe there, and which expression answers for it.

use super::Case;
use super::evidence::Writer;
use crate::context::Placement;
use crate::escaper::Escape;
use crate::flow::{Content, FieldId, Hole, SiteId, Stored};
use crate::index::FunctionId;
use crate::{Context, Safety};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub(super) struct Ruling {
    /// The first expression on the value's way that is in the function where it lands.
    pub(super) site: SiteId,
    pub(super) placement: Placement,
    pub(super) reason: Reason,
    pub(super) hole: Rc<Hole>,
}

pub(super) enum Reason {
    Safe,
    RawField(FieldId),
    RawForeignField(Rc<str>),
    RawParameter(Rc<str>),
    WrongEscaper(Escape),
    /// A field that may hold nothing but constants, or text that was escaped before it was stored.
    PreparedField(FieldId),
    /// A parameter that callers fill where the audit cannot see.
    UnseenCallers(Rc<str>),
    EscapedByHand,
    Unknown,
}

impl Reason {
    pub(super) fn safety(&self) -> Safety {
        match self {
            Self::Safe => Safety::Safe,
            Self::RawField(_)
            | Self::RawForeignField(_)
            | Self::RawParameter(_)
            | Self::WrongEscaper(_) => Safety::Unescaped,
            Self::PreparedField(_)
            | Self::UnseenCallers(_)
            | Self::EscapedByHand
            | Self::Unknown => Safety::Unresolved,
        }
    }
}

pub(super) fn rule(case: &Case<'_>, writers: &[Writer<'_>]) -> Vec<Ruling> {
    let mut rulings = rule_where(case, writers, |context| context != Context::Prose);
    // A helper's prose may be its caller's cell, which is the fuller picture.
    let in_constructs: HashSet<SiteId> = rulings
        .iter()
        .flat_map(|it| it.hole.trail.clone())
        .collect();
    let in_prose = rule_where(case, writers, |context| context == Context::Prose).into_iter();
    rulings.extend(in_prose.filter(|it| {
        it.hole
            .trail
            .iter()
            .all(|site| !in_constructs.contains(site))
    }));
    rulings
}

fn rule_where(
    case: &Case<'_>,
    writers: &[Writer<'_>],
    is_wanted: fn(Context) -> bool,
) -> Vec<Ruling> {
    let mut callers: HashMap<_, Vec<_>> = HashMap::new();
    let mut pending = Vec::new();
    for writer in writers {
        for call in &writer.summary.calls {
            callers
                .entry(call.callee)
                .or_default()
                .push((writer.id, call));
        }
        let computes_delimiter = writer
            .holes
            .iter()
            .any(|(hole, _)| hole.source == Content::Delimiter);
        // A registration also names what makes its input.
        let is_only_named = case.reach.named.contains(&writer.id) && !writer.summary.has_markup;
        // What looks like prose may lie between computed delimiters.
        let has_prose = !is_only_named && !computes_delimiter;
        let holes = writer
            .holes
            .iter()
            .filter(|(_, placement)| is_wanted(placement.innermost()))
            .filter(|(_, placement)| placement.innermost() != Context::Prose || has_prose);
        pending.extend(holes.map(|(hole, placement)| (writer.id, hole.clone(), *placement)));
    }
    let placed: HashSet<SiteId> = pending
        .iter()
        .filter_map(|(id, hole, _)| own_site(case, *id, hole))
        .collect();

    let (mut rulings, mut deferred) = (Vec::new(), HashSet::new());
    while let Some((id, hole, placement)) = pending.pop() {
        let Some(site) = own_site(case, id, &hole) else {
            continue;
        };
        let reason = reason(case, id, &hole, placement);
        // A private helper is judged by what each caller passes it.
        if let (Reason::UnseenCallers(_), Content::Parameter { slot, .. }) = (&reason, &hole.source)
            && let Some(calls) = callers.get(&id).filter(|_| !is_entry(case, id))
        {
            if deferred.insert((id, *slot, placement, hole.replaced.clone())) {
                for (caller, call) in calls {
                    let arguments = call
                        .arguments
                        .get(*slot)
                        .into_iter()
                        .flat_map(|text| text.holes());
                    // Where the caller's own text places an argument, that is the fuller picture.
                    let unplaced = arguments.filter(|argument| {
                        own_site(case, *caller, argument)
                            .is_some_and(|site| !placed.contains(&site))
                    });
                    pending.extend(
                        unplaced.map(|argument| {
                            (*caller, Rc::new(argument.passed_as(&hole)), placement)
                        }),
                    );
                }
            }
            let has_unseen_callers = case
                .flow
                .untraced
                .contains(&crate::index::name_of(case.index[id].ident));
            if !has_unseen_callers && calls.iter().any(|(caller, _)| *caller != id) {
                continue;
            }
        }
        rulings.push(Ruling {
            site,
            placement,
            reason,
            hole,
        });
    }
    without_echoes(case, writers, rulings)
}

fn own_site(case: &Case<'_>, id: FunctionId, hole: &Hole) -> Option<SiteId> {
    hole.trail
        .iter()
        .copied()
        .find(|site| case.flow.sites[*site].function == id)
}

/// Whether the function takes its strings from outside the audited source.
fn is_entry(case: &Case<'_>, id: FunctionId) -> bool {
    case.index[id].is_public || case.reach.named.contains(&id)
}

fn reason(case: &Case<'_>, id: FunctionId, hole: &Hole, placement: Placement) -> Reason {
    // Text with no syntax of its own may be a part for any place, such as a link's destination.
    let is_escaped_part = placement.innermost() == Context::Prose && !hole.escapes.is_empty();
    if !hole.is_runtime()
        || is_escaped_part
        || hole
            .escapes
            .iter()
            .any(|escape| escape.suits(placement, &case.options.escapers))
    {
        return Reason::Safe;
    }
    if is_escaped_by_hand(&hole.replaced, placement) {
        return Reason::EscapedByHand;
    }
    match (&hole.source, hole.escapes.last()) {
        (_, Some(escape)) => Reason::WrongEscaper(*escape),
        (Content::Field(field), _) if is_prepared(case, field) => {
            Reason::PreparedField(field.clone())
        }
        (Content::Field(field), _) => Reason::RawField(field.clone()),
        (Content::ForeignField(name), _) => Reason::RawForeignField(name.clone()),
        (
            Content::Parameter {
                name,
                is_string: true,
                ..
            },
            _,
        ) if is_entry(case, id) => Reason::RawParameter(name.clone()),
        (Content::Parameter { name, .. }, _) => Reason::UnseenCallers(name.clone()),
        _ => Reason::Unknown,
    }
}

/// Whether `replace` calls deal with enough that the value may be safe. Replacing only the pipes
/// of a cell does not: links and tags still get through.
fn is_escaped_by_hand(replaced: &str, placement: Placement) -> bool {
    match placement.innermost() {
        Context::CodeSpan | Context::Fence => replaced.contains('`'),
        Context::LinkDestination => replaced.contains(')'),
        Context::Html => replaced.contains('<'),
        _ => replaced.contains('<') && replaced.contains(['[', ']']),
    }
}

fn is_prepared(case: &Case<'_>, field: &FieldId) -> bool {
    let owner = &case.index[field.owner];
    let is_private = owner
        .fields
        .get(&*field.name)
        .is_some_and(|field| !matches!(field.vis, syn::Visibility::Public(_)));
    match case.flow.stores.get(field) {
        Some(Stored::Prepared) => true,
        Some(Stored::Constant) => is_private && !owner.is_enum && !owner.is_derived_from_input,
        Some(Stored::Runtime) | None => false,
    }
}

/// Drops what a caller only repeats of a helper's ruling: the helper has the line to change.
fn without_echoes(
    case: &Case<'_>,
    writers: &[Writer<'_>],
    mut rulings: Vec<Ruling>,
) -> Vec<Ruling> {
    let order: HashMap<_, _> = writers
        .iter()
        .enumerate()
        .map(|(at, writer)| (writer.id, at))
        .collect();
    let rank = |site: SiteId| order.get(&case.flow.sites[site].function);
    let mut worst = HashMap::new();
    for ruling in &rulings {
        let safety = worst.entry(ruling.site).or_insert(Safety::Safe);
        *safety = ruling.reason.safety().max(*safety);
    }
    rulings.retain(|ruling| {
        let is_said_at = |site: &SiteId| {
            rank(*site) < rank(ruling.site)
                && worst
                    .get(site)
                    .is_some_and(|said| *said >= ruling.reason.safety())
        };
        !ruling.hole.trail.iter().any(is_said_at)
    });
    rulings
}
