//! What a written type says about a value.

use super::hole::Content;
use super::value::{Plain, Value};
use crate::escaper::BUILDERS;
use crate::index::{Index, TypeId, crate_name, last_segment, segments};
use std::rc::Rc;
use syn::{GenericArgument, Generics, PathArguments, Type, TypeParamBound, WherePredicate};

/// Aliases can be cyclic, or double at each step.
const MAX_STEPS: usize = 64;

/// Types whose text holds no Markdown syntax, besides the `NonZero…` and `Atomic…` families.
const PLAIN: [&str; 36] = [
    "bool",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "isize",
    "u8",
    "u16",
    "u32",
    "u64",
    "u128",
    "usize",
    "Date",
    "DateTime",
    "Duration",
    "Instant",
    "Local",
    "NaiveDate",
    "NaiveDateTime",
    "NaiveTime",
    "OffsetDateTime",
    "PrimitiveDateTime",
    "SystemTime",
    "Time",
    "TimeDelta",
    "Timestamp",
    "Utc",
    "UtcDateTime",
    "Zoned",
    "Decimal",
    "IpAddr",
    "Ipv4Addr",
    "Uuid",
];

/// Types that stand for their first argument.
const TRANSPARENT: [&str; 11] = [
    "Arc", "Box", "Cell", "Cow", "LazyLock", "Mutex", "Pin", "Rc", "Ref", "RefCell", "RwLock",
];

/// The wrappers in which web and MCP frameworks hand a handler its input.
pub(super) const EXTRACTORS: [&str; 7] = [
    "Data",
    "Extension",
    "Form",
    "Json",
    "Parameters",
    "Query",
    "State",
];

pub(super) fn is_plain(name: &str) -> bool {
    PLAIN.contains(&name) || name.starts_with("NonZero") || name.starts_with("Atomic")
}

/// A value of the plain type called `name`.
pub(super) fn plain(name: &str) -> Value {
    Value::Plain(match name {
        "bool" => Plain::Flag,
        "SystemTime" | "Timestamp" | "Zoned" => Plain::Instant,
        _ if name.ends_with("DateTime") => Plain::Instant,
        _ => Plain::Other,
    })
}

/// `str`, `String`, and the small-string types that are named after them.
pub(super) fn is_string(name: &str) -> bool {
    let promises_safety = ["Safe", "Escaped", "Static", "Markdown"]
        .iter()
        .any(|word| name.contains(word));
    matches!(name, "str" | "PathBuf")
        || (name.ends_with("Str") || name.ends_with("String")) && !promises_safety
}

pub(super) fn is_collection(name: &str) -> bool {
    matches!(
        name,
        "BinaryHeap" | "LinkedList" | "Option" | "Result" | "VecDeque"
    ) || name.ends_with("Vec")
        || name.ends_with("Set")
}

/// Reads the types that are written in one item.
pub(super) struct TypeReader<'a, 's> {
    index: &'a Index<'a>,
    scope: &'a str,
    generics: Vec<&'a Generics>,
    self_id: Option<TypeId>,
    /// Gives the source of each string; with `false`, of something that is only known to display.
    source: &'s mut dyn FnMut(bool) -> Content,
    steps: usize,
}

impl<'a, 's> TypeReader<'a, 's> {
    pub(super) fn in_function(
        index: &'a Index<'a>,
        function: &'a crate::index::Function<'a>,
        source: &'s mut dyn FnMut(bool) -> Content,
    ) -> Self {
        let own = function.signature.map(|signature| &signature.generics);
        let generics = own
            .into_iter()
            .chain(function.owner.as_ref().map(|owner| owner.generics))
            .collect();
        Self {
            index,
            scope: &function.scope,
            generics,
            self_id: function.self_id(),
            source,
            steps: 0,
        }
    }

    pub(super) fn in_type(
        index: &'a Index<'a>,
        id: TypeId,
        source: &'s mut dyn FnMut(bool) -> Content,
    ) -> Self {
        Self {
            index,
            scope: &index[id].scope,
            generics: vec![index[id].generics],
            self_id: Some(id),
            source,
            steps: 0,
        }
    }

