//! pulldown-cmark-to-cmark.

use md_gate::{Fill, Formatter, register};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Tag};
use pulldown_cmark_to_cmark::{Error, cmark};

register!(Formatter::from_fn("pulldown-cmark-to-cmark", document));

type Events = Vec<Event<'static>>;

fn document(f: &Fill<'_>) -> Result<String, Error> {
    let text = |name| vec![Event::Text(f.text(name).into())];
    let code = |name| vec![Event::Code(f.text(name).into())];
    let cells = |first, second| {
        [
            within(Tag::TableCell, first),
            within(Tag::TableCell, second),
        ]
        .concat()
    };
    let heading = Tag::Heading {
        level: HeadingLevel::H2,
        id: None,
        classes: Vec::new(),
        attrs: Vec::new(),
    };
    let link = Tag::Link {
        link_type: LinkType::Inline,
        dest_url: f.address("link_url").into(),
        title: "".into(),
        id: "".into(),
    };
    let rows = [
        within(Tag::TableHead, cells(plain("Text"), plain("Code"))),
        within(
            Tag::TableRow,
            cells(text("cell"), code("inline_code_in_cell")),
        ),
    ];
    let events = [
        within(heading, text("heading")),
        within(Tag::Paragraph, text("paragraph")),
        within(Tag::Paragraph, code("inline_code")),
        within(Tag::Paragraph, within(link, text("link_text"))),
        within(Tag::Table(vec![Alignment::None; 2]), rows.concat()),
        within(
            Tag::CodeBlock(CodeBlockKind::Fenced("".into())),
            vec![Event::Text((f.text("code_block") + "\n").into())],
        ),
        within(Tag::Paragraph, plain("The end.")),
    ]
    .concat();

    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_GFM;
    let mut markdown = String::new();
    cmark(events.iter(), &mut markdown, options)?;
    Ok(markdown)
}

fn plain(text: &'static str) -> Events {
    vec![Event::Text(text.into())]
}

fn within(tag: Tag<'static>, inside: Events) -> Events {
    let end = Event::End(tag.to_end());
    [vec![Event::Start(tag)], inside, vec![end]].concat()
}
