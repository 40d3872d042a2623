//! A request and a response, with their whole bodies.

pub(super) type Request = hyper::Request<String>;
pub(super) type Response = hyper::Response<String>;
