//! Correct formatters with branches that no input takes. The gate must name exactly the lines that
//! end in `// named`.
#![allow(unexpected_cfgs)]

use std::fmt::{self, Display, Write};

use md_gate::{Formatter, register};
use md_safe::escape::text;

pub struct Job {
    name: String,
    tries: u32,
    state: State,
    notes: Vec<String>,
    owner: Option<String>,
    log: Vec<String>,
}

pub enum State {
    Done,
    Failed(String),
    Stuck(u32),
    Lost(std::io::Error),
}

fn job(name: String) -> Job {
    let (notes, log) = (Vec::new(), Vec::new());
    Job { name, tries: 1, state: State::Done, notes, owner: None, log }
}

fn never() -> bool {
    std::hint::black_box(false)
}

fn writes(job: &mut Job) -> Result<String, fmt::Error> {
    let mut out = format!("Job {}", text(&job.name));
    if never() {
        out.push_str("Note: ");
        out.push_str(&job.name); // named
        if never() {
            out += &job.name;
        }
    }
    if !never() {
        write!(out, " and {}", text(&job.name))?;
    } else {
        write!(out, " and {}", job.name)?; // named
    }
    for note in &job.notes {
        writeln!(out, "- {note}")?; // named
    }
    match &job.state {
        State::Done => out.push('.'),
        State::Failed(why) => out += why, // named
        State::Stuck(days) => write!(out, "{days} days")?,
        State::Lost(error) => write!(out, "{error}")?, // named
    }
    if never() {
        append(&mut out, &job.name); // named
    }
    if never() {
        job.log.push(job.name.clone()); // named
    }
    let owner = job.owner.as_ref().map(|it| format!("by {it}")); // named
    out += &owner.unwrap_or_default();
    out += &format!("éééééééé{}", if never() { &job.name } else { "" }); // named
    if !never() {
        return Ok(out);
    }
    Ok(out + &job.name) // named
}

fn append(out: &mut String, value: &str) {
    out.push_str(value);
}

fn picks(job: &Job) -> String {
    let mut shown = match &job.state {
        State::Failed(why) => why.clone(), // named
        State::Lost(error) => error.kind().to_string(), // named
        _ => text(&job.name).to_string(),
    };
    if never() {
        shown = job.name.to_uppercase(); // named
    }
    let Some(name) = Some(&job.name).filter(|_| !never()) else {
        return job.name.clone(); // named
    };
    format!("Job {shown} {} {}", generic(name), generic(job.tries))
}

fn generic(value: impl Display) -> String {
    if never() {
        return value.to_string(); // named
    }
    String::new()
}

#[derive(Debug)]
pub enum Refusal {
    Empty,
    Odd(String),
}

impl std::error::Error for Refusal {}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("no name"),
            Self::Odd(name) => write!(f, "odd name {name}"),
        }
    }
}

fn harmless(job: &Job) -> Result<String, Refusal> {
    let mut out = format!("Job {}", text(&job.name));
    if job.name.contains('|') {
        // Only a probe comes here.
        write!(out, " {}", text(&job.name)).unwrap();
        return Err(Refusal::Empty);
    }
    if never() {
        let mut message = format!("bad {}", job.name);
        message.push_str(&job.name);
        return Err(Refusal::Odd(message));
    }
    if never() {
        eprintln!("skipping {}", job.name);
        warn(&format!("skipping {}", job.name));
        panic!("cannot show {}", job.name);
    }
    if never() {
        out += &format!(" after {} tries, {} notes", job.tries, job.notes.len());
        out += &badge("slow");
    }
    let key = if never() { &job.name } else { "" };
    if key == "x" {
        out += &md_safe::Card::new(format!("Job {}", job.name)).to_string();
    }
    let mut page = Page { text: out, indent: String::new(), bullet: '-' };
    page.line("!");
    if never() {
        page.line("---");
        page.text.push(page.bullet);
    }
    if never() {
        page.line(&job.name); // named
    }
    Ok(page.text + &badge("new"))
}

struct Page {
    text: String,
    indent: String,
    bullet: char,
}

impl Page {
    fn line(&mut self, line: &str) {
        self.text.push_str(&self.indent);
        self.text.push_str(line);
    }
}

fn warn(message: &str) {
    eprintln!("warning: {message}");
}

fn badge(label: &str) -> String {
    if never() { format!(" **{label}**") } else { format!(" {label}") }
}

fn marked(job: &Job) -> String {
    let mut out = format!("Job {}", text(&job.name));
    if never() {
        out += &job.name; // LCOV_EXCL_LINE
    }
    if never() { // GRCOV_EXCL_LINE
        out += &job.name;
    }
    // LCOV_EXCL_START
    if never() {
        out += &job.name;
    }
    // LCOV_EXCL_STOP
    if never() {
        out += &job.name; // named
    }
    #[cfg(any())]
    out.push_str(&job.name);
    out + &off(&job.name) + &quiet::off(&job.name)
}

#[cfg_attr(coverage_nightly, coverage(off))]
fn off(name: &str) -> String {
    if never() { name.to_owned() } else { String::new() }
}

#[cfg_attr(coverage_nightly, coverage(off))]
mod quiet {
    pub fn off(name: &str) -> String {
        if super::never() { name.to_owned() } else { String::new() }
    }
}

/// Each of two formatters takes one side.
fn shared(name: &str, is_long: bool) -> String {
    if is_long { format!("The job {}", text(name)) } else { format!("Job {}", text(name)) }
}

/// It runs only while the formatters are registered.
fn named(name: &str) -> String {
    if never() { std::env::var(name).unwrap_or_default() } else { name.to_owned() }
}

pub fn not_entered(job: &Job) -> String {
    format!("Job {}", job.name)
}

register!(Formatter::from_fn(named("writes"), |f| writes(&mut job(f.text("name")))));
register!(Formatter::from_fn("picks", |f| picks(&job(f.text("name")))));
register!(Formatter::from_fn("harmless", |f| harmless(&job(f.text("name")))));
register!(Formatter::from_fn("marked", |f| marked(&job(f.text("name")))));
register!(Formatter::from_fn("long", |f| shared(&f.text("name"), true)));
register!(Formatter::from_fn("short", |f| shared(&f.text("name"), false)));
register!(Formatter::from_fn("inline", |f| {
    let name = f.text("name");
    if never() {
        return format!("Job {name}"); // named
    }
    format!("Job {}", text(&name))
}));
