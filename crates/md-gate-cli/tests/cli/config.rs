//! `md-gate.toml` and samples, as people write and save them.

use crate::{COMMAND, LEAKY, Project, STRICT, utf16, with_bom_and_crlf};

#[test]
fn a_bad_config_names_its_file_line_and_key() {
    let mistakes = [
        (
            "version = 1\nprofil = \"github\"",
            "md-gate.toml:2: unknown field `profil`",
        ),
        (
            "\n\nprofile = \"gitlob\"",
            "md-gate.toml:3: unknown profile \"gitlob\"",
        ),
        (
            "[rules]\nbare-urls = \"off\"",
            "md-gate.toml:2: unknown rule \"bare-urls\"",
        ),
        ("[rules]\nbare-url = \"loud\"", "in `bare-url = \"loud\"`"),
        (
            "corpus = 7",
            "md-gate.toml:1: invalid type: integer `7`, expected a string, in `corpus = 7`",
        ),
        ("[limits]\nnesting = 0", "md-gate.toml:2:"),
        ("version = 2\nnew_key = 1", "md-gate.toml:1: `version` is 2"),
        (
            "[[command]]\nname = \"x\"\nrun = \"sh x\"\nsamples = [\"x\"]",
            "md-gate.toml:3:",
        ),
        (
            "[[command]]\nname = \"x\"\nrun = []\nsamples = [\"x\"]",
            "md-gate.toml:3: `run` needs a program",
        ),
        (
            "[[command]]\nname = \"x\"\nrun = [\"sh\"]",
            "`samples` needs at least one file",
        ),
        ("profile = ", "md-gate.toml:1:"),
    ];
    for (config, message) in mistakes {
        let run = Project::new()
            .write("md-gate.toml", config)
            .run("check --format json")
            .exits(2)
            .says(message);
        assert_eq!(run.json()["verdict"], "error");
    }
    Project::new()
        .run("check --config other.toml")
        .exits(2)
        .says("other.toml: cannot be read");
}

#[test]
fn a_bom_crlf_and_utf16_change_nothing() {
    let project = Project::with_command(LEAKY);
    let sample = "{\n\"note\": \"hello\"\n}\n";
    let clean = project.check("").exits(1).stdout;
    project
        .write("md-gate.toml", with_bom_and_crlf(COMMAND))
        .write("sample.json", with_bom_and_crlf(sample));
    assert_eq!(project.check("").stdout, clean);
    project
        .write("md-gate.toml", utf16(COMMAND))
        .write("sample.json", utf16(sample));
    assert_eq!(project.check("").stdout, clean);
}

#[test]
fn a_bad_sample_is_named() {
    let project = Project::with_command(STRICT);
    project
        .write("sample.json", "{\n\"note\": }")
        .check("")
        .exits(2)
        .says("sample.json:2: is not JSON");
    project
        .write("sample.json", b"{\"note\": \"\xe9\"}")
        .check("")
        .exits(2)
        .says("sample.json: is not valid UTF-8");
    project
        .write("sample.json", &utf16("{}")[..5])
        .check("")
        .exits(2)
        .says("sample.json: is not valid UTF-16LE");
    project
        .write("sample.json", format!("\"{}\"", "x".repeat(1 << 20)))
        .check("")
        .exits(2)
        .says("limits.sample_bytes");
    project
        .write("sample.json", "{}")
        .append("md-gate.toml", "maps = [\"labels\"]")
        .check("")
        .exits(2)
        .says("`maps` lists `labels`");
}

#[test]
fn levels_decide_the_exit_code() {
    let project = Project::with_command(LEAKY);
    let errors = [
        "live-image",
        "live-link",
        "raw-html",
        "structure",
        "text-lost",
        "control-char",
    ];
    project.append(
        "md-gate.toml",
        &format!(
            "[rules]\nmath = \"off\"\n{}",
            errors
                .map(|rule| format!("{rule} = \"warning\"\n"))
                .concat()
        ),
    );
    let run = project.check("").exits(0);
    assert_eq!(
        (
            run.findings("text-lost")[0]["level"].as_str(),
            run.findings("math").len()
        ),
        (Some("warning"), 0)
    );
    project
        .append("md-gate.toml", "mention = \"error\"")
        .check("")
        .exits(1);
}

#[test]
fn a_declaration_in_the_config_excuses_a_field_and_is_stale_at_its_own_line() {
    let project = Project::with_command(LEAKY);
    project
        .append(
            "md-gate.toml",
            "\n[formatter.notes]\ntrusted.note = \"written by us\"\n",
        )
        .check("")
        .exits(0);
    let stale = project
        .write("format.sh", STRICT)
        .check("")
        .exits(1)
        .findings("stale-declaration");
    assert_eq!(stale[0]["location"]["line"], 10);
}

#[test]
fn a_declaration_for_no_formatter_is_stale_only_in_a_run_that_covers_it() {
    let project = Project::with_command(STRICT);
    project.append(
        "md-gate.toml",
        "[formatter.gone]\ntrusted.title = \"written by us\"\n",
    );
    project
        .check("")
        .exits(1)
        .says("names a formatter that is not registered");
    project.check("--only notes").exits(0);
}

#[test]
fn an_expected_crate_that_registered_nothing_fails_the_run() {
    let project = Project::with_command(STRICT);
    project.write(
        "md-gate.toml",
        format!("expect_crates = [\"my-tools\"]\n{COMMAND}"),
    );
    project
        .check("")
        .exits(2)
        .says("md-gate.toml:1: crate `my-tools` registered no formatter");
}
