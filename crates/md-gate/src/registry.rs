//! The formatters that are linked into this binary.

use std::sync::Arc;

use md_gate_engine::Location;
use md_gate_io::{package_sources, shown_file};

use crate::Formatter;

/// Registers a [`Formatter`], with the file and line of this call.
///
/// Put it where an item can stand. Under `#[cfg(test)]` it reaches private functions, and
/// md-gate need only be a dev-dependency.
///
/// ```
/// md_gate::register!(md_gate::Formatter::from_fn("title", |f| {
///     format!("# {}", md_safe::escape::heading(&f.text("title")))
/// }));
/// ```
///
/// A crate that no code names is not linked, and its registrations vanish. Bring them back
/// with `use that_crate as _;`.
#[macro_export]
macro_rules! register {
    ($formatter:expr $(,)?) => {
        $crate::__private::inventory::submit! {
            $crate::__private::Registration {
                build: || $formatter,
                file: ::core::file!(),
                line: ::core::line!(),
                package: ::core::option_env!("CARGO_PKG_NAME"),
                folder: ::core::option_env!("CARGO_MANIFEST_DIR"),
            }
        }
    };
}

/// What [`register!`] submits.
pub struct Registration {
    /// Evaluates the macro's argument.
    pub build: fn() -> Formatter,
    /// The file of the call.
    pub file: &'static str,
    /// The line of the call.
    pub line: u32,
    /// The package of the call.
    pub package: Option<&'static str>,
    /// That package's folder.
    pub folder: Option<&'static str>,
}

inventory::collect!(Registration);

pub(crate) const UNLINKED_CRATE_HINT: &str = "Rust links a crate only if some code names it, so \
    `register!` in any other crate is silently lost: add `use that_crate as _;` to the gate binary. \
    Registrations under `#[cfg(test)]` are seen only by their own crate's unit tests";

#[cfg(feature = "cli")]
pub(crate) fn has_registrations() -> bool {
    inventory::iter::<Registration>().next().is_some()
}

/// Every registered formatter, in no order.
pub(crate) fn registered() -> Vec<md_gate_engine::Formatter> {
    let build = |registration: &Registration| {
        let mut formatter = (registration.build)().0;
        formatter.location = Location::new(registration.file, registration.line as usize);
        formatter.package = registration.package;
        if let Some(folder) = registration.folder {
            let file = registration.file;
            formatter.location =
                Location::new(&shown_file(folder, file), registration.line as usize);
            formatter.sources = Arc::new(move || package_sources(folder, file));
        }
        formatter
    };
    inventory::iter::<Registration>().map(build).collect()
}
