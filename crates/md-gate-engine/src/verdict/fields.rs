//! What was exercised: each field's contexts and status, and the `unresolved` findings.

use std::collections::{BTreeSet, HashMap};

use md_gate_judge::{Context, Level, Rule};

use crate::classes::forms::Obstacle;
use crate::classes::words::Unreached;
use crate::declare::Charset;
use crate::report::{FieldReport, FieldStatus, Finding, FormatterReport, FormatterStatus};
use crate::run::Run;
use crate::shapes::Shapes;
use crate::survey::Survey;

pub(crate) struct Coverage {
    /// Each has the status `pass`, `unresolved` or `trusted`: findings are not yet known.
    pub(crate) fields: Vec<FieldReport>,
    /// Fields that this run left out on purpose.
    skipped: BTreeSet<String>,
    /// Fields that were probed, but not in all that shows of them.
    partial: BTreeSet<String>,
    /// Fields of which nothing shows. They pass if all the code was traced.
    unshown: BTreeSet<String>,
    /// Fields that show an earlier call's value, and so hide what a probe would do.
    cached: BTreeSet<String>,
    has_clean_render: bool,
    is_code_known: bool,
}

impl Coverage {
    pub(crate) fn of(run: &Run<'_>, survey: &Survey) -> Self {
        let Survey {
            shapes,
            forms,
            joins,
            classes,
            witnesses,
            ..
        } = survey;
        // Why a field goes unexercised, if this run sends no probes.
        let unprobed = (run.settings.is_replay).then_some("the corpus has no entry for it");
        let known: BTreeSet<&str> = shapes.fields.iter().map(String::as_str).collect();
        let is_filled_below = |gap: &str| {
            let below = known
                .range(gap..)
                .map_while(|field| field.strip_prefix(gap));
            let mut below =
                below.filter(|rest| rest.is_empty() || rest.starts_with(['.', '[', '{']));
            below.next().is_some() || (gap == "." && !known.is_empty())
        };
        let gaps = shapes.gaps.iter().filter(|gap| !is_filled_below(gap));
        let mut all_contexts: HashMap<&str, BTreeSet<Context>> = HashMap::new();
        let mut languages: HashMap<&str, &str> = HashMap::new();
        for class in &classes.all {
            let mut placements = class.showing.placements.iter();
            let language = placements.find_map(|at| run.settings.profile.unjudged_language(at));
            let is_inert = run
                .declared
                .charset(class.field())
                .is_some_and(Charset::is_plain);
            languages.extend(language.filter(|_| !is_inert).map(|it| (class.field(), it)));
            all_contexts
                .entry(class.field())
                .or_default()
                .extend(class.showing.contexts());
        }
        let [mut skipped, mut partial, mut unshown] = [const { BTreeSet::new() }; 3];
        let is_traced = run.code().is_some_and(|it| it.lock().unfollowed.is_empty());
        let is_idle = |path: &&String| {
            (run.declared.is_spare(path) || shapes.spare.contains(*path))
                && !all_contexts.contains_key(path.as_str())
        };
        let paths = Vec::from_iter(shapes.fields.iter().chain(gaps).filter(|it| !is_idle(it)));
        let fields = paths.into_iter().map(|path| {
            let contexts = all_contexts.remove(path.as_str()).unwrap_or_default();
            let obstacle = forms.obstacles.get(path);
            // With `wrap`, the user has said what the rest of the value holds.
            let is_described = run.declared.wrap(path).is_some();
            let is_joined = (joins.leaders.get(path)).is_some_and(|it| witnesses.exercised.contains(it));
            let unreached = forms.unreached.get(path).filter(|_| !is_described && !is_joined);
            let is_unshown =
                contexts.is_empty() && unreached.is_none() && !forms.leaking.contains(path);
            let passes = |why: &str| (FieldStatus::Pass, Some(why.to_owned()));
            let unresolved = |why: &str| (FieldStatus::Unresolved, Some(why.to_owned()));
            let is_cached = witnesses.cached.contains(path);
            let why_harmless = match obstacle {
                _ if run.declared.one_of(path).is_some() => Some("one of its declared values"),
                _ if is_cached || !contexts.is_empty() => None,
                _ if is_joined => Some("it is checked with a field that it has to equal"),
                Some(Obstacle::Fixed(_)) if run.declared.charset(path).is_some_and(Charset::is_plain) => {
                    Some("it takes only a few letters or digits")
                }
                Some(Obstacle::Numeric) if unreached.is_none() => {
                    Some("it takes only a date, a number or an id")
                }
                _ => None,
            };
            if is_unshown && why_harmless.is_none() {
                unshown.insert(path.clone());
            }
            let (status, reason) = if let Some(why) = why_harmless {
                passes(why)
            } else if is_cached {
                partial.insert(path.clone());
                unresolved(
                    "it shows its value of an earlier call, so no new value reaches the output; empty the cache before each call",
                )
            } else if is_unshown && is_traced {
                passes("no branch shows it")
            } else if !known.contains(path.as_str()) {
                unresolved(
                    "no sample has a value here; add one that has, or give a command a `schema`",
                )
            } else if let Some(unreached) = unreached {
                partial.extend(witnesses.exercised.get(path).cloned());
                unresolved(&why_unreached(unreached))
            } else if let Some(language) = languages.get(path.as_str()) {
                partial.insert(path.clone());
                unresolved(&format!(
                    "the site reads it as {language}, which the gate cannot check; keep it to letters, digits, spaces and `_ . -` and say so with `charset`, or declare it `trusted`"
                ))
            } else if contexts.is_empty() {
                unresolved(&why_hidden(obstacle))
            } else if witnesses.exercised.contains(path) {
                (FieldStatus::Pass, None)
            } else if unprobed.is_none() && run.settings.selects(contexts.iter().copied()) {
                unresolved(
                    "it rejected every hostile value; declare what it holds with `charset` or `one_of`",
                )
            } else {
                skipped.insert(path.clone());
                unresolved(unprobed.unwrap_or("it is outside `--contexts`"))
            };
            FieldReport {
                path: path.clone(),
                contexts: contexts.into_iter().collect(),
                status,
                reason,
            }
        });
        Self {
            fields: fields.collect(),
            skipped,
            partial,
            cached: witnesses.cached.clone(),
            unshown,
            is_code_known: is_traced || run.formatter.is_measured,
            has_clean_render: !shapes.pages.is_empty(),
        }
    }

