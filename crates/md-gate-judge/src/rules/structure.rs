//! `structure`.

use super::definition::{Definition, Observation, STAYS_TEXT};
use super::shared::converted::{has_in_order, text_around_body};
use super::shared::delimiters::delimiters_shown;
use super::shared::open::{left_open, name_of};
use crate::align::Spelling;
use crate::change::Change;
use crate::chars::{beyond, count, excerpt};
use crate::inert::Join;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::{Located, Scene};
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "structure",
    level: Level::Error,
    summary: "a value changed the document's structure",
    explanation: "An element of the page appeared, vanished or moved, or the value left its cell, heading, link, item, quote or code. Examples are a line break in a cell, a backtick in a code span, `__init__` in prose, a space at the edge of bold text, an empty value that moves its neighbours under other headings, and a `$'` that pastes the formatter's own text. Syntax that the formatter itself adds around intact text is not a finding.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(check),
    subject: &[
        Kind::Heading,
        Kind::Quote,
        Kind::Alert,
        Kind::List,
        Kind::Item,
        Kind::TaskBox,
        Kind::Fence,
        Kind::Info,
        Kind::IndentedCode,
        Kind::Rule,
        Kind::Emphasis,
        Kind::Strong,
        Kind::Strike,
        Kind::Underline,
        Kind::Spoiler,
        Kind::Subtext,
        Kind::Widget,
        Kind::Code,
    ],
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const KEEP_CELLS: Remedy = Remedy::advice(
    "Start each row with a pipe, and write a cell for every column, even an empty one.",
);
const PASTE_LITERALLY: Remedy = Remedy::advice(
    "Do not pass the value to `replace` as its replacement string, in which `$` acts. Pass a function that returns it.",
);

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let located = scene.located.as_ref().filter(|it| !it.is_completed)?;
    let mended_by = |remedy| move |text| Observation::new(text).mended_by(remedy);
    if scene.is_vacant() {
        return cell_shifted(scene).map(mended_by(KEEP_CELLS));
    }
    let reshaped = reshaped(scene, &located.change).map(|text| match starts_row(located) {
        true => Observation::new(text).mended_by(KEEP_CELLS),
        false => Observation::new(text),
    });
    reshaped
        .or_else(|| fell_out(scene, located))
        .or_else(|| cut_short(scene, located.view).map(mended_by(remedy_of_cut(scene, located))))
        .or_else(|| pasted(scene, located).map(mended_by(PASTE_LITERALLY)))
}

/// The value is the first thing in a row that has no leading pipe, and opened a block there.
fn starts_row(
    Located {
        inert,
        view,
        change,
        ..
    }: &Located<'_>,
) -> bool {
    let is_block = |kind: &Kind| !kind.is_inline() && !matches!(kind, Kind::Row | Kind::Cell);
    let starts_with_value = |row: NodeRef<'_>| {
        let first = view.reading.source_of(row).trim_start().chars().next();
        first.is_some_and(|c| inert.meaning(c).is_some())
    };
    change.gained.iter().any(is_block) && view.tree.of_kind(Kind::Row).any(starts_with_value)
}

fn reshaped(scene: &Scene<'_>, change: &Change) -> Option<String> {
    // A converted body's links have marks of the formatter's, so the inert page has parts of them.
    let around_body = |kind: Kind| (kind == Kind::Link).then(|| text_around_body(scene))?;
    let is_bodys = |kind: &Kind| change.gone.is_empty() && around_body(*kind).is_some();
    if let Some(displaced) = change.displaced.filter(|it| !is_bodys(it)) {
        let [new, gone] =
            [&change.gained, &change.gone].map(|kinds| kinds.first().map(|kind| kind.noun()));
        return Some(match (new, gone) {
            (Some(new), Some(gone)) => format!("the page loses one {gone} and gains one {new}"),
            (Some(new), None) => format!("the page gains one {new}"),
            (None, Some(gone)) => format!("the page loses one {gone}"),
            (None, None) => format!("one {} is out of its place", displaced.noun()),
        });
    }
    let is_bodys_link = |(text, from, to): &&(String, Kind, Kind)| {
        let own = around_body(*to).or_else(|| around_body(*from));
        own.is_some_and(|own| !has_in_order(&own, text))
    };
    if let Some((text, from, to)) = change.moved.as_ref().filter(|it| !is_bodys_link(it)) {
        let (text, left) = (excerpt(text), from.noun());
        return Some(match to {
            _ if from == to => format!("{text} moves to another {left}"),
            Kind::Document => format!("{text} runs out of its {left}"),
            _ => format!("{text} moves from its {left} to one {}", to.noun()),
        });
    }
    (!change.shown.is_empty()).then(|| {
        format!(
            "{}, which was syntax, shows as text",
            excerpt(&change.shown)
        )
    })
}

