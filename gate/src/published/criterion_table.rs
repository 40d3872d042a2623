//! criterion-table.

use criterion_table::formatter::GFMFormatter;
use criterion_table::{CriterionTableData, TablesConfig};
use md_gate::{Fill, Formatter, register};
use serde_json::json;

register!(Formatter::from_fn("criterion-table", tables));

fn tables(f: &Fill<'_>) -> Result<String, Box<dyn std::error::Error>> {
    let estimate =
        json!({"estimate": 12.5, "lower_bound": 12.0, "upper_bound": 13.0, "unit": f.text("unit")});
    let benchmark = serde_json::from_value(json!({
        "id": format!("{}/{}/{}", f.text("group"), f.text("column"), f.text("row")),
        "report_directory": f.text("report_directory"),
        "iteration_count": [1],
        "measured_values": [12.5],
        "unit": f.text("unit"),
        "throughput": [],
        "typical": estimate,
        "mean": estimate,
        "median": estimate,
        "median_abs_dev": estimate,
    }))?;
    Ok(CriterionTableData::from_raw(&[benchmark])?
        .make_tables(GFMFormatter, &TablesConfig::default()))
}
