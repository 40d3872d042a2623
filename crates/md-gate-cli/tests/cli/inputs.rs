//! The inputs that a command is given, from its schema and from the literals of its sources.

use serde_json::{Value, json};

use crate::{COMMAND, Project};

const LOGS: &str =
    r#"while IFS= read -r line; do printf '%s\n' "$line" >> seen; echo '{"markdown":"x"}'; done"#;

fn with_schema(script: &str, schema: &Value, sample: Option<Value>) -> Project {
    let project = Project::with_command(script);
    match sample {
        Some(sample) => project.write("sample.json", sample.to_string()),
        None => project.write(
            "md-gate.toml",
            COMMAND.replace("samples = [\"sample.json\"]\n", ""),
        ),
    };
    project
        .append("md-gate.toml", "schema = \"schema.json\"\n")
        .write("schema.json", schema.to_string());
    project
}

fn inputs(project: &Project) -> Vec<Value> {
    let seen = project.read("seen");
    seen.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn fields(report: &Value) -> Vec<(&str, &str)> {
    let each = report["formatters"][0]["fields"].as_array().unwrap().iter();
    each.map(|it| (it["path"].as_str().unwrap(), it["status"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_schema_alone_gives_every_value_that_it_allows_and_no_other() {
    let schema = json!({
        "required": ["at", "count", "owner", "state", "tags"],
        "properties": {
            "at": {"type": "string", "format": "date-time"},
            "count": {"type": "integer", "minimum": 1, "maximum": 500},
            "note": {"type": ["string", "null"]},
            "owner": {"anyOf": [{"$ref": "#/$defs/a~1user"}, {"type": "boolean"}]},
            "state": {"enum": ["open", "shut"]},
            "tags": {"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 20},
        },
        "$defs": {"a/user": {"allOf": [{"properties": {"login": {"type": "string"}}}, {"required": ["login"]}]}},
    });
    let project = with_schema(LOGS, &schema, None);
    let report = project.check("").json();
    let all = inputs(&project);
    let values = |of: &dyn Fn(&Value) -> String| {
        let distinct: std::collections::BTreeSet<String> = all.iter().map(of).collect();
        Vec::from_iter(distinct).join(" ")
    };
    let kind = |value: Option<&Value>| match value {
        None => "absent".to_owned(),
        Some(Value::String(_)) => "text".to_owned(),
        Some(Value::Object(user)) => kind_of_user(user),
        Some(other) => other.to_string(),
    };
    assert_eq!(
        values(&|it| it["at"].to_string()),
        "\"2030-01-02T03:04:05Z\""
    );
    assert_eq!(values(&|it| it["count"].to_string()), "1 101 2 500");
    assert_eq!(values(&|it| kind(it.get("note"))), "absent null text");
    assert_eq!(values(&|it| kind(it.get("owner"))), "false login true");
    assert_eq!(values(&|it| it["state"].to_string()), "\"open\" \"shut\"");
    assert_eq!(
        values(&|it| it["tags"].as_array().unwrap().len().to_string()),
        "1 11 2 20 6"
    );
    assert_eq!(fields(&report)[0], ("at", "pass"));
}

fn kind_of_user(user: &serde_json::Map<String, Value>) -> String {
    user.keys().cloned().collect()
}

#[test]
fn a_sample_comes_first_as_written_and_its_schema_fills_what_it_lacks() {
    let schema = json!({"properties": {
        "note": {"type": "string", "nullable": true},
        "labels": {"additionalProperties": {"type": "string"}},
        "rows": {"items": {"type": "string"}},
    }});
    let sample = json!({"extra": 7, "note": null, "rows": []});
    let project = with_schema(LOGS, &schema, Some(sample.clone()));
    let report = project.check("").json();
    assert_eq!(inputs(&project)[..2], [sample.clone(), sample]);
    let mut paths: Vec<&str> = fields(&report).iter().map(|it| it.0).collect();
    paths.sort_unstable();
    assert_eq!(paths, ["labels{key}", "labels{}", "note", "rows[]"]);
}

#[test]
fn a_recursive_schema_ends_and_is_filled_deeper_than_six() {
    let schema = json!({
        "required": ["name", "next"],
        "properties": {"name": {"type": "string"}, "next": {"oneOf": [{"$ref": "#"}, {"type": "null"}]}},
    });
    let project = with_schema(LOGS, &schema, None);
    let report = project.check("").json();
    let depth = |input: &Value| std::iter::successors(Some(input), |it| it.get("next")).count() - 1;
    assert!(inputs(&project).iter().map(depth).max() > Some(7));
    assert!(fields(&report).len() <= 3, "{:?}", fields(&report));
}

#[test]
fn a_pattern_limits_the_probes() {
    let with_pattern = |pattern: &str| {
        let schema = json!({"required": ["note"], "properties": {"note": {"type": "string", "pattern": pattern}}});
        with_schema(crate::LEAKY, &schema, None).check("--cases 0")
    };
    with_pattern("^[0-9a-f]{40}$").exits(0);
    with_pattern("^[a-z|]+$").exits(1);
    with_pattern("^[0-9a-f]{40}").exits(1);
}

#[test]
fn a_crash_is_an_error_only_on_an_input_that_the_schema_vouches_for() {
    let script = r#"while IFS= read -r line; do
      case $line in *'[]'*) echo '{"crashed":"no rows"}' ;; *) echo '{"markdown":"x"}' ;; esac
    done"#;
    let levels = |rows: Value| {
        let schema = json!({"properties": {"rows": rows}});
        let run = with_schema(script, &schema, Some(json!({"rows": [true]}))).check("");
        run.findings("panic")
            .iter()
            .map(|it| it["level"].to_string())
            .collect::<String>()
    };
    assert_eq!(levels(json!({"type": "array"})), "\"error\"");
    assert_eq!(levels(json!({})), "\"warning\"");
    assert_eq!(levels(json!({"type": "array", "minItems": 1})), "");
}

#[test]
fn a_schema_that_cannot_be_used_is_refused_with_its_cause() {
    let note = |schema: Value| json!({"required": ["note"], "properties": {"note": schema}});
    for (schema, cause) in [
        (
            note(json!({"$ref": "other.json"})),
            "at `note`, the `$ref` \"other.json\" is not a pointer",
        ),
        (note(json!({"$ref": "#/$defs/gone"})), "points at nothing"),
        (note(json!({"$ref": "#/properties/note"})), "in a circle"),
        (note(json!({"$ref": "#"})), "nests for ever"),
        (note(json!({"type": "text"})), "\"text\" is not a type"),
        (note(json!({"enum": "a"})), "`enum` must be a list"),
        (json!([]), "[] is not a schema"),
    ] {
        let project = with_schema(LOGS, &schema, None);
        project
            .run("check --allow-exec")
            .exits(2)
            .says("schema.json")
            .says(cause);
    }
    with_schema(
        LOGS,
        &note(json!({"type": "integer"})),
        Some(json!({"note": "x"})),
    )
    .run("check --allow-exec")
    .exits(2)
    .says("sample.json: the schema does not allow its value at `note`");
}

fn of_note(note: &Value) -> Value {
    json!({"required": ["note"], "properties": {"note": note}})
}

#[test]
fn no_input_is_sent_that_the_schema_forbids() {
    let word = |it: &Value| it.as_str().unwrap().to_owned();
    type IsValid<'a> = &'a dyn Fn(&Value) -> bool;
    let cases: [(Value, IsValid<'_>); 9] = [
        (json!({"minLength": 40, "maxLength": 41}), &|it| {
            (40..=41).contains(&word(it).chars().count())
        }),
        (json!({"maxLength": 3}), &|it| word(it).chars().count() <= 3),
        (json!({"pattern": "^[A-Z]+-[0-9]+$"}), &|it| {
            word(it)
                .split_once('-')
                .is_some_and(|it| it.1.parse::<u64>().is_ok())
        }),
        (json!({"pattern": "^(?!.*[|]).+$"}), &|it| {
            !word(it).contains('|')
        }),
        (json!({"format": "uuid7"}), &|it| {
            word(it).split('-').nth(2) == Some("7000")
        }),
        (
            json!({"type": "integer", "exclusiveMinimum": 1_000_001, "multipleOf": 2.5}),
            &|it| it == 1_000_005,
        ),
        (
            json!({"items": {"enum": [1, 2, 3]}, "minItems": 3, "uniqueItems": true}),
            &|it| it[0] != it[1] && it[1] != it[2],
        ),
        (
            json!({"items": {"type": "number"}, "contains": {"const": 7}}),
            &|it| it[0] == 7,
        ),
        (
            json!({"additionalProperties": {}, "propertyNames": {"pattern": "^x-"}}),
            &|it| {
                it.as_object()
                    .unwrap()
                    .keys()
                    .all(|key| key.starts_with("x-"))
            },
        ),
    ];
    for (note, is_valid) in cases {
        let echoes = r#"while IFS= read -r line; do printf '%s\n' "$line" >> seen
          printf '{"markdown":"%s"}\n' "$(printf %s "$line" | tr -d '"\\')"; done"#;
        let project = with_schema(echoes, &of_note(&note), None);
        project.check("--cases 0 --calls 60 --jobs 1");
        for input in inputs(&project) {
            assert!(is_valid(&input["note"]), "{input} for {note}");
        }
    }
}

#[test]
fn conditions_rests_ids_and_anchors_lead_to_fields() {
    let when = |kind: &str, name: &str| json!({"if": {"properties": {"kind": {"const": kind}}}, "then": {"required": [name]}});
    let kinds = Vec::from_iter((0..12).map(|it| format!("k{it}")));
    let many = Vec::from_iter(kinds.iter().map(|it| when(it, "note")));
    let mut either = when("a", "then");
    either["else"] = json!({"required": ["else"]});
    for (schema, expected) in [
        (
            json!({"properties": {"kind": {"enum": ["a", "b"]}}, "allOf": [either]}),
            "else then",
        ),
        (
            json!({"properties": {"kind": {"enum": kinds}}, "allOf": many}),
            "note",
        ),
        (
            json!({"items": [{"type": "string"}], "additionalItems": {"type": "string"}}),
            "0 []",
        ),
        (
            json!({"$id": "https://schemas.example/root", "properties": {"a": {"$ref": "user"}, "b": {"$ref": "#tag"}},
            "$defs": {
                "name": {"type": "integer"},
                "tag": {"$anchor": "tag", "properties": {"text": {}}},
                "user": {"$id": "user", "properties": {"login": {"$ref": "#/$defs/name"}}, "$defs": {"name": {"type": "string"}}},
            }}),
            "a.login b.text",
        ),
    ] {
        let project = with_schema(LOGS, &schema, None);
        let report = project.check("").json();
        let mut paths = Vec::from_iter(fields(&report).iter().map(|it| it.0));
        paths.sort_unstable();
        assert_eq!(paths.join(" "), expected);
        let sent = project.read("seen");
        assert!(
            paths
                .iter()
                .all(|it| it.contains(['.', '0', '[']) || sent.contains(it)),
            "{sent}"
        );
    }
}

#[test]
fn what_is_not_read_or_not_enforced_is_said() {
    for (note, words) in [
        (
            json!({"maxLenght": 3}),
            "the schema's `maxLenght` is not read when values are made: `note`",
        ),
        (json!({"format": "isbn"}), "`format` is not read"),
        (json!({"not": {"const": "x"}}), "`not` is not read"),
        (
            json!({"maxLength": 1}),
            "sample 1 breaks the schema's `maxLength` at `/note`",
        ),
        (
            json!({"pattern": "("}),
            "its inputs are not checked against its schema",
        ),
    ] {
        let project = with_schema(LOGS, &of_note(&note), Some(json!({"note": "Hi"})));
        project.run("check --allow-exec").says(words);
    }
}

/// Writes the note raw for the kind in `$KIND`, and for no other.
const BY_KIND: &str = r#"while IFS= read -r line; do
  value=${line##*\"note\":\"}; value=${value%\"\}}
  case $line in
    *\"kind\":\"$KIND\"*) printf '{"markdown":"Team %s"}\n' "$value" ;;
    *) echo '{"markdown":"Nobody"}' ;;
  esac
done"#;

#[test]
#[ignore = "runs the gate many times"]
fn literals_come_from_the_files_that_run_names_or_from_sources() {
    let project = Project::with_command(&format!("KIND='team'\n{BY_KIND}"));
    project.write("sample.json", r#"{"kind": "user", "note": "hello"}"#);
    let shape = json!({"kind=": "team"});
    assert_eq!(
        project.check("--cases 0").findings("raw-html")[0]["shape"],
        shape
    );

    project
        .write("format.sh", format!(". lib/deep/kinds.sh\n{BY_KIND}"))
        .write("lib/deep/kinds.sh", "KIND='team'");
    assert_eq!(project.check("--cases 0").findings("raw-html").len(), 0);
    project.append("md-gate.toml", "sources = [\"lib/**/*.sh\"]\n");
    assert_eq!(
        project.check("--cases 0").findings("raw-html")[0]["shape"],
        shape
    );

    for (glob, cause) in [
        ("lib/*.py", "matches no file"),
        ("../*.sh", "leads out of the base"),
    ] {
        project.write("md-gate.toml", format!("{COMMAND}sources = [\"{glob}\"]\n"));
        project.run("check --allow-exec").exits(2).says(cause);
    }
}
