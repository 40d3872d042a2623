//! Installs the renderers and runs them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::rc::Rc;

use serde::Serialize;

use super::Result;
use super::message::Message;
use super::page::Page;

/// What each renderer made of one document. A renderer that threw has no page.
pub(super) type Pages = Rc<[(String, Option<Page>)]>;

pub(super) struct Renderers {
    folder: PathBuf,
    /// Each program, with its script.
    scripts: &'static [(&'static str, &'static str)],
    /// Most documents come out the same in several checks.
    rendered: RefCell<HashMap<String, Pages>>,
}

impl Renderers {
    /// Installs the pinned packages under the target folder, unless the same pins are there.
    pub(super) fn install() -> Result<Self> {
        let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
        let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = source.join("../..").join(target).join("readers");
        let mut pins = fs::read(source.join("package.json"))?;
        pins.extend(fs::read(source.join("requirements.txt"))?);

        fs::create_dir_all(&folder)?;
        for name in [
            "package.json",
            "requirements.txt",
            "parse-discord.py",
            "parse-telegram.py",
            "render.mjs",
            "render-mdx.mjs",
            "render.py",
            "render-docs.py",
            "render-docs.rb",
        ] {
            fs::copy(source.join(name), folder.join(name))?;
        }
        let renderers = Self {
            folder,
            scripts: &[("python3", "render.py"), ("node", "render.mjs")],
            rendered: RefCell::default(),
        };
        let stamp = renderers.folder.join("installed");
        if !fs::read(&stamp).is_ok_and(|installed| installed == pins) {
            eprintln!("installing the renderers in {}", renderers.folder.display());
            let npm = "install --no-package-lock --ignore-scripts --no-audit --no-fund";
            let pip = "-m pip install --quiet --upgrade --target python -r requirements.txt";
            renderers.output("npm", npm, Stdio::null())?;
            renderers.output("python3", pip, Stdio::null())?;
            fs::write(stamp, pins)?;
        }
        Ok(renderers)
    }

    /// The MDX compiler alone, which would refuse most of what the others are given.
    pub(super) fn of_mdx(&self) -> Self {
        self.with(&[("node", "render-mdx.mjs")])
    }

    /// Those of MkDocs and Jekyll, which are not CommonMark.
    pub(super) fn of_documentation(&self) -> Self {
        self.with(&[("python3", "render-docs.py"), ("ruby", "render-docs.rb")])
    }

    fn with(&self, scripts: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            folder: self.folder.clone(),
            scripts,
            rendered: RefCell::default(),
        }
    }

    /// The pages of each document, in order.
    pub(super) fn render(&self, documents: &[String]) -> Result<Vec<Pages>> {
        let mut rendered = self.rendered.borrow_mut();
        let new: BTreeSet<_> = documents
            .iter()
            .filter(|text| !rendered.contains_key(*text))
            .collect();
        if !new.is_empty() {
            let pages = self.run(&new)?;
            rendered.extend(new.into_iter().cloned().zip(pages));
        }
        Ok(documents
            .iter()
            .map(|text| rendered[text].clone())
            .collect())
    }

    /// What the real parser of the chat site that `profile` names makes of each message, in order.
    pub(super) fn messages(&self, profile: &str, sources: &[String]) -> Result<Vec<Message>> {
        let script = match profile {
            "discord" => "parse-discord.py".to_owned(),
            _ => format!("parse-telegram.py {profile}"),
        };
        let output = self.answer("python3", &script, &sources)?;
        Ok(serde_json::from_slice(&output)?)
    }

    fn answer(&self, program: &str, script: &str, input: &impl Serialize) -> Result<Vec<u8>> {
        let path = (self.folder).join(format!("input-{}.json", std::process::id()));
        fs::write(&path, serde_json::to_vec(input)?)?;
        let output = self.output(program, script, File::open(&path)?.into());
        fs::remove_file(&path)?;
        output
    }

    fn run(&self, documents: &BTreeSet<&String>) -> Result<Vec<Pages>> {
        let outputs =
            (self.scripts.iter()).map(|(program, script)| self.answer(program, script, documents));
        let mut pages: Vec<Vec<_>> = documents.iter().map(|_| Vec::new()).collect();
        for output in outputs {
            let rendered: BTreeMap<String, Vec<Option<String>>> = serde_json::from_slice(&output?)?;
            for (renderer, html) in rendered {
                if html.len() != documents.len() {
                    return Err(format!("{renderer} did not render every document").into());
                }
                for (pages, html) in pages.iter_mut().zip(html) {
                    pages.push((renderer.clone(), html.as_deref().map(Page::read)));
                }
            }
        }
        Ok(pages.into_iter().map(Pages::from).collect())
    }

    fn output(&self, program: &str, args: &str, stdin: Stdio) -> Result<Vec<u8>> {
        let output = Command::new(program)
            .args(args.split(' '))
            .current_dir(&self.folder)
            .env("PYTHONPATH", "python")
            .stdin(stdin)
            .output()
            .map_err(|error| format!("cannot run {program}: {error}"))?;
        if !output.status.success() {
            let reason = String::from_utf8_lossy(&output.stderr);
            return Err(format!("`{program} {args}` failed:\n{reason}").into());
        }
        Ok(output.stdout)
    }
}
