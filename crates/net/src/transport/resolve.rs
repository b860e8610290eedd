//! Name resolution that yields only the addresses a request may reach.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::site::is_localhost;
use crate::{AddressSpace, Resolver};

pub(super) struct GuardedResolver {
    pub resolver: Resolver,
    pub reach: AddressSpace,
}

#[derive(Debug, thiserror::Error)]
#[error("the name leads to an address out of reach")]
pub(super) struct OutOfReach(pub AddressSpace);

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (resolver, reach) = (self.resolver.clone(), self.reach);
        Box::pin(async move {
            let mut addresses: Vec<IpAddr> = if is_localhost(name.as_str()) {
                vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
            } else {
                tokio::task::spawn_blocking(move || resolver.look_up(name.as_str())).await??
            };
            let nearest = addresses.iter().copied().map(AddressSpace::of).min().ok_or("it has no address")?;
            if nearest > reach {
                return Err(OutOfReach(nearest).into());
            }
            addresses.retain(|&address| AddressSpace::of(address) <= reach);
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}
