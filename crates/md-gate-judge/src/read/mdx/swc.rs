//! Parses JavaScript with SWC, and holds it to the forms that MDX allows in each place.

use markdown::{MdxExpressionKind, MdxSignal};
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{Expr, ModuleItem, PropOrSpread, Stmt};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{EsSyntax, Parser, StringInput, Syntax};

/// The parser recurses, at worst once for each byte, and has no limit of its own.
const STACK_PER_BYTE: usize = 32 << 10;
/// Any thread has the stack for this many bytes.
const SHORT: usize = 16;
const LONGEST: usize = 32 << 10;

/// What MDX makes of an expression of this `kind`, or with none of imports and exports. `None` if
/// the script is too long to parse.
pub(super) fn signal(script: &str, kind: Option<&MdxExpressionKind>) -> Option<MdxSignal> {
    let parse = || signal_here(script, kind);
    match script.len() {
        length if length <= SHORT => Some(parse()),
        length if length <= LONGEST => std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(script.len() * STACK_PER_BYTE);
            thread.spawn_scoped(scope, parse).ok()?.join().ok()
        }),
        _ => None,
    }
}

fn signal_here(script: &str, kind: Option<&MdxExpressionKind>) -> MdxSignal {
    let (open, close, expected) = match kind {
        None => ("", "", "only `import` and `export` may stand in this block"),
        Some(MdxExpressionKind::Expression) if is_empty(script) => return MdxSignal::Ok,
        Some(MdxExpressionKind::AttributeExpression) => (
            "({",
            "})",
            "braces in a tag must hold one spread, as in `{...props}`",
        ),
        Some(_) => ("(", ")", "braces must hold one expression"),
    };
    let errors = match parse(&format!("{open}{script}{close}")) {
        Ok(items) if is_allowed(&items, kind) => return MdxSignal::Ok,
        Ok(_) => return MdxSignal::Error(expected.into(), 0, Box::default(), Box::default()),
        Err(errors) => errors,
    };
    let offset = |error: &Error| (error.span().lo.0 as usize).saturating_sub(1 + open.len());
    // The brace or the blank line that ended the script may be a part of it.
    let may_go_on = kind.is_none() || script.contains('{') || script.contains("//");
    let is_cut_short = |error: &Error| {
        is_left_open(error.kind()) || (may_go_on && offset(error) >= script.trim_end().len())
    };
    let reason = format!("the JavaScript is not valid: {}", errors[0].kind().msg());
    let at = offset(&errors[0]).min(script.len());
    match errors.iter().any(is_cut_short) {
        true => MdxSignal::Eof(reason, Box::default(), Box::default()),
        false => MdxSignal::Error(reason, at, Box::default(), Box::default()),
    }
}

/// The statements of a module, or at least one error.
fn parse(source: &str) -> Result<Vec<ModuleItem>, Vec<Error>> {
    let syntax = Syntax::Es(EsSyntax {
        jsx: true,
        ..EsSyntax::default()
    });
    // Position 0 is reserved.
    let input = StringInput::new(source, BytePos(1), BytePos(1 + source.len() as u32));
    let mut parser = Parser::new(syntax, input, None);
    match (parser.parse_module(), parser.take_errors()) {
        (Ok(module), recovered) if recovered.is_empty() => Ok(module.body),
        (module, recovered) => Err(recovered.into_iter().chain(module.err()).collect()),
    }
}

/// Whether `script` is only white space and whole comments.
fn is_empty(script: &str) -> bool {
    let statements = |end: &str| parse(&format!(" {script}{end}")).ok().map(|it| it.len());
    statements("") == Some(0) && statements(";") == Some(1)
}

fn is_allowed(items: &[ModuleItem], kind: Option<&MdxExpressionKind>) -> bool {
    let (Some(kind), [ModuleItem::Stmt(Stmt::Expr(statement))]) = (kind, items) else {
        return kind.is_none() && items.iter().all(ModuleItem::is_module_decl);
    };
    let is_spread = |inner: &Expr| {
        (inner.as_object()).is_some_and(|it| matches!(it.props[..], [PropOrSpread::Spread(_)]))
    };
    (statement.expr.as_paren()).is_some_and(|outer| {
        !matches!(kind, MdxExpressionKind::AttributeExpression) || is_spread(&outer.expr)
    })
}

fn is_left_open(error: &SyntaxError) -> bool {
    matches!(
        error,
        SyntaxError::Eof
            | SyntaxError::InvalidUnicodeEscape
            | SyntaxError::UnterminatedBlockComment
            | SyntaxError::UnterminatedJSXContents
            | SyntaxError::UnterminatedRegExp
            | SyntaxError::UnterminatedStrLit
            | SyntaxError::UnterminatedTpl
    )
}
