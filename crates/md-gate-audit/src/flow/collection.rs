//! What std's methods do to collections, iterators, `Option` and `Result`.

use super::call::Argument;
use super::text::{Piece, Text};
use super::value::Value;
use super::walker::Walker;
use syn::Expr;

/// Methods that keep the elements and their order.
const IN_ORDER: [&str; 9] = [
    "cloned",
    "collect",
    "copied",
    "drain",
    "into_iter",
    "iter",
    "iter_mut",
    "ok",
    "peekable",
];
/// Methods that give some of the elements.
const SOME: [&str; 29] = [
    "dedup",
    "filter",
    "find",
    "first",
    "inspect",
    "last",
    "max",
    "max_by",
    "max_by_key",
    "min",
    "min_by",
    "min_by_key",
    "next",
    "next_back",
    "nth",
    "peek",
    "pop",
    "retain",
    "rev",
    "skip",
    "skip_while",
    "sort",
    "sort_by",
    "sort_by_key",
    "sorted",
    "step_by",
    "take",
    "take_while",
    "unique",
];

impl Walker<'_, '_> {
    pub(super) fn collection_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &[Argument<'_>],
        call: Option<&Expr>,
    ) -> Option<Value> {
        let element = receiver.element();
        let arguments: Vec<&Value> = arguments.iter().map(|argument| &argument.value).collect();
        let each = |this: &mut Self, function: &Value| {
            this.maybe(|this| this.apply(function, vec![element.clone().into()], call))
        };
        Some(match (name, &arguments[..]) {
            ("keys" | "into_keys", []) => Value::items(element.part(0)),
            ("values" | "into_values" | "get" | "remove", _)
                if matches!(receiver, Value::Map(_)) =>
            {
                Value::items(element.part(1))
            }
            _ if IN_ORDER.contains(&name) => receiver.clone(),
            _ if SOME.contains(&name) || name == "get" => Value::items(element),
            ("unwrap" | "unwrap_or_default" | "remove", _) => element,
            ("unwrap_or" | "unwrap_or_else", [default]) => {
                Value::either([element, self.produce(default, call)])
            }
            ("or" | "or_else" | "chain", [other]) => Value::items(Value::either([
                element,
                self.produce(other, call).element(),
            ])),
            ("map", [function]) => Value::items(each(self, function)),
            ("and_then" | "filter_map" | "find_map" | "flat_map" | "map_while", [function]) => {
                Value::items(each(self, function).element())
            }
            ("map_or" | "map_or_else", [default, function]) => {
                Value::either([self.produce(default, call), each(self, function)])
            }
            ("for_each" | "try_for_each", [function]) => {
                each(self, function);
                Value::Nothing
            }
            ("fold" | "try_fold", [start, function]) => self.apply(
                function,
                vec![(*start).clone().into(), element.into()],
                call,
            ),
            ("flatten", []) => Value::items(element.element()),
            ("chunks" | "windows", _) => Value::items(Value::items(element)),
            ("enumerate", []) => Value::items(Value::pair(Value::PLAIN, element)),
            ("zip", [other]) => Value::items(Value::pair(element, other.element())),
            ("position", _) => Value::items(Value::PLAIN),
            ("concat", []) => Value::Text(self.display(receiver)),
            ("join", [separator]) => Value::Text(self.join(receiver, &separator.as_text())),
            _ => return None,
        })
    }

    /// The value of an argument that is either given or computed on demand.
    pub(super) fn produce(&mut self, argument: &Value, call: Option<&Expr>) -> Value {
        match argument {
            Value::Closure(..) | Value::Function(_) => {
                self.maybe(|this| this.apply(argument, Vec::new(), call))
            }
            _ => argument.clone(),
        }
    }

    fn join(&mut self, list: &Value, separator: &Text) -> Text {
        if let Some(sequence) = list.sequence() {
            return sequence.joined(separator);
        }
        // Two elements show both what comes before a separator and what comes after one.
        let element = self.display(&list.element());
        element
            .clone()
            .then(Piece::Separator)
            .then(element)
            .joined(separator)
    }
}
