//! Makes tokens.

use proc_macro::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};

/// A compile error.
pub(crate) struct Failure {
    pub(crate) message: String,
    pub(crate) span: Span,
}

impl Failure {
    pub(crate) fn into_tokens(self) -> TokenStream {
        let message = TokenTree::from(Literal::string(&self.message)).into();
        let located = |mut token: TokenTree| {
            token.set_span(token.span().located_at(self.span));
            token
        };
        fill("::core::compile_error!(#)", [message])
            .into_iter()
            .map(located)
            .collect()
    }
}

pub(crate) fn code(source: &str) -> TokenStream {
    source.parse().expect("the macro's own code is Rust")
}

/// A variable that the caller's code cannot see.
pub(crate) fn local(name: &str) -> TokenStream {
    TokenTree::from(Ident::new(name, Span::mixed_site())).into()
}

pub(crate) fn group(delimiter: Delimiter, inside: TokenStream) -> TokenStream {
    TokenTree::from(Group::new(delimiter, inside)).into()
}

/// `source` with the next of `parts` for each `#` that starts no attribute.
pub(crate) fn fill<const N: usize>(source: &str, parts: [TokenStream; N]) -> TokenStream {
    fn walk(source: TokenStream, parts: &mut dyn Iterator<Item = TokenStream>) -> TokenStream {
        let (mut tokens, mut filled) = (source.into_iter().peekable(), TokenStream::new());
        while let Some(token) = tokens.next() {
            let is_attribute = matches!(tokens.peek(), Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Bracket);
            filled.extend(match token {
                TokenTree::Punct(it) if it == '#' && !is_attribute => {
                    parts.next().unwrap_or_default()
                }
                TokenTree::Group(it) => group(it.delimiter(), walk(it.stream(), parts)),
                other => other.into(),
            });
        }
        filled
    }
    walk(code(source), &mut parts.into_iter())
}

/// What is in `token`, without the invisible groups that `macro_rules!` puts around it.
pub(crate) fn unwrapped(token: TokenTree) -> TokenStream {
    let TokenTree::Group(outer) = token else {
        return token.into();
    };
    match &Vec::from_iter(outer.stream())[..] {
        [TokenTree::Group(only)] if only.delimiter() == Delimiter::None => {
            unwrapped(only.clone().into())
        }
        _ => outer.stream(),
    }
}
