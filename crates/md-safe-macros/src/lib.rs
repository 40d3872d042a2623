//! The expansion of `md_safe::markdown!`. This is a part of `md-safe`, and has no stable API.
//!
//! It uses no parser, so that programs which ship md-safe compile nothing else for it.

mod arguments;
mod literal;
mod template;
mod tokens;

use md_safe_places::{Danger, HOLE, Place};
use proc_macro::{Delimiter, Literal, Span, TokenStream, TokenTree};

use arguments::Arguments;
use template::{Placeholder, Template};
use tokens::{Failure, code, fill, group, local, unwrapped};

/// Takes the crate's path, then the escaper, the template and each argument in parentheses.
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    try_expand(input).unwrap_or_else(Failure::into_tokens)
}

fn try_expand(input: TokenStream) -> Result<TokenStream, Failure> {
    let mut input = input.into_iter();
    let mut next = || input.next().map(unwrapped).unwrap_or_default();
    let (root, escaper, literal) = (next(), next(), next());
    let span = (literal.clone().into_iter().next()).map_or(Span::call_site(), |it| it.span());
    let fail = |message: String| Failure { message, span };
    let text = literal::value(&literal.to_string())
        .ok_or_else(|| fail("the template must be a string literal".into()))?;
    let template = Template::parse(&text).map_err(fail)?;
    check_places(&template).map_err(fail)?;

    let mut arguments = Arguments::new(input.map(unwrapped), span)?;
    let mut steps = TokenStream::new();
    let mut placeholders = template.placeholders.iter();
    for part in &template.parts {
        if !part.is_empty() {
            steps.extend(fill(
                "#.push_trusted(#);",
                [local("page"), TokenTree::from(Literal::string(part)).into()],
            ));
        }
        if let Some(placeholder) = placeholders.next() {
            steps.extend(append(placeholder, &root, &mut arguments)?);
        }
    }
    let (values, names) = arguments.finish()?;
    let room = code(&format!(
        "{}, {}",
        text.len() + 16,
        template.placeholders.len()
    ));
    // As in `format!`, each argument is borrowed once, and temporaries last to the end.
    let expansion = "match (&#, #) { (#, #) => {
        #[allow(unused_imports)] use #::__private::{AsDisplay as _, AsValue as _};
        #[allow(unused_mut)] let mut # = #::__private::Captured::start(#, #);
        # #
    } }";
    let escaper = group(Delimiter::Parenthesis, escaper);
    let (md, page) = (local("md"), local("page"));
    Ok(fill(
        expansion,
        [
            escaper,
            values,
            md.clone(),
            names,
            root.clone(),
            page.clone(),
            root,
            md,
            room,
            steps,
            page,
        ],
    ))
}

/// Refuses what is unsafe on every target. A fragment can still put a value in such a place.
fn check_places(template: &Template) -> Result<(), String> {
    let parts: Vec<_> = template
        .parts
        .iter()
        .map(|it| it.replace(char::from(HOLE), " "))
        .collect();
    let page = parts.join(&char::from(HOLE).to_string());
    let reading = md_safe_places::read(&page, template.placeholders.len(), false);
    for (hole, placeholder) in reading.holes.iter().zip(&template.placeholders) {
        if let Place::Unsafe(danger) = hole.place {
            // On a chat site, a fence opens and closes anywhere in a line.
            if danger == Danger::OpenFence
                && page.contains("```")
                && page.matches("```").count() % 2 == 0
            {
                continue;
            }
            return Err(format!(
                "`{}` cannot be made safe, as it is in {danger}",
                placeholder.source
            ));
        }
    }
    Ok(())
}

fn append(
    placeholder: &Placeholder,
    root: &TokenStream,
    arguments: &mut Arguments,
) -> Result<TokenStream, Failure> {
    let value = arguments.get(&placeholder.argument)?;
    // A spec's own arguments are passed as `width` and `precision`.
    let mut counts = TokenStream::new();
    for (name, argument) in &placeholder.counts {
        counts.extend(fill(&format!(", {name} = *#"), [arguments.get(argument)?]));
    }
    let format = fill(
        "# , # #",
        [
            code(&format!("{:?}", format!("{{:{}}}", placeholder.spec))),
            fill("*#", [value.clone()]),
            counts.clone(),
        ],
    );
    let spec = match placeholder.spec.as_str() {
        "" => code("None"),
        spec if placeholder.only_pads => {
            let format = code(&format!("{:?}", format!("{{:{spec}}}")));
            fill(
                "Padding(&|#| ::std::format!(#, # #))",
                [local("text"), format, local("text"), counts],
            )
        }
        _ => code("Other"),
    };
    let call = "(&#::__private::Captured(#)).append(&mut #, ::core::format_args!(#), #::__private::Spec::#);";
    Ok(fill(
        call,
        [
            root.clone(),
            value,
            local("page"),
            format,
            root.clone(),
            spec,
        ],
    ))
}
