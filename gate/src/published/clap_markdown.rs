//! clap-markdown.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use md_gate::{Formatter, register};

register!(Formatter::from_fn("clap-markdown", |f| {
    let option = |name: &'static str| Arg::new(name).long(name);
    let command = Command::new("tool")
        .version(f.text("version"))
        .about(f.text("about"))
        .arg(
            option("output")
                .help(f.text("help"))
                .value_name(f.text("value_name")),
        )
        .arg(
            option("level")
                .long_help(f.text("long_help"))
                .default_value(f.text("default_value")),
        )
        .arg(option("mode").value_parser(PossibleValuesParser::new([f.text("possible_value")])))
        .subcommand(Command::new(f.text("subcommand")).about("Does one job"));
    clap_markdown::help_markdown_command(&command)
}));
