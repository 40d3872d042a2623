//! The probes that only one site, or one place on a page, needs.

use md_gate_judge::Profile;

use super::fixed::ADDRESSES;
use super::{Position, Probe};

/// What acts under `profile` and not everywhere.
pub(crate) fn of_profile(profile: Profile) -> Vec<Probe> {
    let own = profile.probes();
    let inner = (own.inner.iter()).map(|text| Probe::new(*text, Position::Between));
    let line_starts = own.line_starts.iter().flat_map(|text| {
        [
            Probe::new(*text, Position::Alone),
            Probe::new(*text, Position::Start),
            Probe::new(format!("\n{text}\n"), Position::Between),
            Probe::new(format!("\n\n{text}"), Position::Between),
        ]
    });
    inner.chain(line_starts).collect()
}

/// Whole values for a field that is an address.
pub(crate) fn addresses(profile: Profile) -> Vec<Probe> {
    let own = (profile.probes().addresses.iter()).map(|it| Probe::new(*it, Position::Whole));
    ADDRESSES.iter().cloned().chain(own).collect()
}

/// For a value that names a fence's language.
pub(crate) fn languages(profile: Profile) -> Vec<Probe> {
    let names = profile.live_fences().iter();
    let spellings = names.flat_map(|name| [(*name).to_owned(), name.to_uppercase()]);
    spellings
        .map(|name| Probe::new(name, Position::Alone))
        .collect()
}

/// For a value in YAML or TOML.
pub(crate) fn in_front_matter() -> Vec<Probe> {
    let groups: [(&[&str], Position); 4] = [
        (
            &[
                ": ",
                " #",
                "'",
                ", ",
                "\\n",
                "}",
                "\nx: ",
                "\"\nx = \"",
                "\"\"\"",
                "'''",
                "\n+++\n",
            ],
            Position::Between,
        ),
        (
            &["'", "&", "%", "@", "{", "? ", "#", ">", ","],
            Position::Start,
        ),
        (&[":"], Position::End),
        (&["true", "1.0", "null"], Position::Alone),
    ];
    let probes = groups
        .into_iter()
        .flat_map(|(texts, position)| texts.iter().map(move |text| Probe::new(*text, position)));
    probes.collect()
}
