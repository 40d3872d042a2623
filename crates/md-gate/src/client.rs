//! Gates a function in the process of a Python or JavaScript test, which started this one.
//!
//! Each message is a line of JSON. The client writes a request to stdin. It then reads inputs from
//! stdout and answers each, until it reads the verdict. A client is released with its binary, so
//! none of this is a public protocol.

mod connection;
mod request;

use std::sync::Arc;

use connection::Connection;
use request::Request;

use crate::child::Isolation;
use crate::config::Config;
use crate::error::Error;
use crate::gate::{self, Options};
use crate::switches::Switches;
use crate::testing::{ACCEPT_FOR_NOW, run_as_test, run_switched};

/// Serves one test on stdin and stdout.
///
/// # Errors
///
/// If the client is gone. Any other error is the test's message.
pub fn serve_client() -> Result<(), Error> {
    let connection = Arc::new(Connection::default());
    let check = |options, switches: &Switches| {
        let line = connection.read_request()?;
        let request = Request::parse(&line)?;
        std::env::set_current_dir(request.project())
            .map_err(|why| Error::at(request.project().display(), why))?;
        let config = Config::load(None, "".as_ref(), None)?;
        let formatter = request.formatter(&config, Arc::clone(&connection))?;
        let switches = switches.for_one(&formatter.name, &line)?;
        switches.admit_reports(|| config.inputs())?;
        let owner = Some(request.owner());
        run_switched(Options { owner, ..options }, &switches, |options| {
            Ok(gate::run(&config, vec![formatter], options, Vec::new()))
        })
    };
    connection.conclude(run_as_test(check, Isolation::None, ACCEPT_FOR_NOW))
}