    /// Whether any string reached the output.
    fn is_shown(&self) -> bool {
        let is_accounted_for = |field: &FieldReport| field.status != FieldStatus::Unresolved;
        let shows = |field: &FieldReport| {
            !field.contexts.is_empty()
                && (is_accounted_for(field)
                    || self.skipped.contains(&field.path)
                    || self.partial.contains(&field.path))
        };
        let fields = &self.fields;
        fields.iter().any(shows)
            || (fields.len() > self.unshown.len()
                && self.has_clean_render
                && fields.iter().all(is_accounted_for))
    }

    pub(crate) fn findings(&self, run: &Run<'_>, shapes: &Shapes) -> Vec<Finding> {
        let first_reason = || {
            (self.fields.iter())
                .filter(|it| {
                    it.status == FieldStatus::Unresolved || self.unshown.contains(&it.path)
                })
                .find_map(|field| Some((&field.path, field.reason.as_ref()?)))
        };
        let of_whole = match (&shapes.unfillable, &shapes.rejection) {
            (Some(why), _) => Some(format!("its input cannot be filled: {why}")),
            _ if self.is_shown() || (shapes.pages.is_empty() && shapes.crash.is_some()) => None,
            (_, Some(why)) if shapes.pages.is_empty() => {
                Some(format!("it rejected every plain input: {why}"))
            }
            _ => Some(match first_reason() {
                Some((field, why)) => {
                    format!("none of its strings could be checked; for `{field}`, {why}")
                }
                None => "its input has no string to check".to_owned(),
            }),
        };
        let is_open = |field: &&FieldReport| {
            field.status == FieldStatus::Unresolved && !self.skipped.contains(&field.path)
        };
        let of_fields = self.fields.iter().filter(is_open).filter_map(|field| {
            let level = match run.settings.must_resolve(&run.formatter.name, &field.path) {
                true => Level::Error,
                false
                    if self.cached.contains(&field.path)
                        || (self.is_code_known
                            && of_whole.is_none()
                            && !self.unshown.contains(&field.path)) =>
                {
                    run.settings.level(Rule::Unresolved)
                }
                false => return None,
            };
            let (path, observed) = (Some(field.path.clone()), field.reason.clone()?);
            Some(Finding::about(
                run.formatter,
                path,
                Rule::Unresolved,
                level,
                observed,
            ))
        });
        let of_fields = Vec::from_iter(of_fields);
        let of_whole = of_whole.map(|observed| run.finding(None, Rule::Unresolved, observed));
        of_whole.into_iter().chain(of_fields).collect()
    }

