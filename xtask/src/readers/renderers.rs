//! Installs the renderers and runs them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::Result;
use super::page::Page;
use crate::workspace_root;

/// What each renderer made of one document. A renderer that threw has no page.
pub(super) type Pages = Vec<(String, Option<Page>)>;

pub(super) struct Renderers {
    folder: PathBuf,
}

impl Renderers {
    /// Installs the pinned packages under the target folder, unless the same pins are there.
    pub(super) fn install() -> Result<Self> {
        let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
        let folder = workspace_root().join(target).join("readers");
        let source = workspace_root().join("xtask/readers");
        let mut pins = fs::read(source.join("package.json"))?;
        pins.extend(fs::read(source.join("requirements.txt"))?);

        fs::create_dir_all(&folder)?;
        for name in [
            "package.json",
            "requirements.txt",
            "render.mjs",
            "render.py",
        ] {
            fs::copy(source.join(name), folder.join(name))?;
        }
        let renderers = Self { folder };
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

    /// The pages of each document, in order.
    pub(super) fn render(&self, documents: &[impl serde::Serialize]) -> Result<Vec<Pages>> {
        let input = self
            .folder
            .join(format!("input-{}.json", std::process::id()));
        fs::write(&input, serde_json::to_vec(documents)?)?;
        let outputs = [("python3", "render.py"), ("node", "render.mjs")]
            .map(|(program, script)| self.output(program, script, File::open(&input)?.into()));
        fs::remove_file(&input)?;

        let mut pages: Vec<Pages> = documents.iter().map(|_| Vec::new()).collect();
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
        Ok(pages)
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
