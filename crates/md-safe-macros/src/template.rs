//! The grammar of `std::fmt`. What a spec means is left to `format_args!`.

pub(crate) struct Template {
    /// The text before each placeholder, and after the last.
    pub(crate) parts: Vec<String>,
    pub(crate) placeholders: Vec<Placeholder>,
}

pub(crate) struct Placeholder {
    pub(crate) source: String,
    pub(crate) argument: Argument,
    /// What follows the colon, with the names of `counts` for its own arguments.
    pub(crate) spec: String,
    pub(crate) counts: Vec<(&'static str, Argument)>,
    /// Whether the spec is no more than a fill, an alignment and a width.
    pub(crate) only_pads: bool,
}

pub(crate) enum Argument {
    Position(usize),
    Name(String),
}

impl Template {
    pub(crate) fn parse(mut rest: &str) -> Result<Self, String> {
        let (mut parts, mut placeholders) = (Vec::new(), Vec::new());
        let (mut part, mut position) = (String::new(), 0);
        while let Some(at) = rest.find(['{', '}']) {
            part.push_str(&rest[..at]);
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                part.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            // A brace may be the fill.
            let ends = rest.match_indices('}').map(|(end, _)| end);
            let is_fill = |end: &usize| {
                rest[..*end].ends_with(':') && rest[end + 1..].starts_with(['<', '^', '>'])
            };
            let end = (ends.filter(|it| !is_fill(it)).min())
                .filter(|&end| end > 0 && rest.starts_with('{'));
            let end = end.ok_or("a brace has no partner; write `{{` or `}}` for one that shows")?;
            placeholders.push(Placeholder::parse(&rest[..=end], &mut position)?);
            parts.push(std::mem::take(&mut part));
            rest = &rest[end + 1..];
        }
        parts.push(part + rest);
        Ok(Self {
            parts,
            placeholders,
        })
    }
}

impl Placeholder {
    fn parse(source: &str, position: &mut usize) -> Result<Self, String> {
        let inside = source[1..source.len() - 1].trim_end();
        let (name, mut rest) = inside.split_once(':').unwrap_or((inside, ""));
        let mut argument = |name: &str| match name.parse() {
            Ok(position) => Ok(Argument::Position(position)),
            _ if name.is_empty() => Ok(Argument::Position(std::mem::replace(
                position,
                *position + 1,
            ))),
            _ if name != "_"
                && !name.starts_with(char::is_numeric)
                && name.chars().all(is_in_name) =>
            {
                Ok(Argument::Name(name.into()))
            }
            _ => Err(format!(
                "`{source}` names no argument; as in `format!`, pass an expression after the template"
            )),
        };

        let aligned = rest
            .char_indices()
            .take(2)
            .filter(|(_, c)| "<^>".contains(*c))
            .last();
        let mut spec = take(&mut rest, aligned.map_or(0, |(at, _)| at + 1)).to_owned();
        let mut flags = rest.len() - rest.trim_start_matches(['+', '-', '#']).len();
        flags += usize::from(rest[flags..].starts_with('0') && !rest[flags..].starts_with("0$"));
        spec.push_str(take(&mut rest, flags));
        let (mut counts, mut only_pads) = (Vec::new(), flags == 0);
        for count in ["width", "precision"] {
            let word = rest.len() - rest.trim_start_matches(is_in_name).len();
            if rest[word..].starts_with(['$', '*']) {
                counts.push((count, argument(&take(&mut rest, word + 1)[..word])?));
                spec.extend([count, "$"]);
            }
            let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
            spec.push_str(take(&mut rest, digits));
            only_pads &= rest.is_empty();
            let dot = usize::from(rest.starts_with('.'));
            spec.push_str(take(&mut rest, dot));
        }
        spec.push_str(rest);
        let (source, argument) = (source.to_owned(), argument(name.trim_end())?);
        Ok(Self {
            source,
            argument,
            spec,
            counts,
            only_pads,
        })
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn take<'a>(rest: &mut &'a str, len: usize) -> &'a str {
    let (taken, left) = rest.split_at(len);
    *rest = left;
    taken
}