    pub(super) fn read(&mut self, ty: &Type) -> Value {
        self.steps += 1;
        match ty {
            _ if self.steps > MAX_STEPS => Value::Unknown,
            Type::Reference(reference) => {
                let is_static = reference
                    .lifetime
                    .as_ref()
                    .is_some_and(|lifetime| lifetime.ident == "static");
                match &*reference.elem {
                    Type::Path(ty) if is_static && ty.path.is_ident("str") => {
                        Value::text(Content::Plain)
                    }
                    elem => self.read(elem),
                }
            }
            Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => {
                self.read(elem)
            }
            Type::Array(syn::TypeArray { elem, .. }) | Type::Slice(syn::TypeSlice { elem, .. }) => {
                self.collection(elem)
            }
            Type::Tuple(tuple) => {
                Value::Tuple(tuple.elems.iter().map(|ty| self.read(ty)).collect())
            }
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
            | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => self.bounded_by(bounds),
            Type::Path(ty) if ty.qself.is_none() => self.named(&ty.path),
            _ => Value::Unknown,
        }
    }

    fn collection(&mut self, element: &Type) -> Value {
        Value::items(self.read(element))
    }

    fn named(&mut self, path: &syn::Path) -> Value {
        if path.is_ident("Self") {
            return self.self_id.map_or(Value::Unknown, Value::Record);
        }
        if let Some(bounds) = path.get_ident().and_then(|ident| self.bounds_of(ident)) {
            // Without bounds it can only be passed on, so it is whatever the caller gives.
            return if bounds.is_empty() {
                Value::text((self.source)(false))
            } else {
                self.bounded_by(bounds)
            };
        }
        let resolved = self.index.resolve(self.scope, &segments(path));
        let name = last_segment(&resolved);
        match (crate_name(&resolved), name) {
            ("md_safe", "Escaper") => return Value::Escaper,
            ("md_safe", _) if BUILDERS.contains(&name) => return Value::Builder,
            _ => {}
        }
        if let Some(id) = self.index.type_at(&resolved) {
            return Value::Record(id);
        }
        match (&arguments(path)[..], self.index.alias_at(&resolved)) {
            ([], Some((scope, target))) => {
                let outer = std::mem::replace(&mut self.scope, scope);
                let value = self.read(target);
                self.scope = outer;
                value
            }
            _ if is_plain(name) => plain(name),
            ([], _) if name == "char" => Value::text((self.source)(false)),
            ([], _) if is_string(name) || name == "Path" => Value::text((self.source)(true)),
            ([inner, ..], _) if TRANSPARENT.contains(&name) || EXTRACTORS.contains(&name) => {
                self.read(inner)
            }
            ([element, ..], _) if is_collection(name) => self.collection(element),
            ([key, value, ..], _) if name.ends_with("Map") => {
                Value::Map(Rc::new([self.read(key), self.read(value)]))
            }
            _ => Value::Unknown,
        }
    }

    /// The bounds of a type parameter, or `None` if `ident` is not one.
    fn bounds_of(&self, ident: &syn::Ident) -> Option<Vec<&'a TypeParamBound>> {
        let parameter = self
            .generics
            .iter()
            .flat_map(|generics| generics.type_params())
            .find(|parameter| parameter.ident == *ident)?;
        let predicates = self
            .generics
            .iter()
            .flat_map(|generics| &generics.where_clause)
            .flat_map(|clause| &clause.predicates);
        let elsewhere = predicates.filter_map(|predicate| match predicate {
            WherePredicate::Type(predicate) if matches!(&predicate.bounded_ty, Type::Path(ty) if ty.path.is_ident(ident)) => Some(&predicate.bounds),
            _ => None,
        });
        Some(parameter.bounds.iter().chain(elsewhere.flatten()).collect())
    }

    fn bounded_by<'b>(&mut self, bounds: impl IntoIterator<Item = &'b TypeParamBound>) -> Value {
        let mut displays = false;
        for bound in bounds {
            let TypeParamBound::Trait(bound) = bound else {
                continue;
            };
            let name = segments(&bound.path).pop().unwrap_or_default();
            match (name.as_str(), &arguments(&bound.path)[..]) {
                ("AsRef" | "Borrow" | "Deref" | "Into", [target]) => return self.read(target),
                (name, [item]) if name.ends_with("Iterator") => return self.collection(item),
                ("Display" | "ToString", _) => displays = true,
                _ => {}
            }
        }
        if displays {
            Value::text((self.source)(false))
        } else {
            Value::Unknown
        }
    }
}

/// The types between the last angle brackets of `path`.
fn arguments(path: &syn::Path) -> Vec<&Type> {
    let Some(PathArguments::AngleBracketed(brackets)) =
        path.segments.last().map(|segment| &segment.arguments)
    else {
        return Vec::new();
    };
    let types = brackets.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => {
            Some(ty)
        }
        _ => None,
    });
    types.collect()
}
