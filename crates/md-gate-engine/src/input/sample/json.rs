//! JSON as it was written. `serde_json::Value` sorts keys and rounds numbers, and the features
//! that stop it would change every other use of serde_json in the user's build.

mod text;

use serde_json::{Number, Value};
pub use text::{DEEPEST, NotJson};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Json {
    Null,
    Bool(bool),
    /// Its text, such as `1.50` or `18446744073709551616`.
    Number(String),
    String(String),
    Array(Vec<Json>),
    /// In the order written.
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut members = self.members().iter();
        members.find_map(|(name, value)| (name == key).then_some(value))
    }

    /// Empty unless it is an object.
    pub fn members(&self) -> &[(String, Self)] {
        match self {
            Self::Object(members) => members,
            _ => &[],
        }
    }

    /// Empty unless it is an array.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(text) => text.parse().ok(),
            _ => None,
        }
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number.to_string()),
            Value::String(text) => Self::String(text.clone()),
            Value::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Value::Object(members) => {
                let each = members.iter();
                Self::Object(
                    each.map(|(key, value)| (key.clone(), value.into()))
                        .collect(),
                )
            }
        }
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::String(text) => Self::String(text),
            Json::Array(items) => items.into_iter().collect(),
            Json::Object(members) => members.into_iter().collect(),
            other => Self::from(&other),
        }
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            // serde_json's own reading of a fraction can be off in the last digit.
            Json::Number(text) => match text.parse::<Number>() {
                Ok(whole) if !whole.is_f64() => Self::Number(whole),
                _ => text.parse::<f64>().map_or(Self::Null, Self::from),
            },
            Json::String(text) => Self::String(text.clone()),
            Json::Array(items) => items.iter().map(Self::from).collect(),
            Json::Object(members) => members.iter().map(|(key, value)| (key, value)).collect(),
        }
    }
}
