//! The address policy: which hosts and addresses a request may reach.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

use crate::site::is_localhost;
use crate::{Error, ErrorKind};

/// Ports of other protocols, which a page may not talk HTTP to: <https://fetch.spec.whatwg.org/#bad-port>
const BAD_PORTS: &[u16] = &[
    0, 1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103,
    104, 109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514,
    515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723,
    2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
];

/// Ordered from the most open to the most guarded.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum AddressSpace {
    #[default]
    Public,
    /// Loopback, private networks, and every other range that the internet does not route.
    Private,
    /// Link-local addresses, and the other places where clouds keep a machine's credentials.
    LinkLocal,
}

impl AddressSpace {
    pub fn of(address: IpAddr) -> AddressSpace {
        match address {
            IpAddr::V4(address) => Self::of_v4(address),
            IpAddr::V6(address) => Self::of_v6(address),
        }
    }

    /// What the URL alone tells: `None` for a name that has to be resolved.
    pub fn of_host(url: &Url) -> Option<AddressSpace> {
        match url.host()? {
            Host::Domain(name) => is_localhost(name).then_some(Self::Private),
            Host::Ipv4(address) => Some(Self::of_v4(address)),
            Host::Ipv6(address) => Some(Self::of_v6(address)),
        }
    }

    fn of_v4(address: Ipv4Addr) -> AddressSpace {
        match address.octets() {
            // After the link-local range, Alibaba's and Azure's host services.
            [169, 254, ..] | [100, 100, 100, 200] | [168, 63, 129, 16] => Self::LinkLocal,
            [0 | 10 | 127 | 224.., ..]
            | [100, 64..=127, ..]
            | [172, 16..=31, ..]
            | [192, 168, ..]
            | [192, 0, 0, _]
            | [198, 18 | 19, ..] => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> AddressSpace {
        let embedded = |high: u16, low: u16| Self::of_v4((u32::from(high) << 16 | u32::from(low)).into());
        match address.segments() {
            // Mapped, compatible (with :: and ::1), NAT64 and 6to4 addresses lead where their IPv4 part does.
            [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
            | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
            | [0x2002, high, low, ..] => embedded(high, low),
            // After the link-local range, Amazon's host services.
            [0xfe80..=0xfebf, ..] | [0xfd00, 0xec2, ..] => Self::LinkLocal,
            [0x2000..=0x3fff, ..] => Self::Public,
            _ => Self::Private,
        }
    }
}

/// When loopback and private addresses may be reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Private {
    /// When the user names one, and from the pages found there. Link-local addresses never.
    #[default]
    WhenNamed,
    /// Always, and link-local addresses too.
    Allow,
    Refuse,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub private: Private,
    /// When not empty, only these: `example.com`, `*.example.com` (with its subdomains), `localhost:3000`.
    pub allow_hosts: Vec<String>,
}

/// A [`Policy`] whose host list has been parsed.
pub(crate) struct Gate {
    private: Private,
    allow_hosts: HostList,
}

impl Gate {
    pub fn new(policy: &Policy) -> Result<Gate, Error> {
        Ok(Gate {
            private: policy.private,
            allow_hosts: HostList::parse("--allow-host", &policy.allow_hosts)?,
        })
    }

    /// The most guarded space open to a request that was led here from `source` (`None`: by the user).
    pub fn reach(&self, source: Option<AddressSpace>) -> AddressSpace {
        match (self.private, source) {
            (Private::Allow, _) => AddressSpace::LinkLocal,
            (Private::Refuse, _) | (_, Some(AddressSpace::Public)) => AddressSpace::Public,
            (Private::WhenNamed, _) => AddressSpace::Private,
        }
    }

    /// Judges what can be judged before the name is resolved.
    pub fn admit(&self, url: &Url, source: Option<AddressSpace>) -> Result<(), Error> {
        if !self.allow_hosts.admits(url) {
            return Err(Error::at(ErrorKind::Blocked, url, "this host is not listed with --allow-host"));
        }
        let trusted = source.is_none() && self.private != Private::Refuse;
        if !trusted && url.port().is_some_and(|port| BAD_PORTS.contains(&port)) {
            return Err(Error::at(ErrorKind::Blocked, url, "this port belongs to another protocol"));
        }
        match AddressSpace::of_host(url) {
            Some(space) if space > self.reach(source) => Err(self.refusal(url, space)),
            _ => Ok(()),
        }
    }

    pub fn refusal(&self, url: &Url, space: AddressSpace) -> Error {
        let cause = match (space, self.private) {
            (AddressSpace::LinkLocal, _) => "link-local and cloud metadata addresses are refused",
            (_, Private::Refuse) => "this server refuses loopback and private addresses",
            _ => "a public page may not lead to a loopback or private address",
        };
        Error::at(ErrorKind::Blocked, url, format!("{cause}; --allow-private lifts this rule"))
    }
}

pub(crate) struct HostList(Vec<HostPattern>);

impl HostList {
    pub fn parse(flag: &str, hosts: &[String]) -> Result<HostList, Error> {
        let parse = |text: &String| {
            HostPattern::parse(text.trim()).ok_or_else(|| {
                let forms = "write example.com, *.example.com or localhost:3000";
                Error::new(ErrorKind::InvalidUrl, format!("{flag} {text:?} is not a host; {forms}"))
            })
        };
        hosts.iter().map(parse).collect::<Result<_, _>>().map(HostList)
    }

    pub fn contains(&self, url: &Url) -> bool {
        self.0.iter().any(|pattern| pattern.matches(url))
    }

    /// As a restriction, an empty list is none.
    pub fn admits(&self, url: &Url) -> bool {
        self.0.is_empty() || self.contains(url)
    }
}

struct HostPattern {
    host: String,
    port: Option<u16>,
    subdomains: bool,
}

impl HostPattern {
    fn parse(text: &str) -> Option<HostPattern> {
        let rest = text.strip_prefix("*.").unwrap_or(text);
        let (host, port) = match rest.rsplit_once(':') {
            Some((host, port)) if !rest.ends_with(']') => (host, Some(port.parse().ok()?)),
            _ => (rest, None),
        };
        let host = Host::parse(host.trim_end_matches('.')).ok()?.to_string();
        (!host.contains(['*', ','])).then_some(HostPattern { host, port, subdomains: rest != text })
    }

    fn matches(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let labels = host.strip_suffix(&self.host);
        labels.is_some_and(|labels| labels.is_empty() || self.subdomains && labels.ends_with('.'))
            && self.port.is_none_or(|port| Some(port) == url.port_or_known_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(policy: &Policy, url: &str, source: Option<AddressSpace>) -> bool {
        Gate::new(policy).unwrap().admit(&url.parse().unwrap(), source).is_ok()
    }

    #[test]
    fn addresses_are_classified_in_every_spelling() {
        let private = "127.0.0.1 0x7f.1 2130706433 0.0.0.0 10.1.2.3 172.31.0.1 192.168.0.1 100.64.0.1 \
            224.0.0.1 [::1] [::] [::ffff:10.0.0.1] [fc00::1] [64:ff9b::7f00:1] [2002:c0a8:1::] a.localhost.";
        let link_local = "169.254.1.1 [fe80::1] [::ffff:169.254.1.1] [fd00:ec2::1]";
        let public = "192.0.2.1 172.32.0.1 100.128.0.1 [2001:db8::1] [64:ff9b::c000:201]";
        for (hosts, space) in [
            (private, AddressSpace::Private),
            (link_local, AddressSpace::LinkLocal),
            (public, AddressSpace::Public),
        ] {
            for host in hosts.split_whitespace() {
                let url = format!("http://{host}/").parse().unwrap();
                assert_eq!(AddressSpace::of_host(&url), Some(space), "{host}");
            }
        }
    }

    #[test]
    fn reach_depends_on_the_mode_and_on_who_asks() {
        let (user, public, private) = (None, Some(AddressSpace::Public), Some(AddressSpace::Private));
        for (mode, url, expected) in [
            (Private::WhenNamed, "http://10.0.0.1/", [true, false, true]),
            (Private::WhenNamed, "http://169.254.1.1/", [false; 3]),
            (Private::WhenNamed, "http://192.0.2.1:25/", [true, false, false]),
            (Private::Refuse, "http://10.0.0.1/", [false; 3]),
            (Private::Refuse, "http://192.0.2.1/", [true; 3]),
            (Private::Allow, "http://169.254.1.1/", [true; 3]),
        ] {
            let policy = Policy { private: mode, ..Policy::default() };
            let admitted = [user, public, private].map(|source| admits(&policy, url, source));
            assert_eq!(admitted, expected, "{mode:?} {url}");
        }
    }

    #[test]
    fn the_host_list_matches_whole_labels_and_ports() {
        let allow_hosts = ["A.test", "*.b.test", "localhost:3000", "[::1]"].map(String::from).to_vec();
        let policy = Policy { allow_hosts, ..Policy::default() };
        for host in ["a.test", "a.test.:81", "b.test", "x.y.b.test", "localhost:3000", "[::1]:8"] {
            assert!(admits(&policy, &format!("http://{host}/"), None), "{host}");
        }
        for host in ["x.a.test", "ab.test", "b.test.example", "localhost"] {
            assert!(!admits(&policy, &format!("http://{host}/"), None), "{host}");
        }
        let with_scheme = Policy { allow_hosts: vec!["https://a.test/".to_owned()], ..Policy::default() };
        assert!(Gate::new(&with_scheme).is_err());
    }
}
