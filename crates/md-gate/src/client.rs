//! Gates a function in the process of a Python or JavaScript test, which started this one.

use std::sync::Arc;

use md_gate_engine::Error;
use md_gate_hosts::client::{Connection, Request};
use md_gate_io::config::Config;

use crate::gate::{self, Options};
use crate::isolation::Isolation;
use crate::store::Corpus;
use crate::switches::Switches;
use crate::testing::{ACCEPT_FOR_NOW, run_as_test, run_switched};

/// Serves one test on stdin and stdout.
///
/// # Errors
///
/// If the client is gone. Any other error is the test's message.
pub fn serve_client() -> Result<(), Error> {
    md_gate_hosts::command::catch_signals();
    let connection = Arc::new(Connection::default());
    let check = |options, switches: &Switches| {
        let line = connection.read_request()?;
        let request = Request::parse(&line)?;
        std::env::set_current_dir(request.project())
            .map_err(|why| Error::at(request.project().display(), why))?;
        let config = Config::load(None, "".as_ref(), None)?;
        let formatter = request.formatter(&config, Arc::clone(&connection))?;
        let switches = switches.for_one(&formatter.name, &line)?;
        switches.admit_reports(|| Corpus::and_other_inputs(&config))?;
        let readers = request.readers(&config, Arc::clone(&connection));
        let owner = Some(request.owner());
        let options = Options {
            owner,
            readers: Vec::from_iter(readers.into_iter().map(Arc::new)),
            fail_unresolved: request.fail_unresolved().compiled(),
            ..options
        };
        run_switched(options, &switches, |options| {
            Ok(gate::run(&config, vec![formatter], options, Vec::new()))
        })
    };
    let verdict = run_as_test(check, Isolation::None, ACCEPT_FOR_NOW);
    md_gate_hosts::command::end_all_processes();
    connection.conclude(verdict)
}
