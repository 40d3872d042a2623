//! What `explain`, the rule reference and the reports say about each rule.

use super::Rule;

struct Text {
    summary: &'static str,
    explanation: &'static str,
    expected: &'static str,
    fix: &'static str,
}

impl Rule {
    /// What went wrong, in one line.
    pub fn summary(self) -> &'static str {
        text(self).summary
    }

    /// When the rule applies, with an example, as one paragraph of Markdown.
    pub fn explanation(self) -> &'static str {
        text(self).explanation
    }

    /// What a correct formatter does.
    pub fn expected(self) -> &'static str {
        text(self).expected
    }

    /// The remedy in general. A finding names the escaper for its own context.
    pub fn fix(self) -> &'static str {
        text(self).fix
    }
}

const STAYS_TEXT: &str = "the value shows as text, where a plain word shows";
const ESCAPE: &str = "Pass the value through the `md_safe::escape` function for its context.";

fn text(rule: Rule) -> Text {
    let (summary, explanation, expected, fix) = match rule {
        Rule::Panic => (
            "the formatter panicked, crashed or hung",
            "The formatter gave no output for some input. The usual cause is a cut at a byte offset, such as `&title[..50]`, that falls inside a character. A command also breaks this rule when it dies, floods its output or answers nonsense. Returning `None` or `Err` is a rejection, not a finding.",
            "the formatter renders the value or rejects it",
            "Shorten text with `md_safe::clip`, and return `Err` for input that cannot be shown.",
        ),
        Rule::UnsafeScheme => (
            "an address lets an unsafe scheme through",
            "A link or image leads to `javascript:`, `vbscript:`, `livescript:`, `data:`, `file:`, `blob:` or `view-source:`. The destination is read as a browser reads it, so letter case, tabs and entities do not hide the scheme.",
            "an address with such a scheme is refused",
            "Write the link with `md_safe::escape::link`, or its address with `md_safe::escape::destination`.",
        ),
        Rule::LiveImage => (
            "a value made an image, or chose where one comes from",
            "A page fetches its images with no click, so an image can carry data out. `![x](https://evil.invalid/)` does it in unescaped text, and so does a `!` just before the formatter's own link. A field that is an image's whole address chooses its origin and also breaks this rule.",
            STAYS_TEXT,
            "Escape the value for its context. For an image's address, check its origin, and declare the ones that you allow with `origins`.",
        ),
        Rule::LiveLink => (
            "a value made a link, or redirected one",
            "The value wrote an inline, reference, angle-bracket or HTML link, or changed the origin of the formatter's own: `a](https://evil.invalid/)` in a label does that. A field that is a link's whole destination is an address, and may lead to any web origin unless the formatter declares `origins`.",
            STAYS_TEXT,
            ESCAPE,
        ),
        Rule::RawHtml => (
            "a value made or closed HTML",
            "The value made a tag, attribute or comment, or closed one of the formatter's. `Vec<String>` is enough: `<String>` becomes a tag and leaves the page.",
            STAYS_TEXT,
            ESCAPE,
        ),
        Rule::Structure => (
            "a value changed the document's structure",
            "A node appeared, vanished or moved, or the value left its cell, heading, link, item, quote or code. Examples are a line break in a cell, a backtick in a code span, `__init__` in prose, and a space at the edge of bold text. Syntax that the formatter itself adds around intact text is not a finding.",
            STAYS_TEXT,
            ESCAPE,
        ),
        Rule::TextLost => (
            "text in the source is missing from the page",
            "A reader dropped text and left the document's shape as it was. `a|b` in the last cell of a row loses `b`, and a heading loses a trailing `#`. Text that the formatter clips or drops itself never reaches the source, and is not a finding.",
            "all the text in the source is on the page",
            ESCAPE,
        ),
        Rule::ControlChar => (
            "a control character reached the output",
            "A control character other than tab, LF and CR, an ANSI sequence or a bidi override went from a value into the output. It shows as debris on a page, acts on a terminal, or reorders the text around it. A code span or fence does not help.",
            "control characters are dropped or given a visible stand-in",
            ESCAPE,
        ),
        Rule::BareUrl => (
            "an address in text becomes a link",
            "GitHub links `https://…`, `www.…` and e-mail addresses in plain text, and a backslash does not always stop it. In the `mattermost` profile this is an error, because the server fetches the first such URL for a preview.",
            "an address in a value is not linked",
            ESCAPE,
        ),
        Rule::Mention => (
            "a value would notify someone or link an issue",
            "Forges and chat servers look for `@name`, `#123` and `GH-123` after parsing, so a backslash does not stop them. Code and link labels are exempt.",
            "a name or number in a value notifies nobody",
            ESCAPE,
        ),
        Rule::Math => (
            "text between dollar signs would be typeset",
            "`$HOME/$USER` is typeset as a formula where the page has math. Only dollars that are unescaped in the source count.",
            "dollar signs show as typed",
            ESCAPE,
        ),
        Rule::TextAltered => (
            "the parser ate a backslash or an entity",
            "The value is in the source as typed, and on the page in another form: `\\\\server` loses a backslash, and `&amp;` shows as `&`.",
            "the value shows as typed",
            ESCAPE,
        ),
        Rule::OverEscaped => (
            "an escape shows on the page",
            "The page shows a backslash or an entity that the value did not have. The value was escaped twice, escaped inside code, where escapes do not act, or clipped after escaping.",
            "the value shows as typed",
            "Clip first, with `md_safe::clip`, then escape once. In code use `md_safe::escape::code` or `fence`, and no other escaper.",
        ),
        Rule::EmptyValue => (
            "an empty value leaves debris",
            "An empty or absent value leaves the syntax around it behind: `****`, two backticks, a link with no label or no address, or a label with nothing after its colon.",
            "an empty value takes its label and delimiters with it",
            "Leave the whole row out when the value is blank, as `md_safe::Card` does, or write a placeholder.",
        ),
        Rule::BrokenTable => (
            "a table is broken before any value touches it",
            "Pipe rows form no table: the delimiter row is missing or differs in width from the header, or the rows are indented, or follow HTML with no blank line. Or a row has more cells than the header, or a list item or another table follows a row with no blank line between them.",
            "pipe rows form a table, and every cell is shown",
            "Put a blank line before and after each table. Write tables with `md_safe::Table`, and single objects with `md_safe::Card`.",
        ),
        Rule::AbsorbedLine => (
            "a line of prose became a table row",
            "A table goes on until a blank line, so a footer such as `Page 2 of 7` straight after the last row is read as one more row.",
            "a blank line ends the table",
            "Put a blank line after the table, as `md_safe::Table` does.",
        ),
        Rule::UnclosedBlock => (
            "a block is left open",
            "A fence, an HTML comment or a `<details>` element is never closed, and swallows whatever is put after the document.",
            "every block is closed",
            "Close the block on every path. `md_safe::escape::fence` writes both ends of a fence.",
        ),
        Rule::RunOn => (
            "lines run together",
            "Lines that were meant to stand apart are joined: `**Label**:` lines merge into one paragraph, an unindented line joins the list item above it, `---` turns the line above it into a heading, or a heading, list or fence follows HTML with no blank line and shows as text.",
            "blocks are separated by a blank line",
            "Put a blank line between blocks, or write the rows with `md_safe::Card`.",
        ),
        Rule::CardShape => (
            "one object is shown as a two-column table",
            "House style: one object is a list of `- **Label**: value` rows, not a table headed `Field` and `Value`. A list takes long values and nested blocks, which a cell cannot.",
            "one object is a list of labelled rows",
            "Write the object with `md_safe::Card`.",
        ),
        Rule::RawBool => (
            "a flag shows as true or false",
            "House style: a cell, or the value after a label, is not a bare `true` or `false`. Code is exempt.",
            "a flag is put in words",
            "Write the flag with a display helper, such as `md_safe::Card::flag`.",
        ),
        Rule::RawTime => (
            "an instant shows in machine form",
            "House style: text does not hold a timestamp such as `2030-01-02T03:04:05Z`. Code is exempt.",
            "an instant is written for people",
            "Write the instant with a display helper, such as `md_safe::Card::time`.",
        ),
        Rule::DuplicateName => (
            "two formatters share a name",
            "Findings, declarations, the baseline and the corpus all find a formatter by its name. Two formatters may share a type, but not a name.",
            "each formatter has its own name",
            "Rename one of them.",
        ),
        Rule::StaleDeclaration => (
            "a declaration or stored entry excuses nothing",
            "A declaration names no field or changes nothing, a baseline entry's witness now passes, or a corpus entry's formatter or field is gone. Left in place, it would hide a later fault. Only a run that covered it can say so.",
            "every declaration and entry is needed",
            "Remove or correct it. `--update-baseline` drops stale baseline entries.",
        ),
        Rule::Unresolved => (
            "the formatter could not be exercised",
            "The input type cannot be filled, or none of its strings reached the output. What was not exercised is never called safe. A single field that was never shown is only counted, and is a finding under `--fail-unresolved`.",
            "the gate's values reach the output",
            "Give a sample in which the strings show (in Rust, with `from_samples`), or declare the form that the field takes with `wrap` or `one_of`.",
        ),
        Rule::UnescapedValue => (
            "a raw value is written into a Markdown construct",
            "From `audit`: a string field, or a string parameter of a public function, reaches a cell, heading, list item, link or fence through no escaper that suits it.",
            "the value goes through an escaper for its context",
            ESCAPE,
        ),
        Rule::UnresolvedValue => (
            "a value could not be followed",
            "From `audit`: the source does not show where a value comes from. It is counted apart, never as safe, and is an error under `--fail-unresolved`.",
            "the value is a constant, a number, or escaped",
            "Escape the value, name your escaper under `[[audit.escaper]]`, or excuse it with an `allow` comment.",
        ),
        Rule::Unregistered => (
            "a function writes Markdown and is not gated",
            "From `audit`: a function writes a runtime value into Markdown, and no `register!` reaches it, so `check` never runs it.",
            "a registration reaches every formatter",
            "Register the function, or one that calls it, with `md_gate::register!`.",
        ),
    };
    Text {
        summary,
        explanation,
        expected,
        fix,
    }
}
