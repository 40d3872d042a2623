//! The arguments after a template, and the variables that it captures.

use proc_macro::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};

use crate::template::Argument;
use crate::tokens::{Failure, fill, group, local};

pub(crate) struct Arguments {
    given: Vec<Given>,
    /// How many were written out. The rest are captures.
    written: usize,
    /// The template's, in whose scope a capture is looked up.
    span: Span,
}

struct Given {
    name: Option<String>,
    value: TokenStream,
    is_used: bool,
}

impl Arguments {
    pub(crate) fn new(
        expressions: impl Iterator<Item = TokenStream>,
        span: Span,
    ) -> Result<Self, Failure> {
        let mut given: Vec<Given> = Vec::new();
        for expression in expressions {
            let tokens = Vec::from_iter(expression);
            let (name, value) = match &tokens[..] {
                [TokenTree::Ident(name), TokenTree::Punct(sign), value @ ..]
                    if *sign == '='
                        && !(sign.spacing() == Spacing::Joint
                            && matches!(value, [TokenTree::Punct(next), ..] if *next == '=')) =>
                {
                    (
                        Some(name.to_string().trim_start_matches("r#").to_owned()),
                        value,
                    )
                }
                value => (None, value),
            };
            let value = value.iter().cloned().collect();
            let this = Given {
                name,
                value,
                is_used: false,
            };
            if this.name.is_some() && given.iter().any(|it| it.name == this.name) {
                return Err(this.failure("two arguments have this name"));
            }
            given.push(this);
        }
        Ok(Self {
            written: given.len(),
            given,
            span,
        })
    }

    /// The variable that holds a reference to `argument`.
    pub(crate) fn get(&mut self, argument: &Argument) -> Result<TokenStream, Failure> {
        let index = match argument {
            Argument::Position(index) if *index < self.written => *index,
            Argument::Position(index) => {
                let message = format!(
                    "the template needs {} arguments, and has {}",
                    index + 1,
                    self.written
                );
                return Err(Failure {
                    message,
                    span: self.span,
                });
            }
            Argument::Name(name) => {
                let known = self
                    .given
                    .iter()
                    .position(|it| it.name.as_ref() == Some(name));
                known.unwrap_or_else(|| self.capture(name))
            }
        };
        self.given[index].is_used = true;
        Ok(local(&format!("argument{index}")))
    }

    fn capture(&mut self, name: &str) -> usize {
        let variable = match name {
            "self" | "Self" | "super" | "crate" => Ident::new(name, self.span),
            _ => Ident::new_raw(name, self.span),
        };
        let (name, value) = (Some(name.to_owned()), TokenTree::from(variable).into());
        self.given.push(Given {
            name,
            value,
            is_used: true,
        });
        self.given.len() - 1
    }

    /// The references, and the variables for them, each followed by a comma.
    pub(crate) fn finish(self) -> Result<(TokenStream, TokenStream), Failure> {
        let (mut values, mut names) = (TokenStream::new(), TokenStream::new());
        for (index, given) in self.given.into_iter().enumerate() {
            if !given.is_used {
                return Err(given.failure("the template does not use this argument"));
            }
            values.extend(fill("&#,", [group(Delimiter::Parenthesis, given.value)]));
            names.extend(fill("#,", [local(&format!("argument{index}"))]));
        }
        Ok((values, names))
    }
}

impl Given {
    fn failure(self, message: &str) -> Failure {
        let span = (self.value.into_iter().next()).map_or(Span::call_site(), |it| it.span());
        Failure {
            message: message.into(),
            span,
        }
    }
}
