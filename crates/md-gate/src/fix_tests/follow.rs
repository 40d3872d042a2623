//! Does what the words of a fix say, and nothing that they do not.

use md_safe::{Escaper, Target, clip, strip_controls};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// `page` with `value` in its `place`, written as `fix` says.
pub(super) fn page(fix: &str, page: &str, place: &str, value: &str) -> String {
    let value = &*cut(fix, value);
    let is_blank = fix.contains("or write a placeholder") && md_gate_judge::is_blank(value);
    let mut written = match fix.split_once("md_safe::Escaper::new(Target::") {
        _ if is_blank && place.starts_with("https://") => place.replace("{}", "none"),
        _ if is_blank => "none".to_owned(),
        Some((_, call)) => escaped(call, place, value),
        None if fix.contains("with a Markdown parser") => contained(&kept_from_site(fix, value)),
        None => cooked(fix, page, place, value),
    };
    if fix.contains("Indent each later line") {
        written = written.replace("\r\n", "\n").replace(['\r', '\n'], "\n  ");
        written = written.trim_end_matches(' ').to_owned();
    }
    let page = match fix.contains("Write the block after the list") {
        true => format!("{}\n\n{}", page.replace('@', "below"), written),
        false => page.replace('@', &written),
    };
    match fix.contains("strip_controls") || fix.contains("U+FFFD") {
        true => strip_controls(&page).into_owned(),
        false => page,
    }
}

/// `page` as the template that `fix` starts with.
pub(super) fn template(fix: &str, page: &str, place: &str, value: &str) -> String {
    let start = "Make the string a template, with `md_safe::markdown!(Escaper::new(Target::";
    let md = escaper(
        fix.strip_prefix(start)
            .expect(fix)
            .split_once(')')
            .unwrap()
            .0,
    );
    let value = &*cut(fix, value);
    let is_blank = fix.contains("or write a placeholder") && md_gate_judge::is_blank(value);
    let value = match value {
        // A placeholder is no address, and the template leaves the link out by itself.
        _ if is_blank && !place.starts_with("[it]") => md.mark("none"),
        _ if fix.contains("the escaper's `title`") => md.mark(md.title(value)),
        _ if fix.contains("the escaper's `markdown`") => md.mark(md.markdown(value)),
        _ => md.mark(value),
    };
    let page = match fix.contains("Write the block after the list") {
        true => format!(
            "{}\n\n{}",
            page.replace('@', "below"),
            place.replace("\n  ", "\n")
        ),
        false => page.replace('@', place),
    };
    md.finish(&page.replace("{}", &value))
        .unwrap()
        .render()
        .unwrap()
}

fn cut(fix: &str, value: &str) -> String {
    match fix.contains("Cut each value before it is escaped") {
        true => clip(value, 100).into(),
        false => value.to_owned(),
    }
}

fn escaper(target: &str) -> Escaper {
    Escaper::new(match target {
        "Github" => Target::Github,
        "GithubFile" => Target::GithubFile,
        "Gitlab" => Target::Gitlab,
        "Mdx" => Target::Mdx,
        "Commonmark" => Target::Commonmark,
        "Mattermost" => Target::Mattermost,
        "Telegram" => Target::Telegram,
        "TelegramLegacy" => Target::TelegramLegacy,
        "TelegramHtml" => Target::TelegramHtml,
        "Discord" => Target::Discord,
        "Slack" => Target::Slack,
        "Model" => Target::Model,
        "Any" => Target::Any,
        other => panic!("no target {other}"),
    })
}

fn escaped(call: &str, place: &str, value: &str) -> String {
    let (target, call) = call.split_once(").").unwrap();
    let md = escaper(target);
    let within = |text: String| place.replace("{}", &text);
    match call.split_once('(').unwrap().0 {
        "text" => within(md.text(value).to_string()),
        "cell" => within(md.cell(value).to_string()),
        "heading" => within(md.heading(value).to_string()),
        "inline" => within(md.inline(value).to_string()),
        "label" => within(md.label(value).to_string()),
        "link_title" => within(md.link_title(value).to_string()),
        "html" => within(md.html(value).to_string()),
        "front_matter" => md.front_matter(value).to_string(),
        "link" => md.link("it", value).to_string(),
        "destination" if !place.starts_with('[') => {
            md.destination(&within(value.to_owned())).to_string()
        }
        "destination" => format!(
            "[it]({})",
            md.destination(&place[5..place.len() - 1].replace("{}", value))
        ),
        "code" => md.code(value).to_string(),
        "code_cell" => md.code_cell(value).to_string(),
        "fence" => md.fence(value).to_string(),
        "fence_with_language" => md.fence_with_language("code", value).to_string(),
        other => panic!("no escaper {other}"),
    }
}

