//! The HTTP and HTTPS server on loopback that stands in for an upstream API. It is the server's
//! proxy too, and has no client, so it forwards nothing.

use std::io;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::server::Acceptor;

use super::draft::Unanswered;
use super::http::{Request, Response};
use super::upstream::Upstream;
use super::{authority, real_hosts};

const TLS_HANDSHAKE: u8 = 0x16;
const MOST_BODY_BYTES: usize = 16 << 20;

type Failure = Box<dyn std::error::Error + Send + Sync>;
type Events = mpsc::UnboundedSender<Event>;

enum Event {
    Asked(Box<Request>, oneshot::Sender<Response>),
    /// The server ended a handshake with this host.
    Distrusted(String),
}

pub(super) struct StandIn {
    pub(super) port: u16,
    events: mpsc::UnboundedReceiver<Event>,
}

impl StandIn {
    /// Needs a runtime to be entered.
    pub(super) fn on(listener: std::net::TcpListener) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        let (port, (sender, events)) = (listener.local_addr()?.port(), mpsc::unbounded_channel());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serve_connection(stream, sender.clone()));
            }
        });
        Ok(Self { port, events })
    }

    /// Requests are answered on the caller's thread, which holds the input that is being filled.
    pub(super) async fn serve_during<T>(
        &mut self,
        work: impl Future<Output = T>,
        upstream: &mut Upstream<'_, '_>,
    ) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                biased;
                Some(event) = self.events.recv() => match event {
                    Event::Asked(request, reply) => {
                        drop(reply.send(self.without_real_hosts(upstream.answer(&request))));
                    }
                    Event::Distrusted(host) => {
                        upstream.unanswered.insert(Unanswered::Distrusted(host));
                    }
                },
                result = &mut work => return result,
            }
        }
    }

    fn without_real_hosts(&self, mut response: Response) -> Response {
        for value in response.headers_mut().values_mut() {
            let text = real_hosts::hidden(&String::from_utf8_lossy(value.as_bytes()), self.port);
            *value = HeaderValue::try_from(text).unwrap_or(HeaderValue::from_static(""));
        }
        response.map(|body| real_hosts::hidden(&body, self.port))
    }
}

/// A connection may ask for a tunnel, and then, or at once, start TLS.
async fn serve_connection(stream: TcpStream, events: Events) -> Result<(), Failure> {
    stream.set_nodelay(true)?;
    let (mut stream, mut host) = (BufReader::new(stream), "127.0.0.1".to_owned());
    while stream.fill_buf().await?.starts_with(b"CONNECT ") {
        let mut head = String::new();
        while stream.read_line(&mut head).await? > "\r\n".len() {}
        let target: hyper::Uri = head.split(' ').nth(1).unwrap_or_default().parse()?;
        host = (target.host().unwrap_or_default().trim_matches(['[', ']'])).to_owned();
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    }
    if stream.buffer().first() != Some(&TLS_HANDSHAKE) {
        return serve_http(stream, events).await;
    }
    let start = LazyConfigAcceptor::new(Acceptor::default(), stream).await?;
    let host = start
        .client_hello()
        .server_name()
        .map_or(host, str::to_owned);
    match start.into_stream(authority::speaking_as(&host)?).await {
        Ok(stream) => serve_http(stream, events).await,
        Err(why) => {
            drop(events.send(Event::Distrusted(host)));
            Err(why.into())
        }
    }
}

async fn serve_http(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    events: Events,
) -> Result<(), Failure> {
    let service = service_fn(|request| pass_on(request, events.clone()));
    Ok((http1::Builder::new().serve_connection(TokioIo::new(stream), service)).await?)
}

async fn pass_on(
    request: hyper::Request<Incoming>,
    events: Events,
) -> Result<hyper::Response<Full<Bytes>>, Failure> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, MOST_BODY_BYTES).collect().await?;
    let body = String::from_utf8_lossy(&body.to_bytes()).into_owned();
    let (reply, response) = oneshot::channel();
    drop(events.send(Event::Asked(Request::from_parts(head, body).into(), reply)));
    Ok(response.await?.map(Full::from))
}
