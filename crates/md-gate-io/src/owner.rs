//! Whose an entry is. Each check in Python or JavaScript is a run of its own, which cannot see
//! the names of all others, so its entries say more than a name.

use std::path::Path;

use md_gate_engine::Location;
use serde::{Deserialize, Serialize};

/// With a formatter's name, this tells one check from all others.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckId {
    /// The file that calls `check`, from the project's folder.
    pub test: String,
    /// Where the function is defined, unless that is the top of the same file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub scope: String,
}

/// The one check that a run is for.
#[derive(Clone)]
pub struct Owner {
    pub name: String,
    /// What an entry with no [`CheckId`] may call it.
    pub short_name: String,
    pub id: CheckId,
    /// An earlier check of its process that has its name and id.
    pub twin: Option<Location>,
    /// An earlier check of its process that has its short name.
    pub namesake: Option<Location>,
}

impl Owner {
    /// The name under which a run for `owner` uses an entry. `None` if it is another check's.
    pub fn name_for(owner: Option<&Self>, formatter: &str, id: Option<&CheckId>) -> Option<String> {
        let Some(owner) = owner else {
            return id.is_none().then(|| formatter.to_owned());
        };
        let is_its = match id {
            None => formatter == owner.name || formatter == owner.short_name,
            // An entry follows a test file that was renamed.
            Some(id) => {
                formatter == owner.name
                    && id.scope == owner.id.scope
                    && (id.test == owner.id.test || !Path::new(&id.test).exists())
            }
        };
        is_its.then(|| owner.name.clone())
    }
}
