//! Takes the secrets out of a whole report.

use super::{Report, causes};

impl Report {
    /// Every report goes through this before it is printed or written.
    pub(crate) fn mask(&mut self) {
        let secrets = &self.secrets;
        (self.findings.iter_mut().chain(&mut self.accepted)).for_each(|it| it.mask(secrets));
        self.causes = causes(&self.findings);
        (self.errors.iter_mut()).for_each(|error| *error = secrets.masked_error(error));
        let mut messages = Vec::from_iter(&mut self.notes);
        for command in &mut self.commands {
            messages.extend(command.run.iter_mut().chain(&mut command.message));
        }
        for field in self.formatters.iter_mut().flat_map(|it| &mut it.fields) {
            field.path = secrets.masked_name(&field.path);
            messages.extend(&mut field.reason);
        }
        (messages.into_iter()).for_each(|text| *text = secrets.masked_message(text));
    }
}
