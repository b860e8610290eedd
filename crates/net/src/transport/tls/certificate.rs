//! The parts of a certificate that rustls does not show.

use rustls::CertificateError;
use rustls::pki_types::UnixTime;
use url::Url;
use x509_cert::TbsCertificate;
use x509_cert::der::Decode;
use x509_cert::der::oid::db::rfc5280::ID_AD_CA_ISSUERS;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{AuthorityInfoAccessSyntax, SubjectAltName};

pub(super) struct Certificate(x509_cert::Certificate);

impl Certificate {
    pub fn parse(der: &[u8]) -> Option<Certificate> {
        x509_cert::Certificate::from_der(der).ok().map(Certificate)
    }

    pub fn is_issued_by(&self, other: &Certificate) -> bool {
        self.body().issuer() == other.body().subject()
    }

    /// Where its issuer's certificate is published: <https://www.rfc-editor.org/rfc/rfc5280#section-4.2.2.1>
    pub fn issuer_urls(&self) -> Vec<Url> {
        let extension = self.body().get_extension::<AuthorityInfoAccessSyntax>().ok().flatten();
        let entries = extension.into_iter().flat_map(|(_, entries)| entries.0);
        let urls = entries.filter_map(|entry| match entry.access_location {
            GeneralName::UniformResourceIdentifier(url) if entry.access_method == ID_AD_CA_ISSUERS => {
                Url::parse(url.as_str()).ok()
            }
            _ => None,
        });
        // Over https, the fetch could need an issuer of its own.
        urls.filter(|url| url.scheme() == "http").collect()
    }

    pub fn check_dates(&self, now: UnixTime) -> Result<(), CertificateError> {
        let validity = self.body().validity();
        match now.as_secs() {
            now if now < validity.not_before.to_unix_duration().as_secs() => {
                Err(CertificateError::NotValidYet)
            }
            now if now > validity.not_after.to_unix_duration().as_secs() => Err(CertificateError::Expired),
            _ => Ok(()),
        }
    }

    /// Whether it names `host` as its common name, and has no alternative names to say otherwise.
    pub fn has_only_name(&self, host: &str) -> bool {
        let name = self.body().subject().common_name().ok().flatten();
        matches!(self.body().get_extension::<SubjectAltName>(), Ok(None))
            && name.is_some_and(|name| name.value().eq_ignore_ascii_case(host))
    }

    pub fn public_key(&self) -> &[u8] {
        self.body().subject_public_key_info().subject_public_key.raw_bytes()
    }

    fn body(&self) -> &TbsCertificate {
        self.0.tbs_certificate()
    }
}
