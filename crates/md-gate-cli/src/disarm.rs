//! `md-gate disarm`: `md_safe::disarm` as a filter.

use std::path::PathBuf;

use md_gate::__private::host::{self, ConfigArgs, Error};
use md_safe::disarm::{self, Limit, Options};

use crate::input;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Markdown to read; `-` is stdin. The result goes to stdout
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Turn links and bare URLs into code too, and not only images
    #[arg(long)]
    untrusted: bool,
    /// Keep links and images that point at this origin, such as https://docs.example; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// Keep @channel, @here and any other @name from notifying
    #[arg(long)]
    quiet_mentions: bool,
    /// Cut the result into posts of at most N characters, and write them as a JSON array
    #[arg(long, value_name = "N")]
    split: Option<usize>,
    /// End the last post with this Markdown if a link was disarmed
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    notice: Option<String>,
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
    let mut options = Options::new()
        .untrusted(args.untrusted)
        .quiet_mentions(args.quiet_mentions);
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
    let output = output(&text, args, &options).map_err(|why| {
        if let disarm::Error::PostTooShort { .. } = why {
            return Error::at("--split", why);
        }
        let is_exceeded = |each: &Limit| matches!(why, disarm::Error::LimitExceeded { limit, .. } if limit == *each);
        let key = keys.iter().find(|(limit, ..)| is_exceeded(limit)).map(|(.., key)| format!(" (`{key}`)"));
        Error::at(input::name_of(&args.file), format_args!("{why}{}", key.unwrap_or_default()))
    })?;
    host::print(&output)
}

fn output(text: &str, args: &Args, options: &Options) -> Result<String, disarm::Error> {
    let notice = args.notice.as_deref();
    match args.split {
        Some(most) => {
            let posts = disarm::split(text, most, notice, options)?;
            Ok(format!("{}\n", serde_json::Value::from(posts)))
        }
        None if notice.is_some() => {
            Ok(disarm::split(text, usize::MAX, notice, options)?.join("\n\n") + "\n")
        }
        None => Ok(disarm::disarm(text, options)?.into_text()),
    }
}
