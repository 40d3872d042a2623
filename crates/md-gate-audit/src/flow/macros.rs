//! The macros that write text, and what can be saved from the others.

use super::hole::Content;
use super::template::{self, Argument, Part, Style};
use super::text::Text;
use super::value::Value;
use super::walker::Walker;
use super::{Exit, Site, SiteId};
use crate::index::{name_of, segments};
use proc_macro2::{LineColumn, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, LitStr, Token};

const DIVERGING: [&str; 5] = ["bail", "panic", "todo", "unimplemented", "unreachable"];
const DIAGNOSTIC: [&str; 14] = [
    "anyhow",
    "dbg",
    "debug",
    "ensure",
    "eprint",
    "eprintln",
    "error",
    "event",
    "eyre",
    "format_err",
    "info",
    "log",
    "trace",
    "warn",
];

impl Walker<'_, '_> {
    pub(super) fn expand(&mut self, call: &syn::Macro) -> Value {
        self.expand_named(
            &segments(&call.path).pop().unwrap_or_default(),
            &call.tokens,
        )
    }

    fn expand_named(&mut self, name: &str, tokens: &TokenStream) -> Value {
        if DIVERGING.contains(&name) || DIAGNOSTIC.contains(&name) || name.contains("assert") {
            self.discard(&parse_arguments(tokens).unwrap_or_default());
            return if DIVERGING.contains(&name) {
                self.diverge()
            } else {
                Value::Unknown
            };
        }
        match name {
            // md-safe's template escapes each value for its place, on any branch.
            "markdown" if self.is_tracing() => {
                let arguments = parse_arguments(tokens).unwrap_or_default();
                self.discard(arguments.get(1..).unwrap_or_default());
                return Value::Builder;
            }
            "env" | "file" | "include_str" | "module_path" | "stringify" => {
                return Value::text(Content::Plain);
            }
            "option_env" => return Value::items(Value::text(Content::Plain)),
            "cfg" | "column" | "line" | "matches" => return Value::PLAIN,
            _ => {}
        }
        let Some(arguments) = parse_arguments(tokens) else {
            return self.search(tokens.clone());
        };
        let ending = if name.ends_with("ln") { "\n" } else { "" };
        match (name, &arguments[..]) {
            ("format" | "format_args", _) => {
                self.format(&arguments).map_or(Value::Unknown, Value::Text)
            }
            ("markdown", [_, rest @ ..]) => {
                self.summary.fills_builder |= self.format(rest).is_some_and(|it| it.is_runtime());
                Value::Builder
            }
            ("print" | "println", _) => {
                let text = self
                    .format(&arguments)
                    .unwrap_or_else(|| Content::Unknown.into());
                self.print(&text.then(ending));
                Value::Nothing
            }
            ("write" | "writeln", [target, rest @ ..]) => {
                let text = self.format(rest).unwrap_or_else(|| Content::Unknown.into());
                self.write(target, "", &text.then(ending));
                Value::Nothing
            }
            ("vec", _) => self.list(&arguments),
            ("concat", _) => Value::Text(self.list(&arguments).as_text()),
            _ => {
                let arguments = self.arguments(&arguments);
                self.opaque(&arguments)
            }
        }
    }

    /// Walks a template and its arguments, whose text is of no concern.
    fn discard(&mut self, arguments: &[Expr]) {
        self.diagnostic(|this| {
            if let Some(text) = this.format(arguments) {
                this.emit_text(&text, Exit::Diagnostic);
            }
        });
    }

