//! Checks that nothing is live after `disarm` or `split`.

use md_safe::disarm::{Options, disarm, split};
use url::Url;

use super::Result;
use super::page::Page;
use super::renderers::Renderers;
use super::tally::Tally;

const ALLOWED_ORIGIN: &str = "https://ok.example";
const POST_LENGTH: usize = 64;

#[derive(Clone, Copy)]
struct Mode {
    name: &'static str,
    untrusted: bool,
    allows_origin: bool,
    is_quiet: bool,
}

#[rustfmt::skip]
const MODES: [Mode; 4] = [
    Mode { name: "default", untrusted: false, allows_origin: false, is_quiet: false },
    Mode { name: "untrusted", untrusted: true, allows_origin: false, is_quiet: false },
    Mode { name: "quiet, one origin", untrusted: false, allows_origin: true, is_quiet: true },
    Mode { name: "untrusted, one origin", untrusted: true, allows_origin: true, is_quiet: false },
];

impl Mode {
    fn options(self) -> Result<Options> {
        let options = Options::new()
            .untrusted(self.untrusted)
            .quiet_mentions(self.is_quiet);
        Ok(if self.allows_origin {
            options.allow_origin(ALLOWED_ORIGIN)?
        } else {
            options
        })
    }

    fn fault(self, page: &Page) -> Option<String> {
        let mut heads = page
            .prose
            .match_indices("@all")
            .map(|(at, _)| &page.prose[..at]);
        if self.is_quiet && heads.any(|head| !head.ends_with(|c: char| c.is_ascii_alphanumeric())) {
            return Some("a mention is live".to_owned());
        }
        // A footnote's mark is a link within the page.
        let is_footnote =
            |link: &str| link.starts_with("#fn") || link.starts_with("#user-content-fn");
        let is_script = |link: &str| {
            Url::parse(link).is_ok_and(|it| ["javascript", "data"].contains(&it.scheme()))
        };
        let links = page
            .links
            .iter()
            .filter(|link| self.untrusted && !is_footnote(link) || is_script(link));
        let is_allowed = |url: &str| {
            self.allows_origin
                && Url::parse(url)
                    .is_ok_and(|url| url.origin().ascii_serialization() == ALLOWED_ORIGIN)
        };
        let live = page
            .fetches
            .iter()
            .chain(links)
            .find(|url| !is_allowed(url))?;
        Some(format!("{live:?} is live"))
    }
}

pub(super) fn check(renderers: &Renderers, kind: &str, documents: &[String]) -> Result<bool> {
    let raw_pages = renderers.render(documents)?;
    let mut passed = true;
    for mode in MODES {
        let options = mode.options()?;
        let (mut disarming, mut splitting) = (Tally::default(), Tally::default());
        let (mut disarmed, mut posts) = (Vec::new(), Vec::new());
        for document in documents {
            let once = disarm(document, &options)?.into_text();
            if disarm(&once, &options)?.text() != once {
                disarming.fault(document, "disarming twice changed it");
            }
            disarmed.push(once);
            for post in split(document, POST_LENGTH, Some("_Links are off._"), &options)? {
                if post.chars().count() > POST_LENGTH {
                    splitting.fault(&post, "the post is too long");
                }
                posts.push(post);
            }
        }
        for (name, mut tally, outputs) in
            [("disarm", disarming, disarmed), ("split", splitting, posts)]
        {
            for (markdown, pages) in outputs.iter().zip(renderers.render(&outputs)?) {
                tally.case(markdown, &pages, |_, page| mode.fault(page));
            }
            for pages in &raw_pages {
                tally.control(pages, |_, page| mode.fault(page));
            }
            passed &= tally.report(&format!("{name} ({}) of {kind} documents", mode.name));
        }
    }
    Ok(passed)
}

/// Checks that a document keeps every byte if no renderer finds a link, an image or HTML in it.
pub(super) fn check_left_alone(renderers: &Renderers, documents: &[String]) -> Result<bool> {
    let untrusted = MODES[1];
    let options = untrusted.options()?;
    let mut tally = Tally::default();
    for (document, pages) in documents.iter().zip(renderers.render(documents)?) {
        let mut rendered = pages.iter().filter_map(|(_, page)| page.as_ref());
        // A tag or a definition does not show, so it takes its punctuation off the page.
        let shows_all =
            |page: &Page, mark| page.text.matches(mark).count() >= document.matches(mark).count();
        if rendered.all(|page| {
            untrusted.fault(page).is_none() && shows_all(page, "<") && shows_all(page, "]:")
        }) {
            let disarmed = disarm(document, &options)?;
            let changed =
                (disarmed.text() != document).then(|| format!("it became {:?}", disarmed.text()));
            tally.case(document, &pages, |_, _| changed.clone());
        }
    }
    Ok(tally.report("documents with no link, image or HTML are left alone"))
}
