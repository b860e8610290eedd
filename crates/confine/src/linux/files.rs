//! Which files can still be opened. <https://docs.kernel.org/userspace-api/landlock.html>

use std::env;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
    path_beneath_rules,
};

use crate::Grants;

/// An older kernel enforces as much of it as it knows.
const LANDLOCK: ABI = ABI::V6;

/// Root certificates, but not the keys beside them; time zones; and what the TLS library's generator reads.
const SYSTEM: &[&str] = &[
    "/etc/ssl/certs",
    "/etc/ssl/cert.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/pki/tls/certs",
    "/etc/pki/ca-trust",
    "/etc/ca-certificates",
    "/usr/share/ca-certificates",
    "/usr/local/share/ca-certificates",
    "/var/lib/ca-certificates",
    "/etc/localtime",
    "/usr/share/zoneinfo",
    "/dev/urandom",
    "/dev/sysgenid",
];
/// Each names more of those, as a list of paths.
const SYSTEM_VARIABLES: [&str; 3] = ["SSL_CERT_FILE", "SSL_CERT_DIR", "TZDIR"];

const NAME_SERVICE: &[&str] = &[
    "/etc/resolv.conf",
    "/etc/hosts",
    "/etc/host.conf",
    "/etc/gai.conf",
    "/etc/nsswitch.conf",
    "/run/systemd/resolve",
    "/etc/ld.so.cache",
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
];

/// Whether the kernel has Landlock.
pub fn restrict(grants: &Grants) -> Result<bool, RulesetError> {
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let write = AccessFs::WriteFile | AccessFs::Truncate | AccessFs::Refer;
    let create = AccessFs::MakeReg | AccessFs::MakeDir | AccessFs::RemoveFile;
    let name_service = NAME_SERVICE.iter().filter(|_| grants.name_service);
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM.iter().chain(name_service), read))?
        .add_rules(path_beneath_rules(named_by_variables().iter().chain(&grants.read), read))?
        .add_rules(path_beneath_rules(&grants.write, read | write | create))?
        .restrict_self()?;
    Ok(status.ruleset != RulesetStatus::NotEnforced)
}

fn named_by_variables() -> Vec<PathBuf> {
    let lists = SYSTEM_VARIABLES.iter().filter_map(env::var_os);
    let mut paths: Vec<_> = lists.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>()).collect();
    let zone = env::var("TZ").unwrap_or_default();
    paths.extend(Some(Path::new(zone.trim_start_matches(':'))).filter(|file| file.is_absolute()).map(Into::into));
    paths
}
