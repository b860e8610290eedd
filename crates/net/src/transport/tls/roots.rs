//! The roots of trust, which cost nothing until a certificate has to be checked.

use std::sync::LazyLock;

use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;

/// The system's, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
pub(super) struct Local {
    pub store: RootCertStore,
    pub certificates: Vec<CertificateDer<'static>>,
    /// Why some could not be read.
    pub problem: Option<String>,
}

/// Mozilla's, which need no parsing.
pub(super) fn bundled() -> &'static RootCertStore {
    static ROOTS: LazyLock<RootCertStore> =
        LazyLock::new(|| RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() });
    &ROOTS
}

pub(super) fn local() -> &'static Local {
    static ROOTS: LazyLock<Local> = LazyLock::new(|| {
        let found = rustls_native_certs::load_native_certs();
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(found.certs.iter().cloned());
        Local { store, certificates: found.certs, problem: found.errors.first().map(ToString::to_string) }
    });
    &ROOTS
}
