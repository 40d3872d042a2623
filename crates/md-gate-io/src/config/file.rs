//! The keys of `md-gate.toml`, as they are written.

use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};

use md_gate_engine::Seconds;
use md_gate_judge::{Context, Level, Profile, Rule};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use wildmatch::WildMatch;

/// Read first, so that a newer config is refused as such and not for its keys.
#[derive(Deserialize)]
pub(super) struct Versioned {
    pub(super) version: Option<Spanned<u64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ConfigFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub(super) profile: Option<Profile>,
    pub(super) corpus: Option<Spanned<String>>,
    pub(super) baseline: Option<Spanned<String>>,
    pub(super) expect_crates: Vec<Spanned<String>>,
    pub(super) fail_unresolved: Globs,
    pub(super) rules: BTreeMap<Rule, Level>,
    pub(super) limits: LimitsTable,
    pub(super) formatter: BTreeMap<Spanned<String>, FormatterTable>,
    pub(super) command: Vec<Spanned<CommandTable>>,
    pub(super) reader: Vec<Spanned<ReaderTable>>,
    pub(super) mcp: Vec<Spanned<ServerTable>>,
    pub(super) audit: AuditConfig,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LimitsTable {
    pub(super) output_bytes: Option<NonZeroUsize>,
    pub(super) nesting: Option<NonZeroUsize>,
    pub(super) table_cells: Option<NonZeroUsize>,
    pub(super) sample_bytes: Option<NonZeroUsize>,
    pub(super) render_ms: Option<NonZeroU32>,
    pub(super) start_ms: Option<NonZeroU32>,
    pub(super) calls: Option<NonZeroUsize>,
    pub(super) seconds: Option<Seconds>,
    pub(super) tool_calls: Option<NonZeroUsize>,
    pub(super) tool_ms: Option<NonZeroU32>,
}

type ByField<T> = BTreeMap<Spanned<String>, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FormatterTable {
    pub(super) trusted: ByField<String>,
    pub(super) markdown: ByField<String>,
    pub(super) inline: ByField<String>,
    pub(super) address: Vec<Spanned<String>>,
    pub(super) one_of: ByField<Vec<String>>,
    pub(super) wrap: ByField<String>,
    pub(super) charset: ByField<String>,
    pub(super) profile: Option<Spanned<Profile>>,
    pub(super) origins: Option<Spanned<Vec<String>>>,
    pub(super) calls: Option<NonZeroUsize>,
    pub(super) seconds: Option<Seconds>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CommandTable {
    pub(super) name: String,
    pub(super) run: Spanned<Vec<String>>,
    pub(super) samples: Option<Spanned<Vec<Spanned<String>>>>,
    pub(super) schema: Option<Spanned<String>>,
    pub(super) language: Option<String>,
    pub(super) sources: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    pub(super) maps: Vec<String>,
    #[serde(default)]
    pub(super) mode: Mode,
    #[serde(default)]
    pub(super) env: Env,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReaderTable {
    pub(super) name: String,
    pub(super) run: Spanned<Vec<String>>,
    #[serde(default)]
    pub(super) replace: bool,
    #[serde(default)]
    pub(super) mode: Mode,
    #[serde(default)]
    pub(super) env: Env,
}

/// What a server can reach.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Network {
    /// Only the stand-in, where the system can see to that.
    #[default]
    Isolated,
    Open,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ServerTable {
    pub(super) name: String,
    pub(super) run: Spanned<Vec<String>>,
    pub(super) language: Option<String>,
    pub(super) sources: Option<Vec<Spanned<String>>>,
    pub(super) profile: Option<Profile>,
    pub(super) port: Option<NonZeroU16>,
    #[serde(default)]
    pub(super) network: Network,
    pub(super) openapi: Option<Spanned<String>>,
    pub(super) har: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) env: Env,
    #[serde(default)]
    pub(super) pass_env: Vec<String>,
    #[serde(default)]
    pub(super) restart: bool,
    #[serde(default)]
    pub(super) all_read_only: bool,
    #[serde(default)]
    pub(super) route: Vec<Spanned<RouteTable>>,
    #[serde(default)]
    pub(super) call: Vec<Spanned<CallTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RouteTable {
    pub(super) path: Spanned<String>,
    pub(super) host: Option<Spanned<String>>,
    pub(super) method: Option<String>,
    pub(super) contains: Option<String>,
    pub(super) body: Option<Spanned<String>>,
    pub(super) schema: Option<Spanned<String>>,
    pub(super) status: Option<Spanned<u16>>,
    #[serde(default)]
    pub(super) headers: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) maps: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CallTable {
    pub(super) tool: String,
    #[serde(default)]
    pub(super) arguments: toml::Table,
}

pub(super) type Env = BTreeMap<Spanned<String>, String>;

/// `true` for every name, or a list of globs.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`fail_unresolved` has to be true, false or a list of globs"
)]
pub enum Globs {
    All(bool),
    Those(Vec<String>),
}

impl Default for Globs {
    fn default() -> Self {
        Self::All(false)
    }
}

impl Globs {
    pub fn compiled(&self) -> Vec<WildMatch> {
        match self {
            Self::All(is_on) => Vec::from_iter(is_on.then(|| WildMatch::new("*"))),
            Self::Those(globs) => globs.iter().map(|it| WildMatch::new(it)).collect(),
        }
    }
}

/// How many inputs one process serves.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Once,
    Lines,
}

/// The `[audit]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuditConfig {
    /// Globs for the files to leave out.
    pub exclude: Vec<String>,
    /// The project's own escapers.
    pub escaper: Vec<AuditEscaper>,
    pub(super) trusted: ByField<String>,
}

/// An `[[audit.escaper]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AuditEscaper {
    /// The function's path.
    pub function: String,
    /// The contexts that it suits. Empty for all.
    #[serde(default)]
    pub contexts: Vec<Context>,
}
