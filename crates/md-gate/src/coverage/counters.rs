//! The counters of `-Cinstrument-coverage`, and the source that each belongs to.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fs};

use llvm_profparser::coverage::coverage_mapping::read_object_file;
use llvm_profparser::instrumentation_profile::types::InstrumentationProfile;
use llvm_profparser::{CoverageMapping, merge_profiles};
use md_gate_audit::Region;
use md_gate_judge::quietly;
use tempfile::TempDir;

/// The folders of the packages that the xtask had instrumented.
const PACKAGES: &str = "MD_GATE_COVERAGE";
/// Tells a child where its counters are.
const FOLDER: &str = "MD_GATE_COUNTERS";

/// Holds the counters of this process's children, until it is dropped.
pub(crate) struct Folder(Option<TempDir>);

/// Where a job finds its counters.
#[derive(Clone)]
pub(crate) struct Counters {
    folder: PathBuf,
    pub(super) packages: Vec<PathBuf>,
}

/// The counters at one moment.
pub(crate) struct Counts(InstrumentationProfile);

impl Folder {
    pub(crate) fn new() -> Self {
        let is_parent = env::var_os(PACKAGES).is_some() && env::var_os(FOLDER).is_none();
        Self(is_parent.then(TempDir::new).and_then(Result::ok))
    }

    /// What a child's environment needs. With `%c` it counts in the file, and with `%m` all share one.
    pub(crate) fn variables(&self) -> Vec<(&'static str, OsString)> {
        let each = self.0.iter().map(TempDir::path).flat_map(|folder| {
            let file = folder.join("%c%m.profraw");
            [(FOLDER, folder.into()), ("LLVM_PROFILE_FILE", file.into())]
        });
        each.collect()
    }

    /// Fails with the reason why there are none.
    pub(crate) fn counters(&self) -> Result<Counters, String> {
        let packages = env::var_os(PACKAGES).ok_or(
            "the gate binary was built without counters; run `cargo xtask md-gate`, which `md-gate init` sets up",
        )?;
        let own = self.0.as_ref().map(|it| it.path().to_owned());
        let folder = own.or_else(|| env::var_os(FOLDER).map(PathBuf::from));
        Ok(Counters {
            folder: folder.ok_or("no temporary folder could be made")?,
            packages: env::split_paths(&packages).collect(),
        })
    }
}

impl Counters {
    pub(crate) fn read(&self) -> Result<Counts, String> {
        let files = fs::read_dir(&self.folder).map_err(unreadable)?.flatten();
        let files = Vec::from_iter(files.map(|it| it.path()));
        if files.is_empty() {
            return Err(
                "this toolchain has no profiler runtime; rustup's toolchains have one".into(),
            );
        }
        guarded(|| merge_profiles(&files)).map(Counts)
    }
}

impl Counts {
    /// What was counted after `earlier`.
    pub(crate) fn since(&self, earlier: &Self) -> Self {
        let mut gained = InstrumentationProfile::new(self.0.version(), false, false, false);
        gained.symtab = self.0.symtab.clone();
        for record in self.0.records() {
            let before = record
                .name()
                .and_then(|it| earlier.0.find_record_by_name(it));
            let mut record = record.clone();
            let pairs =
                (record.record.counts.iter_mut()).zip(before.map_or(&[][..], |it| it.counts()));
            pairs.for_each(|(count, before)| *count = count.saturating_sub(*before));
            gained.push_record(record);
        }
        Self(gained)
    }

    /// The compiled functions that ran, by the hashes of their names.
    pub(crate) fn functions(&self) -> Vec<u64> {
        let ran = (self.0.records().iter()).filter(|it| it.counts().iter().any(|count| *count > 0));
        ran.filter_map(|it| it.name_hash).collect()
    }

    /// The regions of each source file. A generic function's have run if they have for any type.
    pub(super) fn regions(&self) -> Result<BTreeMap<PathBuf, Vec<Region>>, String> {
        let program = [env::current_exe().map_err(unreadable)?];
        let report = guarded(|| CoverageMapping::new(&program, &self.0, false)?.generate_report())?;
        let each = report.files.into_iter().map(|(path, file)| {
            let regions = file.hits.into_iter().map(|(it, count)| Region {
                start: (it.line_start, it.column_start),
                end: (it.line_end, it.column_end),
                has_run: count > 0,
            });
            (path, regions.collect())
        });
        Ok(each.collect())
    }

    /// For each of [`Self::functions`], its file and a line of its body.
    pub(super) fn places(&self) -> Result<HashMap<u64, (PathBuf, usize)>, String> {
        let program = env::current_exe().map_err(unreadable)?;
        let mapping = guarded(|| read_object_file(&program, self.0.version_unchecked()))?;
        let each = mapping.cov_fun.iter().filter_map(|function| {
            let last = function.regions.last()?;
            let files = mapping.get_files_from_id(function.header.filenames_ref);
            let place = (files.into_iter().nth(last.file_id)?, last.loc.line_start);
            Some((function.header.name_hash, place))
        });
        Ok(each.collect())
    }
}

/// The library panics on some formats that it does not know.
fn guarded<T, E: ToString>(read: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    quietly(read).map_err(unreadable)?.map_err(unreadable)
}

fn unreadable(why: impl ToString) -> String {
    format!(
        "this compiler's counters cannot be read: {}",
        why.to_string()
    )
}
