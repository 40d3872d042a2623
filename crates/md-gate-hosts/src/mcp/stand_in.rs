//! The HTTP server on loopback that stands in for an upstream API. It is the server's proxy too,
//! and has no client, so it forwards nothing.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};

const MOST_BODY_BYTES: usize = 16 << 20;

pub(super) type Request = hyper::Request<String>;
pub(super) type Response = hyper::Response<String>;
type Waiting = (Request, oneshot::Sender<Response>);

pub(super) struct StandIn {
    pub(super) address: SocketAddr,
    requests: mpsc::UnboundedReceiver<Waiting>,
}

impl StandIn {
    /// On `port`, or else on a free one.
    pub(super) async fn listen(port: Option<u16>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await?;
        let (address, (waiting, requests)) = (listener.local_addr()?, mpsc::unbounded_channel());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                drop(stream.set_nodelay(true));
                let waiting = waiting.clone();
                let service = service_fn(move |request| pass_on(request, waiting.clone()));
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        });
        Ok(Self { address, requests })
    }

    /// Requests are answered on the caller's thread, which holds the input that is being filled.
    pub(super) async fn serve_during<T>(
        &mut self,
        work: impl Future<Output = T>,
        mut answer: impl FnMut(&Request) -> Response,
    ) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                result = &mut work => return result,
                Some((request, reply)) = self.requests.recv() => drop(reply.send(answer(&request))),
            }
        }
    }
}

async fn pass_on(
    request: hyper::Request<Incoming>,
    waiting: mpsc::UnboundedSender<Waiting>,
) -> Result<hyper::Response<Full<Bytes>>, Box<dyn std::error::Error + Send + Sync>> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, MOST_BODY_BYTES).collect().await?;
    let body = String::from_utf8_lossy(&body.to_bytes()).into_owned();
    let (reply, response) = oneshot::channel();
    waiting.send((Request::from_parts(head, body), reply))?;
    Ok(response.await?.map(Full::from))
}
