//! The binary against a TLS server on loopback: the token is sent only to a host that proves its name.

#![allow(clippy::unwrap_used, reason = "a helper's panic fails its test")]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, mpsc};

use rcgen::{CertifiedKey, KeyPair, generate_simple_self_signed};
use rustls::sign::SingleCertAndKey;
use rustls::version::{TLS12, TLS13};
use rustls::{ServerConfig, ServerConnection, StreamOwned, SupportedProtocolVersion};

use crate::scene::{shows, small_pr};

const HOST: &str = "127.0.0.1";

fn identity(name: &str) -> CertifiedKey<KeyPair> {
    generate_simple_self_signed([name.to_owned()]).unwrap()
}

/// Runs `prepare` against a server that shows the certificate of `shown`, signs with `key` and refuses every
/// token. Returns the step's log, and whether a request arrived.
fn connect(
    version: &'static SupportedProtocolVersion,
    shown: &CertifiedKey<KeyPair>,
    key: &KeyPair,
    trusted: &str,
) -> (String, bool) {
    #[allow(deprecated, reason = "it is the provider that the binary has")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let key = provider.key_provider.load_private_key(key.serialize_der().try_into().unwrap()).unwrap();
    let own = SingleCertAndKey::from(rustls::sign::CertifiedKey::new(vec![shown.cert.der().clone()], key));
    let config = ServerConfig::builder_with_provider(provider).with_protocol_versions(&[version]).unwrap();
    let config = Arc::new(config.with_no_client_auth().with_cert_resolver(Arc::new(own)));
    let (listener, (arrived, arrivals)) = (TcpListener::bind((HOST, 0)).unwrap(), mpsc::channel());
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let (connection, arrived) = (ServerConnection::new(config.clone()).unwrap(), arrived.clone());
            std::thread::spawn(move || {
                let mut stream = BufReader::new(StreamOwned::new(connection, socket));
                if stream.read_line(&mut String::new()).is_ok_and(|length| length > 0) {
                    let _ = arrived.send(());
                    let reply = b"HTTP/1.1 401 Unauthorized\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";
                    let _ = stream.get_mut().write_all(reply);
                    let _ = std::io::copy(&mut stream, &mut std::io::sink());
                }
            });
        }
    });

    let mut job = small_pr().job();
    job.write("trusted.pem", trusted);
    let file = job.path("trusted.pem").display().to_string();
    let vars = [("GITHUB_GRAPHQL_URL", format!("{url}/graphql")), ("GITHUB_API_URL", url), ("SSL_CERT_FILE", file)];
    job.vars.extend(vars.map(|(name, value)| (name.to_owned(), value)));
    (job.step("prepare", &[]).log, arrivals.try_recv().is_ok())
}

#[test]
fn only_a_trusted_host_with_its_own_name_and_key_gets_a_request() {
    let (host, stranger, other_name) = (identity(HOST), identity(HOST), identity("elsewhere.invalid"));
    for version in [&TLS12, &TLS13] {
        let (log, arrived) = connect(version, &host, &host.signing_key, &host.cert.pem());
        assert!(arrived, "{log}");
        shows(&log, &["does not accept the token"]);

        let impostors = [
            (&stranger, &stranger.signing_key, host.cert.pem()),
            (&other_name, &other_name.signing_key, other_name.cert.pem()),
            (&host, &stranger.signing_key, host.cert.pem()),
            (&host, &host.signing_key, String::new()),
        ];
        for (shown, key, trusted) in impostors {
            let (log, arrived) = connect(version, shown, key, &trusted);
            assert!(!arrived, "{log}");
            shows(&log, &["invalid peer certificate", "SSL_CERT_FILE"]);
        }
    }
}
