//! A formatter as the engine sees it: its host, and what is declared about it.

use std::sync::Arc;

use md_gate_judge::Profile;

use crate::budget::Budget;
use crate::declare::{Declaration, Declared};
use crate::document::Node;
use crate::error::Error;
use crate::host::Host;
use crate::language::Language;
use crate::location::Location;
use crate::secrets::Secrets;
use crate::sources::Sources;
use crate::trace::Code;

#[derive(Clone)]
pub struct Formatter {
    pub name: String,
    pub host: Arc<dyn Host>,
    pub declarations: Vec<Declaration>,
    pub rules: Vec<OwnRule>,
    pub location: Location,
    pub package: Option<&'static str>,
    pub language: Language,
    /// They are read only if the formatter is examined.
    pub sources: Arc<dyn Fn() -> Arc<Sources> + Send + Sync>,
    /// Set if its host can trace a call.
    pub code: Option<Arc<Code>>,
    /// Its coverage is measured from outside, as the gate binary does for Rust.
    pub is_measured: bool,
    /// Those that its samples hold.
    pub secrets: Arc<Secrets>,
    pub budget: Budget,
    /// Why it is not called.
    pub skipped: Option<String>,
    pub is_tool: bool,
    /// What the report says of its input, such as the keywords of its schema that were not read.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct OwnRule {
    pub name: String,
    pub check: Arc<OwnCheck>,
}

type OwnCheck = dyn Fn(Node<'_>) -> Result<(), String> + Send + Sync;

impl Formatter {
    #[track_caller]
    pub fn new(name: String, host: impl Host + 'static) -> Self {
        let caller = std::panic::Location::caller();
        Self {
            name,
            host: Arc::new(host),
            declarations: Vec::new(),
            rules: Vec::new(),
            location: Location::new(caller.file(), caller.line() as usize),
            package: None,
            language: Language::Rust,
            sources: Arc::new(Arc::default),
            code: None,
            is_measured: false,
            secrets: Arc::default(),
            budget: Budget::default(),
            skipped: None,
            is_tool: false,
            notes: Vec::new(),
        }
    }

    pub fn declared(&self) -> Result<Declared, Error> {
        Declared::of(&self.declarations, &self.name, &self.location)
    }

    /// The profile that it declares. A wrong declaration is reported when it is examined.
    pub fn own_profile(&self) -> Option<Profile> {
        self.declared().ok()?.profile
    }
}
