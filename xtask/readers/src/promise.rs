//! What each target promises of a page, and whether a page keeps to it.

use md_safe::Target;
use url::Url;

use super::page::Page;

/// What a value may do on a page. Anything else is a fault.
#[derive(Clone, Copy)]
pub(super) struct Promise {
    /// The renderers that are unlike the target.
    pub(super) unlike: &'static [&'static str],
    links_to_itself: bool,
    has_mentions: bool,
    /// Whether the site looks for mentions and issue numbers in a link's text.
    searches_labels: bool,
    has_issue_numbers: bool,
    /// The tags that a value may make, and the marks that those take from its text.
    tags: &'static [&'static str],
    marks: &'static str,
    /// Whether a value's blank lines may part paragraphs.
    keeps_lines: bool,
}

impl Promise {
    /// For `Target::Any`.
    pub(super) const STRICT: Self = Self {
        unlike: &[],
        links_to_itself: false,
        has_mentions: false,
        searches_labels: true,
        has_issue_numbers: false,
        tags: &[],
        marks: "",
        keeps_lines: false,
    };

    pub(super) fn of(target: Target) -> Self {
        let file = Self {
            unlike: &["marked 0.3.6"],
            links_to_itself: true,
            has_mentions: true,
            has_issue_numbers: true,
            ..Self::STRICT
        };
        match target {
            // A backslash stops a reference on GitLab, which no renderer here shows.
            Target::GithubFile | Target::Commonmark | Target::Gitlab | Target::Mdx => file,
            Target::Model => Self {
                tags: &["em", "strong", "del", "s"],
                marks: "*_~",
                ..file
            },
            Target::Mattermost => Self {
                // Code that a cell cannot hold is written as text.
                tags: &["code"],
                has_issue_numbers: true,
                ..Self::STRICT
            },
            // markdown-it links `//host`, which GitHub does not.
            Target::Github => Self {
                unlike: &["marked 0.3.6", "markdown-it"],
                searches_labels: false,
                ..Self::STRICT
            },
            _ => Self::STRICT,
        }
    }

    /// The same, for a title that keeps its code spans, emphasis and issue numbers.
    pub(super) fn for_title(self) -> Self {
        let (tags, marks): (&[&str], _) = match self.marks {
            "" => (&["code", "em", "strong"], "`*_"),
            _ => (&["code", "em", "strong", "del", "s"], "`*_~"),
        };
        Self {
            has_issue_numbers: true,
            tags,
            marks,
            ..self
        }
    }

    /// The same, for a value in a template.
    pub(super) fn for_template(self) -> Self {
        let keeps_lines = true;
        Self {
            keeps_lines,
            ..self
        }
    }

    /// How `page` falls short, if it should have the shape of `clean` and show `text`.
    pub(super) fn fault(self, page: &Page, clean: &Page, text: &str) -> Option<String> {
        let ((shape, links), (clean_shape, clean_links)) =
            (self.outline(page), self.outline(clean));
        if shape != clean_shape {
            return Some(format!("the shape is {}", page.shape.join(" ")));
        }
        let unmarked = |text| shown(text).replace(|c| self.marks.contains(c), "");
        if unmarked(&page.text) != unmarked(text) {
            return Some(format!("the page shows {:?}", page.text));
        }
        let follows = |mark: &str, starts: fn(char) -> bool| {
            let count = |text: &String| {
                let text = format!(" {text}");
                let rests = text.split(mark).skip(1);
                rests.filter(|rest| rest.starts_with(starts)).count()
            };
            let exempt = page.labels.values().filter(|_| !self.searches_labels);
            count(&page.prose) > exempt.map(count).sum()
        };
        if !self.has_mentions && follows("@", char::is_alphanumeric) {
            return Some("a mention is live".into());
        }
        let is_numbered = |mark| follows(mark, |c| c.is_ascii_digit());
        if !self.has_issue_numbers && (is_numbered("#") || is_numbered(" GH-")) {
            return Some("an issue number is live".into());
        }
        let mut links = links.into_iter().zip(clean_links);
        let (link, _) = links.find(|(link, clean)| !is_safe_target(link, clean))?;
        Some(format!("a link goes to {link:?}"))
    }