/// No probe has a code span with such a mark, so only fences count as code.
fn kept_from_site(fix: &str, value: &str) -> String {
    let text = value.trim().replace("\r\n", "\n").replace('\r', "\n");
    let mut fence = None;
    let lines = text.split('\n').map(|line| {
        let mark = ["```", "~~~"].into_iter().find(|it| line.starts_with(it));
        let mut line = line.to_owned();
        if fence.is_some() || mark.is_some() {
            fence = fence.map_or(mark, |open| Some(open).filter(|_| mark != fence));
            return line;
        }
        for start in ["/", ">>>"] {
            if fix.contains(&format!("a `{start}` that starts a line")) && line.starts_with(start) {
                line.insert(0, '\\');
            }
        }
        if fix.contains("each `{` as `&#123;`") {
            for (mark, entity) in [("<", "&lt;"), ("{", "&#123;")] {
                line = line
                    .replace(&format!("\\{mark}"), mark)
                    .replace(mark, entity);
            }
            if line.starts_with("import") || line.starts_with("export") {
                line = format!("&#{};{}", line.as_bytes()[0], &line[1..]);
            }
        }
        line
    });
    Vec::from_iter(lines).join("\n")
}

fn contained(value: &str) -> String {
    let mut text = value.to_owned();
    let first_live = |text: &str| {
        Parser::new(text)
            .into_offset_iter()
            .find_map(|(event, range)| match event {
                Event::Rule if range.start == 0 => Some(0),
                Event::Html(_) | Event::InlineHtml(_) => Some(range.start + text[range].find('<')?),
                Event::Start(Tag::Link { dest_url, .. }) => {
                    dest_url.starts_with("javascript:").then_some(range.start)
                }
                _ => None,
            })
    };
    while let Some(at) = first_live(&text) {
        text.insert(at, '\\');
    }
    let followed = format!("{text}\n\nx");
    let open = Parser::new(&followed)
        .into_offset_iter()
        .find_map(|(event, range)| {
            let is_fence = matches!(
                event,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
            );
            (is_fence && range.end == followed.len()).then(|| &followed[range])
        });
    let fence = open.map(|open| &open[..open.len() - open.trim_start_matches(['`', '~']).len()]);
    fence.map_or(text.clone(), |fence| format!("{text}\n{fence}"))
}

/// The characters in the code span that follows `words`.
fn listed(fix: &str, words: &str) -> Option<Vec<char>> {
    let span = fix.split_once(words)?.1.split('`').nth(1)?;
    Some(span.chars().filter(|c| *c != ' ').collect())
}

fn spelled(value: &str, spell: impl Fn(char) -> Option<String>) -> String {
    value
        .chars()
        .map(|c| spell(c).unwrap_or(c.into()))
        .collect()
}

fn entity(c: char) -> String {
    format!("&#{};", u32::from(c))
}

fn longest_run(value: &str, mark: char) -> usize {
    value.split(|c| c != mark).map(str::len).max().unwrap_or(0)
}