    /// Finds the macros inside one whose syntax is its own, such as `json!`.
    fn search(&mut self, tokens: TokenStream) -> Value {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            match (token, &tokens[..at]) {
                (TokenTree::Group(group), [.., TokenTree::Ident(name), TokenTree::Punct(bang)])
                    if bang.as_char() == '!' =>
                {
                    let value = self.expand_named(&name_of(name), &group.stream());
                    self.emit(&value, Exit::Passed);
                }
                (TokenTree::Group(group), _) => drop(self.search(group.stream())),
                (TokenTree::Ident(name), _) => {
                    self.program.flow.untraced.insert(name_of(name));
                }
                _ => {}
            }
        }
        Value::Unknown
    }

    /// The text that a template and its arguments make.
    fn format(&mut self, arguments: &[Expr]) -> Option<Text> {
        let Some((template, arguments)) = arguments.split_first() else {
            return Some(Text::default());
        };
        let (source, literal) = match template {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(literal),
                ..
            }) => (literal.value(), Some(literal)),
            Expr::Macro(call) => (self.expand(&call.mac).as_text().as_literal()?, None),
            _ => return None,
        };
        let given: Vec<_> = arguments
            .iter()
            .map(split_name)
            .map(|(name, expr)| (name, expr, self.eval(expr)))
            .collect();
        let mut captures = literal.map(Captures::new);
        let mut text = Text::default();
        for part in template::parse(&source)? {
            let (argument, style, is_padded) = match part {
                Part::Literal(literal) => {
                    text.append(&self.literal(&literal));
                    continue;
                }
                Part::Hole {
                    argument,
                    style,
                    is_padded,
                } => (argument, style, is_padded),
            };
            let found = match &argument {
                Argument::Position(at) => given.get(*at),
                Argument::Name(name) => given
                    .iter()
                    .find(|(given, ..)| given.as_ref() == Some(name)),
            };
            let (value, site) = match (found, argument) {
                (Some((_, expr, value)), _) => (value.clone(), self.site(expr)),
                (None, Argument::Name(name)) => self.capture(name, captures.as_mut()?)?,
                (None, Argument::Position(_)) => return None,
            };
            // Padding is kept because it tells a table for a terminal from one in Markdown.
            text.append(&if is_padded { "  " } else { "" }.into());
            let styled = self.styled(&value, style);
            text.append(&self.written(&styled, site));
        }
        Some(text)
    }

    fn capture(&mut self, name: String, captures: &mut Captures) -> Option<(Value, SiteId)> {
        let value = self.path(
            &syn::parse_str(&name)
                .or_else(|_| syn::parse_str(&format!("r#{name}")))
                .ok()?,
        );
        let site = Site::new(self.function, captures.locate(&name), name);
        Some((value, self.program.flow.sites.add(site)))
    }

    fn styled(&mut self, value: &Value, style: Style) -> Text {
        match (style, value) {
            (Style::Numeric, _) => Content::Plain.into(),
            (Style::Debug, Value::Record(ty)) => self.derived_text(*ty),
            (Style::Debug, Value::Items(items)) => self.styled(&items.element, style),
            // The quotes keep a string from starting a construct, but none of its syntax is escaped.
            (Style::Debug, Value::Text(text)) => Text::from("\"").then(text.clone()).then("\""),
            _ => self.display(value),
        }
    }
}

pub(crate) fn parse_arguments(tokens: &TokenStream) -> Option<Vec<Expr>> {
    let arguments = Punctuated::<Expr, Token![,]>::parse_terminated
        .parse2(tokens.clone())
        .ok()?;
    Some(arguments.into_iter().collect())
}

/// Splits `name = value`.
fn split_name(argument: &Expr) -> (Option<String>, &Expr) {
    match argument {
        Expr::Assign(assign) => match &*assign.left {
            Expr::Path(name) => (name.path.get_ident().map(name_of), &assign.right),
            _ => (None, argument),
        },
        _ => (None, argument),
    }
}

/// Finds captured arguments in the source of a template, which has no span for them.
struct Captures {
    source: String,
    /// How far the search has come, in bytes and as a position in the file.
    offset: usize,
    position: LineColumn,
}

impl Captures {
    fn new(literal: &LitStr) -> Self {
        Self {
            source: literal.token().to_string(),
            offset: 0,
            position: literal.span().start(),
        }
    }

    fn locate(&mut self, name: &str) -> LineColumn {
        let rest = &self.source[self.offset..];
        let is_hole = |at: &usize| {
            let braces = rest[..*at].chars().rev().take_while(|c| *c == '{').count();
            braces % 2 == 1 && rest[at + name.len()..].trim_start().starts_with(['}', ':'])
        };
        let skipped = &rest[..rest
            .match_indices(name)
            .map(|(at, _)| at)
            .find(is_hole)
            .unwrap_or(0)];
        for character in skipped.chars() {
            self.position = match character {
                '\n' => LineColumn {
                    line: self.position.line + 1,
                    column: 0,
                },
                _ => LineColumn {
                    column: self.position.column + 1,
                    ..self.position
                },
            };
        }
        self.offset += skipped.len();
        self.position
    }
}
