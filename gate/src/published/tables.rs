//! tabled, comfy-table and markdown-tables.

use md_gate::{Fill, Formatter, register};

register!(Formatter::from_fn("tabled", |f| {
    let mut table = tabled::builder::Builder::from_iter(rows(f)).build();
    table.with(tabled::settings::Style::markdown()).to_string()
}));

register!(Formatter::from_fn("comfy-table", |f| {
    let [header, body @ ..] = rows(f);
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::ASCII_MARKDOWN);
    table.set_header(header).add_rows(body).to_string()
}));

register!(Formatter::from_fn("markdown-tables", |f| {
    markdown_tables::as_table(&[Row(cells(f)), Row(plain_cells())])
}));

fn rows(f: &Fill<'_>) -> [[String; 2]; 3] {
    [
        [f.text("header"), "Note".to_owned()],
        cells(f),
        plain_cells(),
    ]
}

fn cells(f: &Fill<'_>) -> [String; 2] {
    [f.text("first_cell"), f.text("last_cell")]
}

fn plain_cells() -> [String; 2] {
    ["lint", "clear"].map(str::to_owned)
}

struct Row([String; 2]);

impl markdown_tables::MarkdownTableRow for Row {
    fn column_names() -> Vec<&'static str> {
        vec!["Name", "Note"]
    }

    fn column_values(&self) -> Vec<String> {
        self.0.to_vec()
    }
}
