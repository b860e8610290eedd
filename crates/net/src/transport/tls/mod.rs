//! A client's TLS settings: whom it trusts, and how it identifies itself.

mod certificate;
mod roots;
mod verify;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustls::client::ResolvesClientCert;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use rustls::{CertificateError, ClientConfig, SignatureScheme};
use url::Url;

pub(super) use self::verify::MissingIssuer;
use self::verify::{Intermediates, Verifier};
use crate::policy::HostList;
use crate::{Error, ErrorKind, TlsConfig};

pub(super) struct Tls {
    insecure_hosts: HostList,
    identity: Option<Arc<CertifiedKey>>,
    identity_hosts: HostList,
    pub intermediates: Arc<Intermediates>,
    /// Whether the latest server asked for a client certificate. It only serves to explain a failure.
    was_asked: Arc<AtomicBool>,
}

/// How connections for one URL differ from the rest. Those on other terms share no pool with them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Terms {
    /// By name, so that a proxy's certificate is still checked.
    unverified_host: Option<String>,
    identified: bool,
}

impl Tls {
    pub fn new(config: &TlsConfig) -> Result<Tls, Error> {
        let load = |file| load_identity(file, config.client_key.as_deref().unwrap_or(file)).map(Arc::new);
        Ok(Tls {
            insecure_hosts: HostList::parse("--insecure-host", &config.insecure_hosts)?,
            identity: config.client_cert.as_deref().map(load).transpose()?,
            identity_hosts: HostList::parse("--client-cert-host", &config.client_cert_hosts)?,
            intermediates: Arc::default(),
            was_asked: Arc::default(),
        })
    }

    pub fn terms(&self, url: &Url) -> Terms {
        let host = url.host_str().filter(|_| self.insecure_hosts.contains(url));
        Terms {
            unverified_host: host.map(|host| host.trim_matches(['[', ']', '.']).to_owned()),
            identified: self.identity.is_some() && self.identity_hosts.admits(url),
        }
    }

    pub fn client_config(&self, terms: &Terms, offers_http2: bool) -> ClientConfig {
        let provider = Arc::new(aws_lc_rs::default_provider());
        let verifier = Verifier {
            algorithms: provider.signature_verification_algorithms,
            intermediates: self.intermediates.clone(),
            unverified_host: terms.unverified_host.clone(),
        };
        let key = self.identity.clone().filter(|_| terms.identified);
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .expect("the default provider supports the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_client_cert_resolver(Arc::new(Identity { key, was_asked: self.was_asked.clone() }));
        if offers_http2 {
            config.alpn_protocols.push(b"h2".to_vec());
        }
        config.alpn_protocols.push(b"http/1.1".to_vec());
        config
    }

    /// For after a success, which leaves nothing to explain.
    pub fn forget_request(&self) {
        self.was_asked.store(false, Ordering::Relaxed);
    }

    pub fn explain(&self, url: &Url, error: &rustls::Error) -> String {
        use rustls::AlertDescription::{HandshakeFailure, InsufficientSecurity, ProtocolVersion};
        use rustls::Error::{AlertReceived, InvalidCertificate, InvalidMessage, PeerIncompatible};

        const DEV_SERVER: &str = "for a development server, --insecure-host HOST skips the check";
        match error {
            AlertReceived(alert) if self.was_asked.swap(false, Ordering::Relaxed) => {
                match self.terms(url).identified {
                    true => format!("the server refused the client certificate ({alert:?})"),
                    false if self.identity.is_some() => {
                        "the server wants a client certificate, and is not listed with --client-cert-host"
                            .to_owned()
                    }
                    false => {
                        "the server wants a client certificate; give its PEM file as --client-cert".to_owned()
                    }
                }
            }
            AlertReceived(HandshakeFailure | InsufficientSecurity | ProtocolVersion)
            | PeerIncompatible(_) => format!(
                "the server seems to offer only old ciphers or TLS versions ({error}); unbrowser needs TLS 1.3, or \
                 1.2 with ECDHE and AES-GCM or ChaCha20, so use a browser for this site"
            ),
            InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::Other(_)) => {
                let problem = roots::local().problem.as_ref().map(|problem| format!(" ({problem})"));
                format!(
                    "the certificate's issuer is not trusted; to trust it, name its PEM file in SSL_CERT_FILE{}; {DEV_SERVER}",
                    problem.unwrap_or_default()
                )
            }
            InvalidCertificate(_) => format!("the TLS handshake failed ({error}); {DEV_SERVER}"),
            InvalidMessage(_) => "the server does not speak TLS on this port; try http://".to_owned(),
            _ => format!("the TLS handshake failed ({error})"),
        }
    }
}

fn load_identity(certificate_file: &Path, key_file: &Path) -> Result<CertifiedKey, Error> {
    let refuse = |file: &Path, cause: String| {
        Error::new(ErrorKind::Tls, format!("cannot use {} for --client-cert: {cause}", file.display()))
    };
    let explain = |error, wanted| match error {
        pem::Error::Io(cause) => cause.to_string(),
        _ => format!("it holds no {wanted}; `openssl pkcs12 -nodes` or `openssl pkey` converts other forms"),
    };
    let chain =
        CertificateDer::pem_file_iter(certificate_file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let chain =
        chain.and_then(|chain| if chain.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(chain) });
    let chain = chain.map_err(|error| refuse(certificate_file, explain(error, "PEM certificate")))?;
    let key = PrivateKeyDer::from_pem_file(key_file)
        .map_err(|error| refuse(key_file, explain(error, "unencrypted PEM key (see --client-key)")))?;
    let key =
        aws_lc_rs::sign::any_supported_type(&key).map_err(|error| refuse(key_file, error.to_string()))?;
    let identity = CertifiedKey::new(chain, key);
    // Other errors only mean that the certificate is of a version that the server, not we, must understand.
    match identity.keys_match() {
        Err(rustls::Error::InconsistentKeys(rustls::InconsistentKeys::KeyMismatch)) => {
            Err(refuse(key_file, "the key is not the certificate's".to_owned()))
        }
        _ => Ok(identity),
    }
}

#[derive(Debug)]
struct Identity {
    key: Option<Arc<CertifiedKey>>,
    was_asked: Arc<AtomicBool>,
}

impl ResolvesClientCert for Identity {
    fn resolve(&self, _issuers: &[&[u8]], _schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.was_asked.store(true, Ordering::Relaxed);
        self.key.clone()
    }

    fn has_certs(&self) -> bool {
        self.key.is_some()
    }
}
