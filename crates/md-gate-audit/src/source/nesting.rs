//! Refuses source whose syntax tree could be too deep for the stack.
//!
//! Brackets are not the only way to nest: `!!!x`, `a + b + c` and `A<A<A>>` add a level with every
//! token or two. So the bound is on the tokens between a token and the start of each statement or
//! list element that contains it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const MAX_DEPTH: usize = 10_000;

pub(super) fn check(tokens: TokenStream) -> syn::Result<()> {
    let mut groups = vec![(tokens, 0)];
    while let Some((tokens, outer)) = groups.pop() {
        let mut run = Run::default();
        for token in tokens {
            run.advance(&token);
            let depth = outer + run.length;
            if depth > MAX_DEPTH {
                return Err(syn::Error::new(token.span(), "nested too deeply to audit"));
            }
            if let TokenTree::Group(group) = token {
                groups.push((group.stream(), depth + 1));
            }
        }
    }
    Ok(())
}

/// The tokens since the last point at which the parser was certain to have returned.
#[derive(Default)]
struct Run {
    length: usize,
    /// A comma does not end the generics or closure that a `<` or `|` may have opened.
    openers: usize,
    previous: Previous,
}

#[derive(Clone, Copy, Default)]
enum Previous {
    /// The end of a block or an attribute.
    Close,
    Punct(char),
    #[default]
    Other,
}

impl Run {
    fn advance(&mut self, token: &TokenTree) {
        match (self.previous, token) {
            (Previous::Close, TokenTree::Ident(word)) if word != "else" && word != "as" => {
                *self = Self::default()
            }
            (previous, TokenTree::Punct(punct)) => match (previous, punct.as_char()) {
                (_, ';') | (Previous::Punct('='), '>') => *self = Self::default(),
                (_, ',') => self.length = self.openers,
                (_, '<' | '|') => self.openers += 1,
                _ => {}
            },
            _ => {}
        }
        // Attributes, and so doc comments, follow one another without nesting.
        let is_attribute = match token {
            TokenTree::Punct(punct) => punct.as_char() == '#',
            TokenTree::Group(_) => matches!(self.previous, Previous::Punct('#')),
            _ => false,
        };
        if matches!((self.previous, token), (Previous::Punct('#'), TokenTree::Punct(bang)) if bang.as_char() == '!')
        {
            return;
        }
        self.length += usize::from(!is_attribute);
        self.previous = match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Previous::Close,
            TokenTree::Group(_) if is_attribute => Previous::Close,
            TokenTree::Punct(punct) => Previous::Punct(punct.as_char()),
            _ => Previous::Other,
        };
    }
}
