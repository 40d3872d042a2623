//! Which formatters a run examines.

use std::str::FromStr;

use md_gate_engine::{Error, Formatter, stable_hash};
use md_gate_io::config::Config;
use md_gate_judge::{Level, Rule};
use wildmatch::WildMatch;

use crate::registry::UNLINKED_CRATE_HINT;
use crate::report::{Finding, FormatterReport, FormatterStatus, Report};

#[derive(Clone, Default)]
pub(crate) struct Selection {
    /// Empty for all.
    pub(crate) only: Vec<WildMatch>,
    pub(crate) shard: Option<Shard>,
    /// A test binary links only some of a project's formatters, so a name that it does not
    /// know may still be in use.
    pub(crate) is_partly_linked: bool,
}

/// Part `number` of `total`, from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    number: u64,
    total: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(number, total)| number.parse().ok().zip(total.parse().ok()));
        match parts {
            Some((number @ 1.., total)) if number <= total => Ok(Self { number, total }),
            _ => Err("expected K/N, with K from 1 to N"),
        }
    }
}

impl Selection {
    pub(crate) fn includes(&self, name: &str) -> bool {
        self.matches(name)
            && (self.shard)
                .is_none_or(|shard| stable_hash(&[name]) % shard.total + 1 == shard.number)
    }

    /// Whether a name that starts with `prefix` may be selected.
    #[cfg(feature = "cli")]
    pub(crate) fn may_include(&self, prefix: &str) -> bool {
        let agrees = |glob: &WildMatch| {
            let glob = glob.to_string();
            let fixed = glob.split('*').next().unwrap_or_default();
            (glob.contains('*') || fixed.len() >= prefix.len())
                && fixed
                    .chars()
                    .zip(prefix.chars())
                    .all(|(a, b)| a == b || a == '?')
        };
        self.only.is_empty() || self.only.iter().any(agrees)
    }

    /// Whether a formatter called `name` would have been examined if there were one.
    pub(super) fn speaks_for(&self, name: &str) -> bool {
        !self.is_partly_linked && self.includes(name)
    }

    pub(super) fn matches(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|glob| glob.matches(name))
    }

    /// The selected formatters by name, each with the config's declarations. Those that
    /// cannot be run go to `report` instead.
    pub(super) fn select(
        &self,
        mut formatters: Vec<Formatter>,
        config: &Config,
        duplicate_level: Level,
        report: &mut Report,
    ) -> Vec<Formatter> {
        report.errors.extend(self.missing(&formatters, config));
        formatters.retain(|formatter| self.includes(&formatter.name));
        formatters.sort_by(|a, b| (&a.name, &a.location).cmp(&(&b.name, &b.location)));
        let mut selected = Vec::new();
        for namesakes in formatters.chunk_by(|a, b| a.name == b.name) {
            let mut formatter = namesakes[0].clone();
            if let Err(error) = check_names(&formatter) {
                report.errors.push(error);
                continue;
            }
            if let [first, second, ..] = namesakes {
                let observed = format!(
                    "the formatter at {} has the same name, and only that one was checked",
                    first.location
                );
                let finding =
                    Finding::about(second, None, Rule::DuplicateName, duplicate_level, observed);
                report
                    .findings
                    .extend((duplicate_level != Level::Off).then_some(finding));
                let unexamined =
                    |each| FormatterReport::without_fields(each, FormatterStatus::Error);
                report
                    .formatters
                    .extend(namesakes[1..].iter().map(unexamined));
            }
            if let Some((_, declarations)) = config.declarations.get(&formatter.name) {
                formatter.declarations.extend(declarations.iter().cloned());
            }
            if let Some(budget) = config.budgets.get(&formatter.name) {
                formatter.budget = budget.or(formatter.budget);
            }
            selected.push(formatter);
        }
        selected
    }

    /// Why there is nothing to examine, or less than the config expects.
    fn missing(&self, formatters: &[Formatter], config: &Config) -> Vec<Error> {
        let same_crate = |a: &str, b: &str| a.replace('_', "-") == b.replace('_', "-");
        let has_registered = |name: &str| {
            formatters
                .iter()
                .filter_map(|each| each.package)
                .any(|package| same_crate(package, name))
        };
        let silent = (config.expected_crates.iter())
            .filter(|(name, _)| !self.is_partly_linked && !has_registered(name));
        let mut errors: Vec<Error> = (silent.map(|(name, location)| {
            Error::at(
                location,
                format_args!("crate `{name}` registered no formatter. {UNLINKED_CRATE_HINT}"),
            )
        }))
        .collect();

        let commands = config
            .commands
            .iter()
            .filter(|_| !self.is_partly_linked)
            .map(|command| &command.name);
        let mut names: Vec<&str> = formatters
            .iter()
            .map(|each| &each.name)
            .chain(commands)
            .map(String::as_str)
            .collect();
        // Their tools are known only once they have started.
        let servers: Vec<String> = config.servers.iter().map(|it| it.prefix() + "*").collect();
        let servers = servers.iter().filter(|_| !self.is_partly_linked);
        if names.is_empty() && servers.clone().next().is_none() {
            errors.push(Error::new(format_args!("no formatter is registered, and the config has no [[command]] or [[mcp]] to run. A `check` in Python or JavaScript runs with that project's tests. {UNLINKED_CRATE_HINT}")));
        } else if let Some(glob) = self
            .only
            .iter()
            .find(|glob| !names.iter().any(|name| glob.matches(name)))
        {
            names.extend(servers.map(String::as_str));
            names.sort_unstable();
            names.dedup();
            let more = if names.len() > 20 { ", …" } else { "" };
            let known = names[..names.len().min(20)].join(", ");
            errors.push(Error::new(format_args!(
                "no formatter matches `{glob}`; there are: {known}{more}. {UNLINKED_CRATE_HINT}"
            )));
        }
        errors
    }
}

/// A formatter's name goes into its corpus folder's, and an own rule's into reports.
fn check_names(formatter: &Formatter) -> Result<(), Error> {
    let name = &formatter.name;
    let refuse = |why: std::fmt::Arguments<'_>| Err(Error::at(&formatter.location, why));
    if name.trim().is_empty() {
        return refuse(format_args!("a formatter needs a name"));
    }
    if name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..") {
        return refuse(format_args!(
            "the formatter name \"{name}\" is a path that leads out of the base folder"
        ));
    }
    let is_plain = |rule: &str| {
        !rule.is_empty()
            && rule
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
    };
    match formatter
        .rules
        .iter()
        .find(|rule| !is_plain(&rule.name) || rule.name.parse::<Rule>().is_ok())
    {
        Some(rule) => refuse(format_args!(
            "the rule name \"{}\" is a built-in one, or is not made of letters, digits, `-` and `_`",
            rule.name
        )),
        None => Ok(()),
    }
}
