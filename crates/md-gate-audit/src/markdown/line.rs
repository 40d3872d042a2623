//! The block that one line starts.

use crate::Context;

/// Tags that start an HTML block, inside which Markdown is not read.
#[rustfmt::skip]
const BLOCK_TAGS: [&str; 40] = [
    "!--", "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "dialog", "div",
    "dl", "dt", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main",
    "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
];

pub(super) struct Line<'a> {
    whole: &'a str,
    /// What follows the markers of lists and quotes.
    content: &'a str,
    pub(super) block: Context,
}

/// The run that opens or closes a fenced code block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FenceRun {
    character: char,
    length: usize,
    pub(super) has_info: bool,
}

impl FenceRun {
    pub(super) fn closes(self, opening: Self) -> bool {
        self.character == opening.character && self.length >= opening.length && !self.has_info
    }
}

/// What ends an HTML block that goes on past its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HtmlEnd {
    BlankLine,
    Text(&'static str),
}

impl<'a> Line<'a> {
    /// `in_table` says that a delimiter row came before it, with no blank line since.
    pub(super) fn of(whole: &'a str, in_table: bool) -> Self {
        let (mut content, mut block) = (whole.trim_start(), Context::Prose);
        while let Some((rest, container)) = strip_container(content) {
            (content, block) = (rest.trim_start(), container);
        }
        if heading_level(content).is_some() {
            block = Context::Heading;
        } else if content.starts_with('|') || in_table && content.contains('|') {
            block = Context::TableCell;
        } else if starts_html_block(content) {
            block = Context::Html;
        }
        Self {
            whole,
            content,
            block,
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.whole.trim().is_empty()
    }

    /// The HTML block that is open after this line, if `before` was open before it. One in an
    /// item or a quote is not followed, as it also ends with that.
    pub(super) fn open_html(&self, before: Option<HtmlEnd>) -> Option<HtmlEnd> {
        let line = self.whole.to_ascii_lowercase();
        let own = || match self.block {
            Context::Html if line.starts_with("<!--") => Some(HtmlEnd::Text("-->")),
            Context::Html if line.starts_with("<pre") => Some(HtmlEnd::Text("</pre>")),
            Context::Html if line.starts_with('<') => Some(HtmlEnd::BlankLine),
            _ => None,
        };
        before.or_else(own).filter(|end| match end {
            HtmlEnd::BlankLine => !self.is_blank(),
            HtmlEnd::Text(text) => !line.contains(text),
        })
    }

    pub(super) fn fence_run(&self) -> Option<FenceRun> {
        let character = self
            .content
            .chars()
            .next()
            .filter(|c| matches!(c, '`' | '~'))?;
        let info = self.content.trim_start_matches(character);
        let length = self.content.len() - info.len();
        (length >= 3 && !info.contains('`')).then_some(FenceRun {
            character,
            length,
            has_info: !info.trim().is_empty(),
        })
    }

    /// `|---|:-:|`. A line of dashes between two pipes is as likely the edge of a box.
    pub(super) fn is_delimiter_row(&self) -> bool {
        let row = self.content.trim_end();
        let cells: Vec<&str> = row
            .trim_matches('|')
            .split('|')
            .map(|cell| cell.trim().trim_matches(':'))
            .collect();
        let is_dashes = |cell: &&str| !cell.is_empty() && cell.bytes().all(|byte| byte == b'-');
        let is_one_column = row.starts_with('|')
            && row.ends_with('|')
            && (cells[0].len() <= 8 || row.contains([':', ' ']));
        row.contains('|') && cells.iter().all(is_dashes) && (cells.len() > 1 || is_one_column)
    }

    /// Whether it has block syntax that little but Markdown has.
    pub(super) fn is_distinctive(&self) -> bool {
        let is_banner = self.content.trim_end().ends_with('#');
        let is_task = self.block == Context::ListItem
            && (self.content.starts_with("[ ] ") || self.content.starts_with("[x] "));
        heading_level(self.content).is_some_and(|level| level > 1 && !is_banner)
            || self.fence_run().is_some_and(|run| run.character == '`')
            || self.is_delimiter_row()
            || is_task
    }

    /// Two or more cells without padding, which would not line up in a terminal.
    pub(super) fn is_compact_row(&self) -> bool {
        let row = self.whole.trim_end();
        row.starts_with("| ")
            && row.ends_with(" |")
            && row.matches('|').count() > 2
            && !self.is_padded_row()
    }

    pub(super) fn is_padded_row(&self) -> bool {
        self.block == Context::TableCell
            && (self.content.contains("|  ") || self.content.contains("  |"))
    }

    /// `- **Label**: value`, with its colon on either side.
    pub(super) fn is_labelled_row(&self) -> bool {
        let bold = self
            .content
            .strip_prefix("**")
            .and_then(|rest| rest.split_once("**"));
        self.block == Context::ListItem
            && bold.is_some_and(|(label, rest)| label.ends_with(':') || rest.starts_with(':'))
    }

    /// `| Field | Value |`, and its like.
    pub(super) fn heads_one_object(&self) -> bool {
        const LABELS: [&str; 5] = ["field", "property", "attribute", "key", "item"];
        let row = self.content.trim().trim_matches('|').to_lowercase();
        self.block == Context::TableCell
            && (row.split_once('|')).is_some_and(|(label, rest)| {
                LABELS.contains(&label.trim()) && rest.trim() == "value"
            })
    }

    /// A border, a colour or a shebang, which rule Markdown out.
    pub(super) fn is_foreign(&self) -> bool {
        ["+--", "+==", "#!/"]
            .iter()
            .any(|start| self.whole.trim_start().starts_with(start))
            || self.whole.contains(['\u{1b}', '┌', '╭', '╔'])
    }

    /// `key = …` or `key:`, as in a config file, where `#` starts a comment and `-` an entry.
    pub(super) fn is_setting(&self) -> bool {
        let line = self.whole.trim();
        let rest = line
            .trim_start_matches(|c: char| c.is_ascii_lowercase() || matches!(c, '_' | '-' | '.'));
        line.starts_with(|c: char| c.is_ascii_lowercase())
            && (rest.trim_start().starts_with('=') || rest == ":")
    }
}

fn strip_container(line: &str) -> Option<(&str, Context)> {
    if let Some(rest) = line.strip_prefix("> ") {
        return Some((rest, Context::Blockquote));
    }
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_digits.len() < line.len() {
        after_digits.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+'])
    };
    Some((rest?.strip_prefix(' ')?, Context::ListItem))
}

fn heading_level(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches('#');
    Some(line.len() - rest.len()).filter(|level| (1..=6).contains(level) && rest.starts_with(' '))
}

fn starts_html_block(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('<') else {
        return false;
    };
    let tag = rest
        .strip_prefix('/')
        .unwrap_or(rest)
        .split([' ', '>'])
        .next();
    // `</pre>` ends a block, and starts none.
    let tag = tag.unwrap_or_default().to_ascii_lowercase();
    BLOCK_TAGS.contains(&&*tag) && !(tag == "pre" && rest.starts_with('/'))
}