fn cooked(fix: &str, page: &str, place: &str, value: &str) -> String {
    let value = &match fix.contains("Write U+2424") {
        true => value.replace('\u{2424}', " "),
        false => value.to_owned(),
    };
    let value = &match fix.contains("each line break of the value as LF") {
        true => value.replace("\r\n", "\n").replace('\r', "\n"),
        false => value.to_owned(),
    };
    let mut text = match fix.contains("Fold the value's white space") {
        true => value.split_whitespace().collect::<Vec<_>>().join(" "),
        false => value.to_owned(),
    };
    let joined: [(&str, &[&str]); 3] = [
        (
            "the first mark of `://`",
            &["@^", ":^//", "www^.", "#^", "GH-^", "Gh-^", "gh-^"],
        ),
        ("on both sides of each `:`", &["@^", "^:^", "^/", "www^."]),
        ("between a `{` or `[`", &["{^+", "{^-", "[^+", "[^-"]),
    ];
    for (_, spellings) in joined.iter().filter(|(words, _)| fix.contains(words)) {
        for it in *spellings {
            text = text.replace(&it.replace('^', ""), &it.replace('^', "\u{2060}"));
        }
    }
    if let Some(marks) = listed(fix, "U+2060, after each of") {
        text = spelled(&text, |c| {
            marks.contains(&c).then(|| format!("{c}\u{2060}"))
        });
        text = text.replace("www.", "www\u{2060}.");
    }
    if fix.contains("the first colon of a `:name:`") {
        let last = text.rfind(':').unwrap_or(0);
        text = text[..last].replace(':', ":\u{2060}") + &text[last..];
    }
    if fix.contains("in double quotes, as JSON does") {
        return serde_json::to_string(&text).unwrap();
    }
    if fix.contains("a space after the colon of `://`") && page.contains("[@]") {
        text = text.replace("://", ": //");
    }
    if fix.contains("`<` as `&lt;` and `>` as `&gt;`") {
        text = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
    }
    if fix.contains("each backtick as `ˋ`") {
        text = text.replace('`', "ˋ");
    }
    let full_width = |text: &str, marks: &str| {
        let wide = |c: char| char::from_u32(u32::from(c) + 0xfee0).map(String::from);
        spelled(text, |c| wide(c).filter(|_| marks.contains(c)))
    };
    if fix.contains("`* _ ~` in their full-width forms") {
        text = full_width(&text, "*_~");
    }
    let whole = page.replace('@', place);
    let closer = whole
        .split_once("{}")
        .unwrap()
        .1
        .get(..1)
        .unwrap_or_default();
    if fix.contains("the mark that would end them") && matches!(closer, "*" | "_" | "]") {
        return place.replace("{}", &full_width(&text, closer));
    }
    if fix.contains("U+2060 after a backslash that ends the value") && text.ends_with('\\') {
        text.push('\u{2060}');
    }
    if let Some(marks) = listed(fix, "a backslash before each backtick and each of") {
        text = spelled(&text, |c| {
            (c == '`' || marks.contains(&c)).then(|| format!("\\{c}"))
        });
    }
    if fix.contains("each ASCII punctuation mark as a numeric entity") {
        text = spelled(&text, |c| c.is_ascii_punctuation().then(|| entity(c)));
    }
    if fix.contains("U+2060 after an underscore that ends the value") && text.ends_with('_') {
        text.push('\u{2060}');
    }
    if fix.contains("As text") {
        text = text
            .replace('<', "&lt;")
            .replace("://", "\\://")
            .replace("www.", "www\\.");
        let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let first_word = &text.split(' ').next().unwrap()[digits..];
        let is_mark = |c: char| c.is_ascii_punctuation() && !"\\&".contains(c);
        if matches!(first_word, "." | ")") || text.starts_with(is_mark) {
            text.insert(digits, '\\');
        }
    }
    if let Some(marks) = listed(fix, "a backslash before any other") {
        let mut is_escaped = false;
        let spell = |c: char| {
            let backslash = (marks.contains(&c) && !is_escaped).then_some('\\');
            is_escaped = c == '\\' && !is_escaped;
            backslash.into_iter().chain([c])
        };
        text = text.chars().flat_map(spell).collect();
    }
    if fix.contains("a leading `import`")
        && (text.starts_with("import") || text.starts_with("export"))
    {
        text = format!("&#{};{}", text.as_bytes()[0], &text[1..]);
    }
    if fix.contains("between `<span>` and") {
        text = text.replace("\\$", "<span>\\$</span>");
    }
    if let Some(marks) = listed(fix, "write each backtick and each of") {
        text = spelled(&text, |c| {
            (c == '`' || marks.contains(&c)).then(|| entity(c))
        });
    }
    if let Some(kept) = listed(fix, "keep only ASCII letters, digits and") {
        text.retain(|c| c.is_ascii_alphanumeric() || kept.contains(&c));
    }
    if let Some((_, rest)) = fix.split_once("Leave the language out if it is one of `") {
        let mut names = rest.split('`').next().unwrap().split(' ');
        if names.any(|name| name.eq_ignore_ascii_case(&text)) {
            text.clear();
        }
    }
    if let Some(kept) = listed(fix, "percent-encode all but ASCII letters, digits and") {
        let is_web = text.starts_with("https://") || text.starts_with("http://");
        if fix.contains("only a value that starts with") && !is_web {
            return "it".to_owned();
        }
        if fix.contains("a `%` that no two hex digits follow") {
            let is_stray = |at: &usize| {
                let digits = text.bytes().skip(at + 1).take(2);
                digits.filter(u8::is_ascii_hexdigit).count() < 2
            };
            let all = text.rmatch_indices('%').map(|(at, _)| at);
            for at in Vec::from_iter(all.filter(is_stray)) {
                text.insert_str(at + 1, "25");
            }
        }
        let encoded = |c: char| {
            c.to_string()
                .bytes()
                .map(|it| format!("%{it:02X}"))
                .collect()
        };
        text = spelled(&text, |c| {
            (!c.is_ascii_alphanumeric() && !kept.contains(&c)).then(|| encoded(c))
        });
        if fix.contains("write `&` as `&amp;`") {
            text = text.replace('&', "&amp;");
        }
    }
    if fix.contains("U+2060 between a backslash and a pipe") {
        text = text.replace("\\|", "\\\u{2060}|");
    }
    if fix.contains("write `|` as `\\|`") {
        text = text.replace('|', "\\|");
    }
    if fix.contains("a run of backticks of a length that the value does not have") {
        let has_run = |length: &usize| text.split(|c| c != '`').any(|run| run.len() == *length);
        let ticks = "`".repeat((1..).find(|length| !has_run(length)).unwrap());
        return format!("{ticks} {text} {ticks}");
    }
    if fix.contains("a fence of backticks or of tildes") {
        let fences = ['`', '~'].map(|c| c.to_string().repeat(longest_run(&text, c).max(2) + 1));
        let fence = fences.iter().min_by_key(|it| it.len()).unwrap();
        return format!("{fence}\n{text}\n{fence}\n");
    }
    match fix.contains("Leave out the backticks") {
        true => text,
        false => place.replace("{}", &text),
    }
}
