//! What attributes say about an item.

use syn::{Attribute, Expr, Lit, Meta, Token, punctuated::Punctuated};

/// Whether the item exists only in a test or benchmark build.
pub(crate) fn is_test(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let name = attribute
            .path()
            .segments
            .last()
            .map(|segment| segment.ident.to_string());
        match name.as_deref() {
            Some("test" | "bench" | "rstest" | "test_case") => true,
            Some("cfg") => nested(&attribute.meta).iter().any(requires_test),
            _ => false,
        }
    })
}

/// Whether a derive other than the standard ones may construct the type.
pub(super) fn derives_from_input(attributes: &[Attribute]) -> bool {
    const INERT: [&str; 10] = [
        "Clone",
        "Copy",
        "Debug",
        "Default",
        "Eq",
        "Hash",
        "Ord",
        "PartialEq",
        "PartialOrd",
        "Serialize",
    ];
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("cfg_attr")
            || attribute.path().is_ident("derive")
                && !nested(&attribute.meta)
                    .iter()
                    .all(|derive| INERT.iter().any(|name| derive.path().is_ident(name)))
    })
}

/// The strings of each `#[name = "…"]`, a line each.
pub(super) fn strings(attributes: &[Attribute], name: &str) -> String {
    let values = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident(name) => match &pair.value {
                Expr::Lit(syn::ExprLit {
                    lit: Lit::Str(text),
                    ..
                }) => Some(text.value()),
                _ => None,
            },
            _ => None,
        });
    values.collect::<Vec<_>>().join("\n")
}

fn requires_test(predicate: &Meta) -> bool {
    let path = predicate.path();
    path.is_ident("test")
        || path.is_ident("all") && nested(predicate).iter().any(requires_test)
        || path.is_ident("any") && nested(predicate).iter().all(requires_test)
}

fn nested(meta: &Meta) -> Punctuated<Meta, Token![,]> {
    meta.require_list()
        .and_then(|list| list.parse_args_with(Punctuated::parse_terminated))
        .unwrap_or_default()
}
