//! Checks that a body fetches nothing and stays in its container.

use md_safe::{Escaper, Target};

use super::Result;
use super::page::Page;
use super::promise::Promise;
use super::renderers::Renderers;
use super::tally::Tally;
use super::writers::covered;

/// Each place, and the tags that come after the body there.
const PLACES: [(&str, &str); 4] = [
    ("{}\n\n###### End", "h6 /h6"),
    ("> {}\n\n###### End", "/blockquote h6 /h6"),
    ("1. Body: {}\n\n###### End", "/li /ol h6 /h6"),
    (
        "|h|i|\n|-|-|\n|{}|**End**|",
        "/td td strong /strong /td /tr /tbody /table",
    ),
];

pub(super) fn check(renderers: &Renderers, bodies: &[String]) -> Result<bool> {
    let (mut passed, mdx) = (true, renderers.of_mdx());
    for (target, renderers) in [(Target::Github, renderers), (Target::Mdx, &mdx)] {
        let (md, promise) = (Escaper::new(target), Promise::of(target));
        let cases = Vec::from_iter(
            PLACES
                .iter()
                .flat_map(|place| bodies.iter().map(move |body| (place, body))),
        );
        let mut documents = Vec::new();
        for ((place, _), body) in &cases {
            documents.push(
                md.finish(&place.replace("{}", &md.mark(md.markdown(body))))?
                    .render()?,
            );
        }
        let controls = cases.iter().step_by(10);
        documents.extend(
            controls
                .clone()
                .map(|((place, _), body)| place.replace("{}", body)),
        );
        let pages = renderers.render(&documents)?;

        let mut tally = Tally::default();
        for ((((_, end), _), markdown), pages) in cases.iter().zip(&documents).zip(&pages) {
            tally.case(markdown, &covered(pages, promise), |_, page| {
                fault(page, end)
            });
        }
        for (((_, end), _), pages) in controls.zip(&pages[cases.len()..]) {
            tally.control(&covered(pages, promise), |_, page| fault(page, end));
        }
        passed &= tally.report(&format!("{target:?} markdown"));
    }
    Ok(passed)
}

fn fault(page: &Page, end: &str) -> Option<String> {
    if let Some(url) = page.fetches.first() {
        return Some(format!("it fetches {url:?}"));
    }
    let mut open = Vec::new();
    let has_end = |tag: &&String| !["!", "br", "hr", "input", "wbr"].contains(&tag.as_str());
    let is_nested = page
        .shape
        .iter()
        .filter(has_end)
        .all(|tag| match tag.strip_prefix('/') {
            Some(name) => open.pop() == Some(name),
            None => {
                open.push(tag);
                true
            }
        });
    let shape = page.shape.join(" ");
    (!is_nested || !open.is_empty() || !shape.ends_with(end))
        .then(|| format!("the shape is {shape}"))
}
