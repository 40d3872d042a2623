//! Calls of the audited source's own functions, `Display` implementations included.

use super::Call;
use super::call::Argument;
use super::hole::Content;
use super::locals::Target;
use super::text::Text;
use super::value::Value;
use super::walker::Walker;
use crate::escaper::Escape;
use crate::index::{FunctionId, TypeId};
use syn::Expr;

impl Walker<'_, '_> {
    /// Calls a function of the audited source, by way of its summary.
    pub(super) fn invoke(
        &mut self,
        callee: FunctionId,
        arguments: Vec<Argument<'_>>,
        call: Option<&Expr>,
    ) -> Value {
        if let Some(escape) = Escape::at(&self.index[callee].path(), self.program.escapers) {
            return self.escape(escape, &arguments);
        }
        let mut slots = Vec::new();
        for (at, parameter) in self.program.parameters(callee).iter().enumerate() {
            let argument = arguments
                .get(at)
                .cloned()
                .unwrap_or_else(|| Value::Unknown.into());
            if parameter.as_text().has_holes() {
                let exit = self.exit_of_arguments(callee);
                exit.into_iter()
                    .for_each(|exit| self.emit(&argument.value, exit));
            }
            self.lend_list(&argument);
            self.fill_slots(
                parameter,
                &argument.value,
                argument.expr.or(call),
                &mut slots,
            );
        }
        let adds_no_value = self.adds_no_value(callee, &arguments);
        let exprs: Vec<_> = arguments
            .into_iter()
            .map(|argument| argument.expr)
            .collect();
        self.summary.calls.push(Call {
            callee,
            arguments: slots.clone(),
        });
        let Some(summary) = self.program.summary(callee) else {
            return self.declared_result(callee);
        };

        let substitute = |text: &Text| {
            text.map_holes(|hole| match hole.source {
                Content::Parameter { slot, .. } => {
                    let argument = slots
                        .get(slot)
                        .cloned()
                        .unwrap_or_else(|| Content::Unknown.into());
                    let argument = hole
                        .escapes
                        .iter()
                        .fold(argument, |text, escape| text.escaped(*escape));
                    argument.map_holes(|inner| inner.passed_as(hole).into())
                }
                _ => hole.clone().into(),
            })
        };
        for (target, text) in &summary.writes {
            let mut text = substitute(text);
            if let Some(call) = call.filter(|_| text.has_holes() && !adds_no_value) {
                let site = self.site(call);
                text = self.written(&text, site);
            }
            match target {
                Target::Stdout => self.print(&text),
                Target::Parameter(at, fields) => {
                    if let Some(Some(buffer)) = exprs.get(*at) {
                        self.write(buffer, fields, &text);
                    }
                }
            }
        }
        summary.returned.map_texts(&substitute)
    }

    /// Pairs the strings of a parameter with those of its argument, in the order of their slots.
    fn fill_slots(
        &mut self,
        parameter: &Value,
        argument: &Value,
        expr: Option<&Expr>,
        slots: &mut Vec<Text>,
    ) {
        match parameter {
            Value::Text(hole) if hole.is_runtime() => {
                let text = self.display(argument);
                slots.push(expr.map_or_else(|| text.clone(), |expr| text.through(self.site(expr))));
            }
            Value::Items(items) => {
                self.fill_slots(&items.element, &argument.element(), expr, slots)
            }
            Value::Map(_) => {
                self.fill_slots(&parameter.element(), &argument.element(), expr, slots)
            }
            Value::Tuple(parts) => parts
                .iter()
                .enumerate()
                .for_each(|(at, part)| self.fill_slots(part, &argument.part(at), expr, slots)),
            _ => {}
        }
    }

    /// The text that `{}` makes of `value`.
    pub(super) fn display(&mut self, value: &Value) -> Text {
        match value {
            Value::Record(ty) => self.display_record(*ty),
            Value::Items(items) if items.sequence.is_none() => self.display(&items.element),
            _ => value.as_text(),
        }
    }

    fn display_record(&mut self, ty: TypeId) -> Text {
        let index = self.index;
        let Some(callee) = index
            .methods_of(Some(ty), "fmt")
            .find(|id| index[*id].trait_name() == Some("Display"))
        else {
            return self.derived_text(ty);
        };
        self.summary.calls.push(Call {
            callee,
            arguments: Vec::new(),
        });
        let written = self.program.summary(callee).and_then(|summary| {
            let (_, text) = summary
                .writes
                .iter()
                .find(|(target, _)| matches!(target, Target::Parameter(1, _)))?;
            Some(text.clone())
        });
        written.unwrap_or_else(|| Content::Unknown.into())
    }

    /// What a derived `Debug` or `Display` writes: only names, if there are no fields.
    pub(super) fn derived_text(&self, ty: TypeId) -> Text {
        if self.index[ty].fields.is_empty() {
            Content::Plain.into()
        } else {
            Content::Unknown.into()
        }
    }
}
