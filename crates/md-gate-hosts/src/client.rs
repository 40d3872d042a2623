//! A function in the process of a Python or JavaScript test, which started this one.
//!
//! Each message is a line of JSON. The client writes a request to stdin. It then reads inputs from
//! stdout and answers each, until it reads the verdict. A client is released with its binary, so
//! none of this is a public protocol.

mod connection;
mod request;
pub(crate) mod traced;

pub use connection::Connection;
pub use request::Request;
