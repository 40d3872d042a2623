//! Cuts a long reply into posts that are each safe alone.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use super::fence::Opener;
use super::line::{self, Start};
use super::parser::ParserInput;
use super::{Error, Limit, Options, boundary, convert::convert, disarm, messages};
use crate::chars;
use crate::chat::adjust;

/// Disarms `markdown` and cuts it into posts of at most `max_chars` characters each.
///
/// Each post is safe when it is rendered alone. Cuts fall between paragraphs where they can, then
/// between lines, then words; a fence that is cut is closed and opened again. A blank reply gives
/// no post.
///
/// If a link was disarmed, `notice` ends the last post, or is a post of its own if it does not fit
/// there. It is Markdown, and is disarmed too.
///
/// For a chat site's [target](Options::target), each post is in that site's syntax. It is counted as
/// the site counts it, and is never past the site's own size.
///
/// ```
/// use md_safe::disarm::{Options, split};
///
/// let reply = "```sh\nfirst command\nsecond command\n```\n\nSee www.e.invalid";
/// let posts = split(reply, 32, Some("_Links are off._"), &Options::new().untrusted(true))?;
/// assert_eq!(posts, [
///     "```sh\nfirst command\n```",
///     "```sh\nsecond command\n```",
///     "See `www.e.invalid`",
///     "_Links are off._",
/// ]);
/// # Ok::<(), md_safe::disarm::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::PostTooShort`] if `max_chars` is under 32 or cannot hold the notice, and
/// [`Error::LimitExceeded`] as for [`disarm`].
pub fn split(
    markdown: &str,
    max_chars: usize,
    notice: Option<&str>,
    options: &Options,
) -> Result<Vec<String>, Error> {
    if let Some(chat) = options.chat() {
        let [_, longest_url] = messages::room(max_chars, chat.dialect);
        let (tokens, found) = convert(markdown, &chat, options, longest_url)?;
        let (tokens, notice) = (
            adjust::tokens(tokens, chat.dialect),
            notice.filter(|_| found.link),
        );
        return messages::cut(tokens, max_chars, notice, &chat, options);
    }
    let notice = disarm(chars::trim(notice.unwrap_or_default()), options)?.into_text();
    let needed = notice.chars().count().max(boundary::SHORTEST_POST);
    if max_chars < needed {
        return Err(Error::PostTooShort { needed });
    }
    let whole = disarm(markdown, options)?;
    // Disarming adds bytes, which are not the caller's to answer for.
    let options = &options.clone().limit(Limit::InputSize, usize::MAX);
    let reply = Reply::new(whole.text(), max_chars);

    let mut posts = Vec::new();
    let mut disarmed_link = whole.disarmed_link();
    let (mut start, mut room) = (0, max_chars);
    while start < reply.text.len() {
        let end = reply.cut(start, room);
        let draft = reply.post(start..end);
        let post = disarm(&draft, options)?;
        let length = post.text().chars().count();
        if length <= max_chars {
            disarmed_link |= post.disarmed_link();
            posts.extend((!chars::is_blank(post.text())).then(|| post.into_text()));
            (start, room) = (end, max_chars);
        } else {
            let taken = reply.text[start..end].chars().count().min(room);
            room = boundary::shrunk(taken, length, max_chars)?;
        }
    }
    if disarmed_link && !notice.is_empty() {
        add_notice(&mut posts, notice, max_chars, options)?;
    }
    Ok(posts)
}

fn add_notice(
    posts: &mut Vec<String>,
    notice: String,
    max_chars: usize,
    options: &Options,
) -> Result<(), Error> {
    if let Some(last) = posts.last_mut() {
        let joined = format!("{}\n\n{notice}", last.trim_end_matches('\n'));
        // An open comment in the reply would hide the notice.
        let starts_block = ParserInput::new(&joined).events().any(|(event, range)| {
            matches!(event, Event::Start(_)) && range.start == joined.len() - notice.len()
        });
        if starts_block
            && joined.chars().count() <= max_chars
            && disarm(&joined, options)?.text() == joined
        {
            *last = joined;
            return Ok(());
        }
    }
    posts.push(notice);
    Ok(())
}

struct Reply<'a> {
    text: &'a str,
    fences: Vec<Fence<'a>>,
}

