//! The certificate authority that is made for a run. Its key never leaves memory.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, LazyLock, Mutex};

use md_gate_engine::lock;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose,
};
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

type Failure = Box<dyn std::error::Error + Send + Sync>;

static ISSUER: LazyLock<Result<CertifiedIssuer<'static, KeyPair>, rcgen::Error>> =
    LazyLock::new(|| {
        let mut params = CertificateParams::default();
        (params.distinguished_name).push(DnType::CommonName, "md-gate's stand-in");
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        CertifiedIssuer::self_signed(params, KeyPair::generate()?)
    });

/// Its certificate, for a server to trust.
pub(super) fn pem() -> io::Result<String> {
    (ISSUER.as_ref().map(|it| it.pem())).map_err(io::Error::other)
}

/// What lets the stand-in speak as `host`.
pub(super) fn speaking_as(host: &str) -> Result<Arc<ServerConfig>, Failure> {
    static MADE: LazyLock<Mutex<HashMap<String, Arc<ServerConfig>>>> =
        LazyLock::new(Mutex::default);
    if let Some(config) = lock(&MADE).get(host) {
        return Ok(Arc::clone(config));
    }
    let (mut params, key) = (
        CertificateParams::new([host.to_owned()])?,
        KeyPair::generate()?,
    );
    // Python 3.13 and Apple's systems refuse a certificate without these.
    params.use_authority_key_identifier_extension = true;
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    let certificate = params.signed_by(&key, ISSUER.as_ref()?)?;
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());
    #[allow(
        deprecated,
        reason = "nothing secret is sent, and the other provider is far larger"
    )]
    let builder = ServerConfig::builder_with_provider(ring::default_provider().into());
    let builder = (builder.with_safe_default_protocol_versions()?).with_no_client_auth();
    let config = Arc::new(builder.with_single_cert(vec![certificate.into()], key.into())?);
    lock(&MADE).insert(host.to_owned(), Arc::clone(&config));
    Ok(config)
}
