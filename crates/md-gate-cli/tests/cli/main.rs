//! The `md-gate` binary, run as a user runs it, in temporary folders.
//!
//! A test that is slow, or needs more than cargo, git and `sh`, is ignored here, and run by `.ci/run`.
#![cfg(test)]
#![cfg(unix)]

mod adoption;
mod audit;
mod boundaries;
mod ci;
mod commands;
mod config;
mod docs;
mod false_passes;
mod init;
mod inputs;
mod lint;
mod mcp;
mod outputs;
mod outside;
mod readers;
mod reports;
mod secrets;
mod stopping;
mod stores;
mod terminal;
mod unreached;
mod version_1;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// Puts the string of `{"note": "…"}` into the last cell of a table. It is a JSON string on the
/// way in and on the way out, so the shell need not decode it.
const LEAKY: &str = r#"while IFS= read -r line; do
  value=${line#*:\"}; value=${value%\"\}}
  printf '{"markdown":"| Key | Note |\\n|---|---|\\n| one | %s |\\n"}\n' "$value"
done"#;
/// Rejects every note that is not made of letters.
const STRICT: &str = r#"while IFS= read -r line; do
  value=${line#*:\"}; value=${value%\"\}}
  case $value in
    *[!a-zA-Z]*) echo '{"rejected":"not a word"}' ;;
    *) printf '{"markdown":"Note %s"}\n' "$value" ;;
  esac
done"#;
const COMMAND: &str = r#"version = 1

[[command]]
name = "notes"
run = ["sh", "format.sh"]
samples = ["sample.json"]
mode = "lines"
"#;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()
        .unwrap()
}

/// A folder to run in. It has a parent of its own, for what must stay out of reach.
struct Project {
    outer: tempfile::TempDir,
}

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        let project = Self {
            outer: tempfile::tempdir().unwrap(),
        };
        fs::create_dir(project.path("")).unwrap();
        project
    }

    /// A project with one command, `notes`, that runs `script`.
    fn with_command(script: &str) -> Self {
        let project = Self::new();
        project
            .write("md-gate.toml", COMMAND)
            .write("format.sh", script)
            .write("sample.json", r#"{"note": "hello"}"#);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.outer.path().join("my project").join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn append(&self, name: &str, text: &str) -> &Self {
        self.write(name, self.read(name) + text)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file below `folder`, relative to the project.
    fn files(&self, folder: &str) -> Vec<String> {
        let files = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = files.filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(self.path(""))
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    fn command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(args.split_whitespace())
            .current_dir(self.path(""));
        for variable in ["CARGO_TERM_COLOR", "CLICOLOR_FORCE", "NO_COLOR", "MD_GATE"] {
            command.env_remove(variable);
        }
        command
    }

    fn md_gate(&self, args: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_md-gate"), args)
    }

    fn run(&self, args: &str) -> Run {
        Run::of(&mut self.md_gate(args), "")
    }

    /// `check --allow-exec --format json`, and `args`.
    fn check(&self, args: &str) -> Run {
        self.run(&format!("check --allow-exec --format json {args}"))
    }
}

impl Run {
    fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdin.take().unwrap().write_all(stdin.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|why| panic!("{why}: {}", self.stderr))
    }

    /// The findings of one rule.
    fn findings(&self, rule: &str) -> Vec<Value> {
        let mut findings = self.json()["findings"].as_array().unwrap().clone();
        findings.retain(|finding| finding["rule"] == rule);
        findings
    }
}

fn with_bom_and_crlf(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}
