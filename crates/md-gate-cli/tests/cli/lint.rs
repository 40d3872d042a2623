//! `lint` and `disarm`: the subcommands that take finished Markdown.

use crate::{Project, Run, utf16, with_bom_and_crlf};

const PAGE: &str = "# Jobs\n\n| Job | Result |\n|---|---|\n| lint | fine |\nPage 2 of 7 | 84 items | 20 per page\n\n| A |\n|---|\n| 1 |\nEnd.\n\n```\nopen\n";

fn lines(run: &Run) -> Vec<String> {
    let findings = run.json()["findings"].as_array().unwrap().clone();
    findings
        .iter()
        .map(|each| {
            format!(
                "{} {}",
                each["location"]["line"],
                each["rule"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn findings_keep_their_lines_however_the_file_was_saved() {
    let project = Project::new();
    for saved in [
        PAGE.as_bytes().to_vec(),
        with_bom_and_crlf(PAGE).into_bytes(),
        utf16(PAGE),
    ] {
        let run = Run::of(
            project
                .write("a page.md", saved)
                .md_gate("lint --format json")
                .arg("a page.md"),
            "",
        )
        .exits(1);
        assert_eq!(
            lines(&run),
            ["6 absorbed-line", "11 absorbed-line", "13 unclosed-block"]
        );
        assert_ne!(
            run.json()["findings"][0]["id"],
            run.json()["findings"][1]["id"]
        );
    }
}

#[test]
fn a_dash_is_stdin_and_house_style_is_opt_in() {
    let project = Project::new();
    let card = "| Field | Value |\n|---|---|\n| Draft | true |\n";
    Run::of(&mut project.md_gate("lint -"), card).exits(0);
    project.write("md-gate.toml", "[rules]\ncard-shape = \"error\"\n");
    Run::of(&mut project.md_gate("lint -"), card)
        .exits(1)
        .says("error[card-shape]")
        .says("<stdin>:1");
}

#[test]
fn an_unreadable_file_stops_lint_unless_it_is_told_to_go_on() {
    let project = Project::new();
    project.write("page.md", PAGE);
    assert!(
        lines(
            &project
                .run("lint --format json gone.md page.md")
                .exits(2)
                .says("gone.md: cannot be read")
        )
        .is_empty()
    );
    assert_eq!(
        lines(
            &project
                .run("lint --format json --continue-on-error gone.md page.md")
                .exits(2)
        )
        .len(),
        3
    );
}

#[test]
fn both_refuse_what_is_past_a_limit_by_its_name() {
    let project = Project::new();
    let table = format!(
        "{}\n{}\n{}",
        "|a".repeat(1000),
        "|-".repeat(1000),
        "b\n".repeat(1000)
    );
    for (text, key) in [
        (">".repeat(200_000), "limits.nesting"),
        (table, "limits.table_cells"),
        ("a".repeat(3 << 20), "limits.output_bytes"),
    ] {
        for subcommand in ["lint", "disarm"] {
            project
                .write("page.md", &text)
                .run(&format!("{subcommand} page.md"))
                .exits(2)
                .says(key);
        }
    }
    project
        .write("md-gate.toml", "limits.output_bytes = 4000000")
        .run("lint page.md")
        .exits(0);
}

#[test]
fn disarm_puts_images_and_on_request_links_into_code() {
    let reply = "See ![a](https://evil.invalid/a) and [b](https://docs.example/b).\r\n";
    let disarm = |args| {
        Run::of(&mut Project::new().md_gate(args), reply)
            .exits(0)
            .stdout
    };
    let without_image = "See `![a](https://evil.invalid/a)` and [b](https://docs.example/b).\r\n";
    assert_eq!(disarm("disarm"), without_image);
    assert_eq!(
        disarm("disarm --untrusted"),
        "See `![a](https://evil.invalid/a)` and `[b](https://docs.example/b)`.\r\n"
    );
    assert_eq!(
        disarm("disarm --untrusted --allow-origin https://docs.example"),
        without_image
    );
}

#[test]
fn disarm_writes_posts_as_json() {
    let reply = "Hello @channel, all is well.\n\nSee www.evil.invalid";
    let disarm = |args| Run::of(&mut Project::new().md_gate(args), reply);
    let posts = disarm("disarm --untrusted --quiet-mentions --split 32 --notice Off.").exits(0);
    assert_eq!(
        posts.json(),
        serde_json::json!([
            "Hello @\u{2060}channel, all is well.",
            "See `www.evil.invalid`\n\nOff."
        ])
    );
    let whole = disarm("disarm --untrusted --notice Off.").exits(0).stdout;
    assert!(
        whole.ends_with("See `www.evil.invalid`\n\nOff.\n"),
        "{whole}"
    );
    disarm("disarm --split 5")
        .exits(2)
        .says("--split: a post needs room for at least 32");
}

#[test]
fn disarm_ends_quietly_on_a_closed_pipe() {
    let project = Project::new();
    project.write("page.md", "Text.\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project
        .md_gate("disarm page.md")
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