    /// The page's tags and links, without those that a value may make.
    fn outline(self, page: &Page) -> (String, Vec<&str>) {
        let (mut tags, mut links) = (Vec::new(), Vec::new());
        let mut targets = page.links.iter();
        // A span that holds one character parts it from its neighbours, and shows nothing.
        let is_parting = |at: usize| {
            (page.shape.get(at..at + 2)).is_some_and(|pair| pair == ["span", "/span"])
                && matches!(
                    &page.text[page.tag_offsets[at]..page.tag_offsets[at + 1]],
                    "$" | ":"
                )
        };
        let rest = page.shape.iter().enumerate();
        let mut rest = rest
            .filter(|(at, _)| !is_parting(*at) && !is_parting(at.saturating_sub(1)))
            .peekable();
        while let Some((at, tag)) = rest.next() {
            if let Some(target) = (tag == "a").then(|| targets.next()).flatten() {
                let label = page.labels.get(&at);
                if self.links_to_itself
                    && label.is_some_and(|label| is_own_address(label, target))
                    && rest.next_if(|(_, tag)| *tag == "/a").is_some()
                {
                    continue;
                }
                links.push(target.as_str());
            }
            let name = tag.trim_start_matches('/');
            if !(self.tags.contains(&name) || self.keeps_lines && name == "p") {
                tags.push(tag.as_str());
            }
        }
        (with_quotes_joined(&tags.join(" ")), links)
    }
}

/// Whether a link goes where its text says. Readers percent-encode each in their own way.
fn is_own_address(label: &str, target: &str) -> bool {
    let decoded = |text: &str| {
        let text = text.replace('\\', "%5C");
        let text = Url::parse(&text).map_or(text, String::from);
        let query = text.replace('&', "%26").replace('=', "%3D");
        let parts = url::form_urlencoded::parse(query.as_bytes());
        parts.map(|(name, _)| name).collect::<String>()
    };
    let is_same = |scheme| decoded(&format!("{scheme}{label}")) == decoded(target);
    // markdown-it writes such a host in Punycode.
    let is_respelled = !label.is_ascii() && target.contains("xn--");
    let has_host = target.contains("//") || target.contains('@');
    has_host && (is_respelled || ["", "http://", "mailto:"].into_iter().any(is_same))
}

/// `shape` with the paragraphs of a quote counted as one.
fn with_quotes_joined(shape: &str) -> String {
    let parts = shape.split_inclusive("blockquote").map(|part| {
        if part.ends_with("/blockquote") {
            part.replace(" /p p ", " ")
        } else {
            part.to_owned()
        }
    });
    parts.collect()
}

/// `text` without what the writers are documented to fold.
pub(super) fn shown(text: &str) -> String {
    let is_folded = |c: char| c.is_whitespace() || "\u{2060}\u{feff}\u{2424}".contains(c);
    let is_stand_in = |c: char| ('␀'..='␡').contains(&c) || is_control(c);
    let kept = text.chars().filter(|&c| !is_folded(c));
    kept.map(|c| {
        if is_stand_in(c) {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    })
    .collect()
}

pub(super) fn is_control(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `link` has a safe scheme, and keeps the origin that the template gave it, if any.
fn is_safe_target(link: &str, clean: &str) -> bool {
    match (Url::parse(link), Url::parse(clean)) {
        (link, Ok(clean)) => link.is_ok_and(|link| link.origin() == clean.origin()),
        (Ok(link), Err(_)) => ["http", "https", "mailto"].contains(&link.scheme()),
        (Err(_), Err(_)) => true,
    }
}