/// The formatter broke the value's line, and did not keep the next in a container that could
/// have held it. Putting it in a new one, as with a bullet for each line, is a choice.
fn fell_out(scene: &Scene<'_>, located: &Located<'_>) -> Option<Observation> {
    const MOST_JOINS: usize = 8;
    let Located { inert, view, .. } = located;
    let is_home = |kind: Kind| {
        matches!(
            kind,
            Kind::Item | Kind::Quote | Kind::Alert | Kind::Footnote | Kind::Cell
        ) && scene
            .marked
            .placements()
            .any(|at| at.lineage.contains(&kind))
    };
    inert.joins.iter().take(MOST_JOINS).find_map(|Join(gap)| {
        let (before, after) = (inert.offset_of(gap.start) - 1, inert.offset_of(gap.end));
        let holds =
            |node: &NodeRef<'_>, at: usize| !node.is_html() && node.source_range().contains(&at);
        let is_left =
            |it: &NodeRef<'_>| is_home(it.kind()) && holds(it, before) && !holds(it, after);
        let mut left = Vec::from_iter(view.tree.nodes().filter(is_left));
        for kind in scene
            .policy
            .markup
            .opened_by(scene.policy.rest[0])
            .into_iter()
            .rev()
        {
            left.pop_if(|it| it.kind() == kind);
        }
        let left = left.pop()?;
        let is_written = |node: NodeRef<'_>| match node.kind() {
            Kind::Row | Kind::Cell => scene.hostile.reading.source()[gap.clone()].contains('|'),
            kind => !kind.is_inline() && !matches!(kind, Kind::Paragraph | Kind::IndentedCode),
        };
        let mut new = view
            .tree
            .nodes()
            .filter(|node| (before + 1..=after).contains(&node.source_range().start));
        (!new.any(is_written)).then(|| {
            let noun = left.kind().noun();
            Observation::new(format!("the value's later lines fall out of its {noun}"))
                .mended_by(Remedy::keep_lines_in(left.kind()))
        })
    })
}

/// The formatter's own syntax is broken though the value is inert, as when finished Markdown
/// is clipped.
fn cut_short(scene: &Scene<'_>, inert: View<'_>) -> Option<String> {
    let clean = scene.clean;
    let is_values = |mark: &str| scene.policy.own_marks(scene.marked).contains(&mark[..1]);
    let [before, after] =
        [clean, inert].map(|view| left_open(view.tree, &["details"]).into_iter().map(name_of));
    match beyond(after.collect(), before).first() {
        Some(open) => Some(format!("one {open} is left open")),
        None => Some(format!(
            "a {} that was syntax shows as text",
            excerpt(delimiters_shown(clean, inert).find(|it| !is_values(it))?)
        )),
    }
}

/// A whole value's line break ends a code span as a cut does, and its space or its scheme a link.
fn remedy_of_cut(scene: &Scene<'_>, located: &Located<'_>) -> Remedy {
    let is_escaped = |mark: &str| {
        let [clean, inert] = [scene.clean, located.view]
            .map(|it| count(it.reading.source(), &format!("\\{}", &mark[..1])));
        inert > clean
    };
    let is_whole = located.inert.showings.iter().all(|it| !it.is_cut);
    if is_whole && delimiters_shown(scene.clean, located.view).any(is_escaped) {
        return super::over_escaped::RULE.remedy;
    }
    let is_in_fence = scene.marked.placements().any(|at| at.needs_closing);
    let may_end_it = scene.any_value(|value| value.contains(char::is_whitespace))
        || scene.values.iter().any(|value| value.address.is_some());
    match is_whole && !is_in_fence && may_end_it {
        true => Remedy::Escape,
        false => Remedy::CUT_FIRST,
    }
}