    pub(crate) fn report(mut self, run: &Run<'_>, findings: &[Finding]) -> FormatterReport {
        let is_shown = self.is_shown();
        let is_fault =
            |finding: &&Finding| finding.level == Level::Error && !finding.is(Rule::Unresolved);
        let faults: Vec<&Finding> = findings.iter().filter(is_fault).collect();
        let of_values = faults
            .iter()
            .filter(|finding| !finding.is(Rule::StaleDeclaration));
        let guilty = of_values.flat_map(|finding| {
            let partners = finding.with.iter().map(|partner| &partner.field);
            finding.field.iter().chain(partners)
        });
        let guilty: BTreeSet<&String> = guilty.collect();
        for field in self
            .fields
            .iter_mut()
            .filter(|it| guilty.contains(&it.path))
        {
            (field.status, field.reason) = (FieldStatus::Fail, None);
        }
        let is_unresolved =
            |finding: &Finding| finding.is(Rule::Unresolved) && finding.field.is_none();
        let status = if findings.iter().any(is_unresolved) {
            FormatterStatus::Unresolved
        } else if !faults.is_empty() {
            FormatterStatus::Fail
        } else if !is_shown || findings.iter().any(|finding| finding.is(Rule::Unresolved)) {
            FormatterStatus::Unresolved
        } else {
            FormatterStatus::Pass
        };
        FormatterReport {
            fields: self.fields,
            ..FormatterReport::without_fields(run.formatter, status)
        }
    }
}

fn why_hidden(obstacle: Option<&Obstacle>) -> String {
    const DECLARE: &str = "declare its values with `one_of`, or its form with `wrap` or `charset`";
    match obstacle {
        None | Some(Obstacle::Numeric) => {
            "it is never shown in the output; add a sample that shows it, or declare it `trusted`"
                .to_owned()
        }
        Some(Obstacle::Steers) => {
            format!("it changes the output, but its own text is not written there; {DECLARE}")
        }
        Some(Obstacle::Fixed(value)) => format!(
            "its type refuses a plain word, and takes \"{value}\"; use `from_samples`, or {DECLARE}"
        ),
        Some(Obstacle::Refused(why)) => format!("it rejected a plain word ({why}); {DECLARE}"),
    }
}

fn why_unreached(unreached: &Unreached) -> String {
    let why = match unreached {
        Unreached::Word(word) => {
            format!("only a part was checked: the sample's \"{word}\" is written to the output, but another word in its place is not")
        }
        Unreached::Form => {
            "only a fallback was checked: the formatter parses the sample's value, but none of the values that the gate made from it"
                .to_owned()
        }
    };
    format!(
        "{why}; declare where free text goes with `wrap`. If it can hold no free text, list its values with `one_of`: it then gets no hostile value"
    )
}
