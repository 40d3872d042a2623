//! Lays the compiler's coverage over the source, and finds the writes that never ran.

mod branches;
mod excuses;
mod regions;

pub use branches::{Entered, Unreached};
pub use regions::Region;

use crate::index::{Body, Index};
use crate::{ParseError, SourceFile, flow, source};
use excuses::Excuses;
use regions::Regions;
use std::collections::{BTreeMap, HashMap};
use syn::Item;

/// The name of the function that stands for a `register!`.
const REGISTRATION: &str = "__registration";

pub(crate) fn entered(
    files: &[SourceFile],
    regions: &BTreeMap<String, Vec<Region>>,
) -> Result<Vec<Entered>, ParseError> {
    let of_file = |path: &str| regions.get(path).map_or(&[][..], Vec::as_slice);
    let (mut parsed, errors) = source::parse_all(files);
    let has_run = |error: &ParseError| of_file(&error.path).iter().any(|it| it.has_run);
    if let Some(error) = errors.into_iter().find(has_run) {
        return Err(error);
    }
    for file in &mut parsed {
        open_registrations(&mut file.syntax.items);
    }
    let index = Index::of(&parsed);
    let regions = parsed
        .iter()
        .map(|it| Regions::new(of_file(it.path), &it.lines));
    let regions: Vec<_> = regions.collect();
    let bodies = index.function_ids().filter_map(|id| match index[id].body {
        Body::Block(body) => Some((id, body)),
        Body::Constant(..) => None,
    });
    let bodies: BTreeMap<_, _> = bodies
        .filter(|(id, body)| regions[index[*id].file].has_run_within(body))
        .collect();

    let mut writes: HashMap<_, Vec<_>> = HashMap::new();
    for site in flow::writes(&index, &bodies.keys().copied().collect()) {
        let start = proc_macro2::LineColumn {
            line: site.line,
            column: site.column - 1,
        };
        writes.entry(site.function).or_default().push(start);
    }
    let excuses = Excuses::of(&parsed);
    let each = bodies.into_iter().map(|(id, body)| {
        let (function, mut writes) = (&index[id], writes.remove(&id).unwrap_or_default());
        writes.retain(|write| !excuses.cover(function, write.line));
        writes.sort();
        let name = function.name.replace(REGISTRATION, "register!");
        let file = function.file;
        branches::of(name, body, &parsed[file], &regions[file], &writes)
    });
    Ok(each.collect())
}

/// Makes each `register!` a function, as the closures in it are the user's code too.
fn open_registrations(items: &mut [Item]) {
    for item in items {
        match item {
            Item::Mod(module) => {
                let contents = module.content.iter_mut();
                contents.for_each(|(_, items)| open_registrations(items));
            }
            Item::Macro(syn::ItemMacro { attrs, mac, .. })
                if (mac.path.segments.last()).is_some_and(|it| it.ident == "register") =>
            {
                let (span, tokens) = (mac.delimiter.span().join(), &mac.tokens);
                let name = syn::Ident::new(REGISTRATION, span);
                let function = quote::quote_spanned!(span=> #(#attrs)* fn #name() { [#tokens]; });
                if let Ok(function) = syn::parse2(function) {
                    *item = function;
                }
            }
            _ => {}
        }
    }
}
