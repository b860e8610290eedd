//! The checks of rustls's own verifier, over roots that are loaded on demand, and what curl and browsers add.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, OtherError, RootCertStore, SignatureScheme};
use url::Url;

use super::certificate::Certificate;
use super::roots;

const MAX_INTERMEDIATES: usize = 32;
const UNKNOWN_ISSUER: Error = Error::InvalidCertificate(CertificateError::UnknownIssuer);

/// Certificates that servers forgot to send. They are trusted no more than if they had been sent.
#[derive(Debug, Default)]
pub(in crate::transport) struct Intermediates(Mutex<VecDeque<CertificateDer<'static>>>);

impl Intermediates {
    /// Whether `file` holds a certificate, in DER or PEM.
    pub fn add(&self, file: &[u8]) -> bool {
        let der = CertificateDer::from_pem_slice(file).unwrap_or_else(|_| file.to_vec().into());
        let is_certificate = Certificate::parse(&der).is_some();
        if is_certificate {
            let mut known = self.lock();
            known.retain(|other| *other != der);
            known.truncate(MAX_INTERMEDIATES - 1);
            known.push_front(der);
        }
        is_certificate
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<CertificateDer<'static>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A handshake cannot wait for a download, so it fails with this, and is made again.
#[derive(Debug, thiserror::Error)]
#[error("the chain lacks a certificate")]
pub(in crate::transport) struct MissingIssuer(pub Vec<Url>);

impl MissingIssuer {
    pub fn behind(error: &Error) -> Option<&MissingIssuer> {
        let Error::InvalidCertificate(CertificateError::Other(OtherError(cause))) = error else {
            return None;
        };
        cause.downcast_ref()
    }

    /// Follows the chain as far as it goes.
    fn of(leaf: &CertificateDer, others: &[CertificateDer]) -> Option<MissingIssuer> {
        let mut others: Vec<_> = others.iter().filter_map(|der| Certificate::parse(der)).collect();
        let mut last = Certificate::parse(leaf)?;
        while let Some(index) = others.iter().position(|other| last.is_issued_by(other)) {
            last = others.swap_remove(index);
        }
        Some(last.issuer_urls()).filter(|urls| !urls.is_empty()).map(MissingIssuer)
    }
}

#[derive(Debug)]
pub(super) struct Verifier {
    pub algorithms: WebPkiSupportedAlgorithms,
    pub intermediates: Arc<Intermediates>,
    pub unverified_host: Option<String>,
}

impl Verifier {
    fn verify_chain(
        &self,
        leaf: &CertificateDer,
        sent: &[CertificateDer],
        name: &ServerName,
        now: UnixTime,
    ) -> Result<(), Error> {
        let parsed = ParsedCertificate::try_from(leaf)?;
        let fetched: Vec<_> = self.intermediates.lock().iter().cloned().collect();
        let others = [sent, &fetched].concat();
        let chains_to = |roots: &RootCertStore| {
            verify_server_cert_signed_by_trust_anchor(&parsed, roots, &others, now, self.algorithms.all)
        };
        let chained = chains_to(roots::bundled()).or_else(|first| match chains_to(&roots::local().store) {
            Err(second) if second == UNKNOWN_ISSUER => Err(first),
            second => second,
        });
        if chained == Err(UNKNOWN_ISSUER)
            && let Some(missing) = MissingIssuer::of(leaf, &others)
        {
            return Err(CertificateError::Other(OtherError(Arc::new(missing))).into());
        }
        chained.and_then(|()| verify_server_name(&parsed, name))
    }

    /// rustls reads no key from a certificate of version 1, which only a pin or `--insecure-host` lets through.
    fn verify_with_bare_key(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let certificate = Certificate::parse(certificate).ok_or(CertificateError::BadEncoding)?;
        let of_scheme = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signature.scheme);
        let mut algorithms = of_scheme.flat_map(|(_, algorithms)| *algorithms);
        let is_valid = algorithms
            .any(|it| it.verify_signature(certificate.public_key(), message, signature.signature()).is_ok());
        if is_valid {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }
}

/// The user has named this very certificate, so it needs no issuer; and, as for curl, its common name will do.
fn verify_pinned(leaf: &CertificateDer, name: &ServerName, now: UnixTime) -> Result<(), Error> {
    let certificate = Certificate::parse(leaf).ok_or(CertificateError::BadEncoding)?;
    certificate.check_dates(now)?;
    if certificate.has_only_name(&name.to_str()) {
        return Ok(());
    }
    let parsed = ParsedCertificate::try_from(leaf).map_err(|_| CertificateError::NotValidForName)?;
    verify_server_name(&parsed, name)
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.unverified_host.as_deref() != Some(name.to_str().trim_end_matches('.')) {
            match self.verify_chain(leaf, intermediates, name, now) {
                Err(_) if roots::local().certificates.iter().any(|known| known[..] == leaf[..]) => {
                    verify_pinned(leaf, name, now)?;
                }
                outcome => outcome?,
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match ParsedCertificate::try_from(certificate) {
            Ok(_) => verify_tls12_signature(message, certificate, signature, &self.algorithms),
            Err(_) => self.verify_with_bare_key(message, certificate, signature),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match ParsedCertificate::try_from(certificate) {
            Ok(_) => verify_tls13_signature(message, certificate, signature, &self.algorithms),
            Err(_) => self.verify_with_bare_key(message, certificate, signature),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
