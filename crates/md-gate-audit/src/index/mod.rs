//! The functions, types and imports of every file, by path.

mod attributes;
mod collect;
mod reach;
mod resolve;

pub(crate) use attributes::is_test;
pub(crate) use reach::Reach;

use crate::source::Parsed;
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(usize);

/// Paths and scopes are absolute and joined by `::`. A function's body is a scope whose last
/// segment is in braces.
#[derive(Default)]
pub(crate) struct Index<'a> {
    functions: Vec<Function<'a>>,
    types: Vec<Type<'a>>,
    function_paths: HashMap<String, FunctionId>,
    type_paths: HashMap<String, TypeId>,
    aliases: HashMap<String, (String, &'a syn::Type)>,
    modules: HashSet<String>,
    crates: BTreeSet<String>,
    imports: HashMap<String, Vec<String>>,
    globs: HashMap<String, Vec<Vec<String>>>,
    methods: HashMap<String, Vec<FunctionId>>,
    /// The scope, path and arguments of each macro call, since any may be a renamed `register!`.
    macro_calls: Vec<(String, Vec<String>, TokenStream)>,
}

/// A function or method. A constant is a function without a signature.
pub(crate) struct Function<'a> {
    pub(crate) file: usize,
    pub(crate) ident: &'a syn::Ident,
    /// Its path within its crate, as reports show it.
    pub(crate) name: String,
    /// The scope of its body.
    pub(crate) scope: String,
    pub(crate) signature: Option<&'a syn::Signature>,
    pub(crate) body: Body<'a>,
    pub(crate) owner: Option<Owner<'a>>,
    pub(crate) docs: String,
    /// Whether code outside the audit can call it.
    pub(crate) is_public: bool,
    pub(crate) is_test: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    Block(&'a syn::Block),
    Constant(&'a syn::Type, &'a syn::Expr),
}

/// The `impl` or trait that holds a method.
#[derive(Clone)]
pub(crate) struct Owner<'a> {
    pub(crate) self_type: Option<&'a syn::Type>,
    /// The self type, if the audited source defines it.
    pub(crate) id: Option<TypeId>,
    pub(crate) generics: &'a syn::Generics,
    pub(crate) trait_name: Option<String>,
}

/// A struct or an enum.
pub(crate) struct Type<'a> {
    pub(crate) name: String,
    pub(crate) scope: String,
    pub(crate) generics: &'a syn::Generics,
    pub(crate) docs: String,
    /// By name or position; those of a variant as `Variant.name`.
    pub(crate) fields: BTreeMap<String, &'a syn::Field>,
    /// Whether a derive, such as `Deserialize`, may fill its private fields.
    pub(crate) is_derived_from_input: bool,
    pub(crate) is_enum: bool,
}

impl<'a> Index<'a> {
    pub(crate) fn of(files: &'a [Parsed<'_>]) -> Self {
        let mut index = collect::collect(files);
        for at in 0..index.functions.len() {
            let function = &index.functions[at];
            let id = match function.owner.as_ref().and_then(|owner| owner.self_type) {
                Some(syn::Type::Path(ty)) => {
                    index.type_at(&index.resolve(&function.scope, &segments(&ty.path)))
                }
                _ => None,
            };
            if let Some(owner) = &mut index.functions[at].owner {
                owner.id = id;
            }
        }
        index
    }

    pub(crate) fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId)
    }

    pub(crate) fn type_at(&self, path: &str) -> Option<TypeId> {
        self.type_paths.get(path).copied()
    }

    /// The scope and target of a type alias.
    pub(crate) fn alias_at(&self, path: &str) -> Option<(&str, &'a syn::Type)> {
        self.aliases
            .get(path)
            .map(|(scope, ty)| (scope.as_str(), *ty))
    }

    /// The free function, constant or `Type::method` at a resolved path.
    pub(crate) fn function_at(&self, path: &str) -> Option<FunctionId> {
        self.function_paths.get(path).copied().or_else(|| {
            let (owner, name) = path.rsplit_once("::")?;
            self.methods_of(Some(self.type_at(owner)?), name).next()
        })
    }

    /// The methods called `name` of a type, or with `None` of types that the source does not define.
    pub(crate) fn methods_of(
        &self,
        ty: Option<TypeId>,
        name: &str,
    ) -> impl Iterator<Item = FunctionId> {
        self.methods_named(name)
            .iter()
            .copied()
            .filter(move |id| self[*id].self_id() == ty)
    }

    pub(crate) fn methods_named(&self, name: &str) -> &[FunctionId] {
        self.methods.get(name).map_or(&[], Vec::as_slice)
    }

    /// Resolves a path written in a function, where `Self` has a meaning.
    pub(crate) fn resolve_in(&self, function: FunctionId, path: &[String]) -> String {
        match (path, self[function].self_id()) {
            ([first, rest @ ..], Some(ty)) if first == "Self" => {
                [&[self[ty].scope.clone(), self[ty].name.clone()], rest]
                    .concat()
                    .join("::")
            }
            _ => self.resolve(&self[function].scope, path),
        }
    }
}

impl Function<'_> {
    pub(crate) fn self_id(&self) -> Option<TypeId> {
        self.owner.as_ref()?.id
    }

    pub(crate) fn trait_name(&self) -> Option<&str> {
        self.owner.as_ref()?.trait_name.as_deref()
    }

    /// Its absolute path.
    pub(crate) fn path(&self) -> String {
        format!("{}::{}", crate_of(&self.scope), self.name)
    }
}

impl<'a> std::ops::Index<FunctionId> for Index<'a> {
    type Output = Function<'a>;

    fn index(&self, id: FunctionId) -> &Self::Output {
        &self.functions[id.0]
    }
}

impl<'a> std::ops::Index<TypeId> for Index<'a> {
    type Output = Type<'a>;

    fn index(&self, id: TypeId) -> &Self::Output {
        &self.types[id.0]
    }
}

pub(crate) fn segments(path: &syn::Path) -> Vec<String> {
    path.segments
        .iter()
        .map(|segment| name_of(&segment.ident))
        .collect()
}

pub(crate) fn name_of(ident: &syn::Ident) -> String {
    syn::ext::IdentExt::unraw(ident).to_string()
}

pub(crate) fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

pub(crate) fn crate_of(path: &str) -> &str {
    path.split("::").next().unwrap_or(path)
}

/// The name by which other crates know the crate of `path`.
pub(crate) fn crate_name(path: &str) -> &str {
    let folder = crate_of(path);
    folder.rsplit('/').next().unwrap_or(folder)
}