/// A dollar sign is gone, and text of the formatter's is there more often than with the twin:
/// the value was used as the replacement string of a `replace`.
fn pasted(scene: &Scene<'_>, located: &Located<'_>) -> Option<String> {
    let (twin, source) = (located.twin?, scene.hostile.reading.source());
    let has_lost_dollar = located.inert.showings.iter().any(|showing| {
        let kept = showing.owned.iter().filter(|it| {
            it.spelling != Spelling::Raw || source.get(it.source.clone()) == Some("$")
        });
        showing.owned.iter().any(|owned| owned.is_word)
            && kept.count().max(count(&source[showing.source()], "$"))
                < count(scene.values[showing.value].text, "$")
    });
    let clean = has_lost_dollar.then(|| scene.clean.reading.source())?;
    let mut fixed = clean.to_owned();
    (scene.marked.markers().iter()).for_each(|marker| fixed = fixed.replace(marker, "\n"));
    let mut fixed_texts = fixed.lines().map(str::trim);
    let twice = fixed_texts.find(|text| {
        // An escaper may write a tag for a value, as `<code>` in place of backticks.
        let outside_tags = text
            .split('<')
            .map(|it| it.split_once('>').map_or(it, |it| it.1));
        outside_tags
            .flat_map(str::chars)
            .filter(|c| c.is_alphabetic())
            .count()
            >= 3
            && twin.contains(text)
            && !scene.policy.rest.iter().any(|it| it.contains(text))
            && count(located.view.reading.source(), text) > count(twin, text)
    })?;
    Some(format!(
        "the formatter's own {} is pasted where the value has a \"$\"",
        excerpt(twice)
    ))
}

/// With nothing in the value's place, another cell's text is under a new heading.
fn cell_shifted(scene: &Scene<'_>) -> Option<String> {
    let (before, after) = (cells(scene.clean), cells(scene.hostile));
    let (left, came) = (beyond(before.clone(), after.clone()), beyond(after, before));
    left.iter().find_map(|old| {
        let has_moved = |new: &&Cell| {
            let is_elsewhere = match scene.marked.has_marker(&old.heading) {
                true => new.column != old.column,
                false => new.heading != old.heading,
            };
            new.text == old.text && is_elsewhere
        };
        let [text, from, to] = [
            &old.text,
            &old.heading,
            &came.iter().find(has_moved)?.heading,
        ]
        .map(|it| excerpt(it));
        Some(format!("{text} moves from the column {from} to {to}"))
    })
}

#[derive(Clone, PartialEq)]
struct Cell {
    text: String,
    column: u16,
    heading: String,
}

fn cells(view: View<'_>) -> Vec<Cell> {
    let mut cells = Vec::new();
    for table in view.tree.of_kind(Kind::Table) {
        let rows = table.children().filter(|row| row.kind() == Kind::Row);
        let mut rows = rows.map(|row| row.children().filter(|cell| cell.kind() == Kind::Cell));
        let headings: Vec<String> = rows
            .next()
            .into_iter()
            .flatten()
            .map(NodeRef::page_text)
            .collect();
        cells.extend(rows.flatten().map(|cell| {
            Cell {
                text: cell.page_text(),
                column: cell.rank(),
                heading: headings
                    .get(usize::from(cell.rank()))
                    .cloned()
                    .unwrap_or_default(),
            }
        }));
    }
    cells.retain(|cell| !cell.text.trim().is_empty());
    cells
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("| H | I |\n|---|---|\n| {} | next |\n\nEnd.", "a|b", "a/b"),
    ("| H | I |\n|---|---|\n| {} | next |\n\nEnd.", "a\nb", "a b"),
    ("|H|I|\n|-|-|\n|{}|next|", "a\\", "a/"),
    ("## {}\n\nText.", "a\nb", "a # b"),
    ("## {}\n\nText.", "題\n語", "題 語"),
    ("> {}", "1\n\n2", "1\n2"),
    ("- {}\n- Next", "a\n\nb", "a\nb"),
    ("> {}", "a\n\nb", "a\nb"),
    ("Run `{}` now", "a`b", "a*b*c"),
    ("Run `{}` now", "a\n\nb", "a\nb"),
    ("```\n{}\n```\n\nEnd.", "a\n```\nb", "a\n``\nb"),
    ("```\n{}\n```\n\nEnd.", "a\r```\rb", "a\rb"),
    ("```{}\ncode\n```", "a\nb", "a b"),
    ("**{}**: text", "a ", "a b"),
    ("[{}](https://docs.example/)", "a]b", "a)b"),
    ("[Open](docs/{})", "a b", "a-b"),
    ("[Open](docs/{})", "a)b", "a(1)b"),
    ("{}", "shop/__init__.py", "snake_case_name"),
    ("{}", "2. place", "2nd place"),
    ("{}", "a\n===\nb", "a\n\nb"),
    ("{}", "    a", "  a"),
    ("- {}", "[ ] a", "( ) a"),
    ("> {}", "[!NOTE]\na", "[NOTE]\na"),
    ("H | I\n--|--\n{} | next", "", "a"),
    ("1. {lines}\n2. Next", "a\n\nb", "a\nb"),
    ("- {}\n- Next", "\na", " a"),
    ("Run `{}` now", "`", "*"),
    ("| {} | I |\n|-|-|", "|", "-"),
];
