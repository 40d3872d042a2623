//! `md-gate disarm`: `md_safe::disarm` as a filter.

use std::io::Write;
use std::path::PathBuf;

use md_gate::__private::host::{self, ConfigArgs, Error};
use md_safe::disarm::{self, Limit, Options};

use crate::input;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Markdown to read; `-` is stdin. The result goes to stdout
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Disarm links, definitions and bare URLs too
    #[arg(long)]
    untrusted: bool,
    /// Leave what points at this origin, such as https://docs.example; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    #[command(flatten)]
    config: ConfigArgs,
}

pub(crate) fn run(args: &Args) -> Result<(), Error> {
    let limits = host::limits(&args.config)?;
    let keys = [
        (Limit::InputSize, limits.output_bytes, "limits.output_bytes"),
        (Limit::Nesting, limits.nesting, "limits.nesting"),
        (Limit::TableCells, limits.table_cells, "limits.table_cells"),
    ];
    let mut options = Options::new().untrusted(args.untrusted);
    for (limit, most, _) in keys {
        options = options.limit(limit, most);
    }
    for origin in &args.allow_origin {
        options = options
            .allow_origin(origin)
            .map_err(|why| Error::at("--allow-origin", why))?;
    }
    let text = input::read(
        &args.file,
        Some((limits.output_bytes, "limits.output_bytes")),
    )?;
    let disarmed = disarm::disarm(&text, &options).map_err(|why| {
        let is_exceeded = |each: &Limit| matches!(why, disarm::Error::LimitExceeded { limit, .. } if limit == *each);
        let key = keys.iter().find(|(limit, ..)| is_exceeded(limit)).map(|(.., key)| format!(" (`{key}`)"));
        Error::at(input::name_of(&args.file), format_args!("{why}{}", key.unwrap_or_default()))
    })?;
    let mut stdout = std::io::stdout().lock();
    stdout
        .write_all(disarmed.text().as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(|why| Error::at("stdout", why))
}
