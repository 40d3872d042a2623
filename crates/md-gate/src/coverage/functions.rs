//! The project's functions that ran, each with the formatter that entered it.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::{MAIN_SEPARATOR, Path};

use md_gate_audit::{Entered, SourceFile};
use md_gate_io::{add_rust_files, read_source, resolved};

use super::counters::{Counters, Counts};

/// The functions that `counts` shows to have run. Each comes with the index of the first formatter
/// that entered it, going by the compiled functions in `entered_by`.
pub(crate) fn entered(
    counters: &Counters,
    counts: &Counts,
    entered_by: &[Vec<u64>],
) -> Result<Vec<(usize, Entered)>, String> {
    let here = resolved(&env::current_dir().unwrap_or_default());
    let name = |path: &Path| {
        let path = resolved(path);
        let shown = path.strip_prefix(&here).unwrap_or(&path).display();
        shown.to_string().replace(MAIN_SEPARATOR, "/")
    };
    let mut paths = Vec::new();
    (counters.packages.iter()).for_each(|folder| add_rust_files(folder, &mut paths));
    let files = paths.iter().filter_map(|path| {
        let (text, path) = (read_source(path, path)?.text, name(path));
        Some(SourceFile { path, text })
    });
    let mut regions: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut names = HashMap::new();
    for (path, more) in counts.regions()? {
        regions.entry(name(&path)).or_default().extend(more);
        names.insert(path.clone(), name(&path));
    }
    let functions = md_gate_audit::entered(&Vec::from_iter(files), &regions);
    let functions = functions.map_err(|why| format!("the source cannot be parsed: {why}"))?;
    if functions.is_empty() {
        return Err("the counters name no function of this project's source".to_owned());
    }

    let places = counts.places()?;
    let mut by_file: HashMap<&str, Vec<(usize, usize)>> = HashMap::new();
    for (formatter, compiled) in entered_by.iter().enumerate() {
        for (path, line) in compiled.iter().filter_map(|hash| places.get(hash)) {
            let file = names.get(path).map_or("", String::as_str);
            by_file.entry(file).or_default().push((formatter, *line));
        }
    }
    let each = functions.into_iter().map(|function| {
        let near = by_file.get(&*function.file).map_or(&[][..], Vec::as_slice);
        let within = near.iter().find(|(_, line)| function.lines.contains(line));
        // Only a probe led there, so its file is all there is to go by.
        (within.or(near.first()).map_or(0, |it| it.0), function)
    });
    Ok(each.collect())
}
