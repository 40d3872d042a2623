//! Finds the functions that a `register!` reaches.
//!
//! It goes by the names in each body, macros' arguments included, and takes a method call to reach
//! every method of that name. So it errs towards "reached", which loses a warning.

use super::{Body, FunctionId, Index, crate_name, last_segment, name_of};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;

pub(crate) struct Reach {
    /// Named in a `register!`, and so known to write Markdown.
    pub(crate) named: HashSet<FunctionId>,
    pub(crate) reached: HashSet<FunctionId>,
}

impl Reach {
    /// `calls` adds the calls that no name shows, such as those of `Display::fmt`.
    pub(crate) fn of(index: &Index<'_>, calls: impl Fn(FunctionId) -> Vec<FunctionId>) -> Self {
        let (mut named, mut pending) = (HashSet::new(), Vec::new());
        for (scope, path, tokens) in &index.macro_calls {
            if is_registration(&index.resolve(scope, path), tokens) {
                for mention in mentions(tokens.clone()) {
                    let targets = mention.targets(index, |path| index.resolve(scope, path));
                    if let [only] = targets[..] {
                        named.insert(only);
                    }
                    pending.extend(targets);
                }
            }
        }
        let mut reached = HashSet::new();
        while let Some(id) = pending.pop() {
            if !reached.insert(id) {
                continue;
            }
            let tokens = match index[id].body {
                Body::Block(block) => block.to_token_stream(),
                Body::Constant(_, expr) => expr.to_token_stream(),
            };
            for mention in mentions(tokens) {
                pending.extend(mention.targets(index, |path| index.resolve_in(id, path)));
            }
            pending.extend(calls(id));
        }
        Self { named, reached }
    }
}

fn is_registration(path: &str, tokens: &TokenStream) -> bool {
    let names_formatter = |mention: &Mention| matches!(mention, Mention::Path(path) if path.iter().any(|name| name == "Formatter"));
    last_segment(path) == "register"
        && (crate_name(path) == "md_gate" || mentions(tokens.clone()).iter().any(names_formatter))
}

enum Mention {
    Path(Vec<String>),
    Method(String),
}

impl Mention {
    fn targets(&self, index: &Index<'_>, resolve: impl Fn(&[String]) -> String) -> Vec<FunctionId> {
        match self {
            Self::Method(name) => index.methods_named(name).to_vec(),
            Self::Path(path) => match (index.function_at(&resolve(path)), &path[..]) {
                (Some(id), _) => vec![id],
                (None, [_, .., name]) => index.methods_named(name).to_vec(),
                (None, _) => Vec::new(),
            },
        }
    }
}

fn mentions(tokens: TokenStream) -> Vec<Mention> {
    let (mut found, mut streams) = (Vec::new(), vec![tokens]);
    while let Some(stream) = streams.pop() {
        let mut punctuation = String::new();
        for token in stream {
            match token {
                TokenTree::Punct(punct) => {
                    punctuation.push(punct.as_char());
                    continue;
                }
                TokenTree::Ident(ident) => match (punctuation.as_str(), found.last_mut()) {
                    ("::", Some(Mention::Path(path))) => path.push(name_of(&ident)),
                    (before, _) if before.ends_with('.') || before.ends_with(">::") => {
                        found.push(Mention::Method(name_of(&ident)))
                    }
                    _ => found.push(Mention::Path(vec![name_of(&ident)])),
                },
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Literal(_) => {}
            }
            punctuation.clear();
        }
    }
    found
}
