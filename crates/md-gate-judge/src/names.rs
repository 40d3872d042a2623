//! Enums whose variants have a fixed name in configs, on the command line and in reports.

/// A name that no variant has.
#[derive(Debug, thiserror::Error)]
#[error("unknown {what} {given:?}, expected one of: {}", known.join(", "))]
pub struct UnknownName {
    pub(crate) what: &'static str,
    pub(crate) given: String,
    pub(crate) known: Vec<&'static str>,
}

macro_rules! named_enum {
    ($(#[$doc:meta])* $what:literal $enum:ident { $($variant:ident = $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $enum {
            $(#[doc = concat!("`", $name, "`")] $variant,)+
        }

        impl $enum {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that users see and write.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        $crate::names::by_name!($what $enum);
    };
}

/// An enum whose variants are each defined by a constant, which has the `name`.
macro_rules! defined_enum {
    ($(#[$doc:meta])* $what:literal $enum:ident: $type:ty { $($variant:ident = $definition:path,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $enum {
            $(#[doc = concat!("See `", stringify!($definition), "`.")] $variant,)+
        }

        impl $enum {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that users see and write.
            pub fn name(self) -> &'static str {
                self.definition().name
            }

            pub(crate) fn definition(self) -> &'static $type {
                match self {
                    $(Self::$variant => &$definition,)+
                }
            }
        }

        $crate::names::by_name!($what $enum);
    };
}

/// Parses, shows and stores an enum by its `name`.
macro_rules! by_name {
    ($what:literal $enum:ident) => {
        impl std::str::FromStr for $enum {
            type Err = $crate::names::UnknownName;

            fn from_str(given: &str) -> Result<Self, Self::Err> {
                let mut all = Self::ALL.iter().copied();
                all.find(|each| each.name() == given)
                    .ok_or_else(|| $crate::names::UnknownName {
                        what: $what,
                        given: given.to_owned(),
                        known: Self::ALL.iter().map(|each| each.name()).collect(),
                    })
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $enum {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use {by_name, defined_enum, named_enum};
