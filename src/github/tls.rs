//! TLS with the system's authorities.
//!
//! reqwest would read them before the first request, which is a third of a small phase's processor time. Here
//! they are read while the first hello is on its way. Every check is still the platform verifier's.

use std::sync::{Arc, LazyLock, Once};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, OtherError, SignatureScheme};
use rustls_platform_verifier::Verifier;

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, and is far smaller and quicker to build")]
static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| rustls::crypto::ring::default_provider().into());

/// Waits if another thread is reading the authorities. Without any, no certificate is valid.
fn verifier() -> Result<&'static Verifier, Error> {
    static VERIFIER: LazyLock<Result<Verifier, Error>> = LazyLock::new(|| Verifier::new(PROVIDER.clone()));
    VERIFIER.as_ref().map_err(|error| CertificateError::Other(OtherError(Arc::new(error.clone()))).into())
}

#[derive(Debug)]
struct Deferred;

impl ServerCertVerifier for Deferred {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        verifier()?.verify_server_cert(leaf, chain, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verifier()?.verify_tls12_signature(message, leaf, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verifier()?.verify_tls13_signature(message, leaf, signed)
    }

    /// rustls asks for these to write its hello.
    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        static READING: Once = Once::new();
        // If there is no thread to be had, the first check reads them.
        READING.call_once(|| drop(std::thread::Builder::new().spawn(verifier)));
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}

pub(super) fn config() -> Result<ClientConfig, Error> {
    let versions = ClientConfig::builder_with_provider(PROVIDER.clone()).with_safe_default_protocol_versions()?;
    let mut config = versions.dangerous().with_custom_certificate_verifier(Arc::new(Deferred)).with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}
