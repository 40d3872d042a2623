//! Counts one check's faults and reports them.

use std::collections::BTreeMap;

use super::page::Page;
use super::renderers::Pages;

const FAULTS_SHOWN: usize = 5;

#[derive(Default)]
pub(super) struct Tally {
    cases: usize,
    faults: Vec<String>,
    allowed_faults: usize,
    /// For each renderer, the faults that it showed with md-safe left out.
    control: BTreeMap<String, usize>,
}

impl Tally {
    pub(super) fn allowing(allowed_faults: usize) -> Self {
        Self {
            allowed_faults,
            ..Self::default()
        }
    }

    /// Counts a case, which is sound if `fault` finds nothing on any of its pages.
    pub(super) fn case(
        &mut self,
        markdown: &str,
        pages: &Pages,
        fault: impl Fn(&str, &Page) -> Option<String>,
    ) {
        self.cases += 1;
        let first = pages.iter().find_map(|(renderer, page)| {
            let fault = page
                .as_ref()
                .map_or(Some("it threw".into()), |page| fault(renderer, page));
            Some(format!("{renderer}: {}", fault?))
        });
        if let Some(fault) = first {
            self.fault(markdown, &fault);
        }
    }

    /// Counts a case that md-safe did not see, to show that `fault` can find something.
    pub(super) fn control(&mut self, pages: &Pages, fault: impl Fn(&str, &Page) -> Option<String>) {
        for (renderer, page) in pages.iter() {
            let failed = page
                .as_ref()
                .is_some_and(|page| fault(renderer, page).is_some());
            *self.control.entry(renderer.clone()).or_default() += usize::from(failed);
        }
    }

    /// Counts a case that was judged elsewhere.
    pub(super) fn verdict(&mut self, markdown: &str, fault: Option<&str>) {
        self.cases += 1;
        fault
            .into_iter()
            .for_each(|fault| self.fault(markdown, fault));
    }

    pub(super) fn fault(&mut self, markdown: &str, fault: &str) {
        self.faults.push(format!("{fault}\n      in {markdown:?}"));
    }

    /// Prints the result, and says whether the check passed.
    pub(super) fn report(mut self, name: &str) -> bool {
        let fewest = self.control.values().min().copied();
        let passed = self.faults.len() <= self.allowed_faults && fewest != Some(0);
        let control =
            fewest.map(|fewest| format!("; without md-safe, {fewest} or more in each renderer"));
        eprintln!(
            "{:4} {name}: {} faults in {} cases{}",
            if passed { "ok" } else { "FAIL" },
            self.faults.len(),
            self.cases,
            control.unwrap_or_default(),
        );
        self.faults.sort_by_key(String::len);
        for fault in self.faults.iter().take(FAULTS_SHOWN) {
            eprintln!("    {fault}");
        }
        passed
    }
}