struct Fence<'a> {
    /// From the start of the opening line to the end of the closing one.
    whole: Range<usize>,
    body: Range<usize>,
    /// What puts a line in the same list item or quote.
    prefix: String,
    marker: &'a str,
    /// The marker and the language.
    opening: &'a str,
}

impl<'a> Reply<'a> {
    fn new(text: &'a str, max_chars: usize) -> Self {
        let source = ParserInput::new(text);
        let fences = source.events().filter_map(|(event, range)| match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => Fence::at(text, range),
            _ => None,
        });
        let fences = fences
            .filter_map(|fence| fence.repeatable_in(max_chars))
            .collect();
        Self { text, fences }
    }

    /// The fence that a cut at `at` would divide.
    fn fence_around(&self, at: usize) -> Option<&Fence<'a>> {
        let index = self.fences.partition_point(|fence| fence.whole.end <= at);
        self.fences
            .get(index)
            .filter(|fence| fence.whole.start < at)
    }

    /// Where to end a post that starts at `start` and takes at most `room` characters of the text.
    fn cut(&self, start: usize, room: usize) -> usize {
        let end = start + boundary::cut(&self.text[start..], room);
        match self.fence_around(end) {
            _ if end == self.text.len() => end,
            Some(fence) if end <= fence.body.start && start < fence.whole.start => {
                fence.whole.start
            }
            Some(fence) if end <= fence.body.start => {
                let first = self.text[fence.body.start..].chars().next();
                fence.body.start + first.map_or(0, char::len_utf8)
            }
            Some(fence) if end >= fence.body.end => fence.whole.end,
            _ => end,
        }
    }

    fn post(&self, range: Range<usize>) -> String {
        let mut post = String::new();
        let mut start = range.start;
        let reopened = self.fence_around(start);
        if let Some(fence) = reopened {
            // The list item or quote stays behind, so the fence goes on at the margin.
            post.extend([fence.opening, "\n"]);
            let end = range.end.min(fence.body.end);
            for (offset, line) in line::with_offsets(&self.text[start..end]) {
                let is_whole = self.text[..start + offset].ends_with('\n');
                post.extend([if is_whole { fence.unindent(line) } else { line }, "\n"]);
            }
            post.extend([fence.marker, "\n"]);
            start = range.end.min(fence.whole.end);
        }
        post.push_str(&self.text[start..range.end]);
        if let Some(fence) = self.fence_around(range.end).filter(|_| start < range.end) {
            if !post.ends_with('\n') {
                post.push('\n');
            }
            post.extend([&fence.prefix, fence.marker]);
        }
        post.trim_start_matches(['\n', '\r'])
            .trim_ascii_end()
            .to_owned()
    }
}

impl<'a> Fence<'a> {
    /// The fence that the parser found at `range`.
    fn at(text: &'a str, range: Range<usize>) -> Option<Self> {
        let line_start = |at: usize| text[..at].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let start = line_start(range.start);
        let source = text[start..range.end].trim_end_matches(['\n', '\r']);
        let (first_line, rest) = source.split_once('\n')?;
        let first_line = Start::of(first_line);
        let opener = Opener::of(&first_line)?;

        let source_end = start + source.len();
        let last_line = line_start(source_end);
        let closer = Start::of(&text[last_line..source_end]).content.trim_end();
        let is_closed =
            closer.starts_with(opener.marker) && closer.trim_matches(['`', '~']).is_empty();
        let end = source_end + text[source_end..].find('\n').map_or(0, |at| at + 1);
        Some(Self {
            whole: start..end,
            body: source_end - rest.len()..if is_closed { last_line } else { end },
            prefix: opener.prefix.replace(|c| c != '>' && c != '\t', " "),
            marker: opener.marker,
            opening: first_line.content.trim_end(),
        })
    }

    /// The fence, unless its own lines would leave a post little room for anything else.
    fn repeatable_in(self, max_chars: usize) -> Option<Self> {
        let opening_line = self.body.start - self.whole.start;
        let closing_line =
            (self.whole.end - self.body.end).max(self.prefix.len() + self.marker.len());
        (!self.body.is_empty() && opening_line + closing_line <= max_chars - max_chars / 4)
            .then_some(self)
    }

    fn unindent<'l>(&self, line: &'l str) -> &'l str {
        let shared = line
            .bytes()
            .zip(self.prefix.bytes())
            .take_while(|(a, b)| a == b);
        &line[shared.count()..]
    }
}
