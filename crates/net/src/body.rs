//! A response body on its way in: decompressed, counted against its limit, and copied to the cache.

use bytes::Bytes;
use url::Url;

use crate::cache::{Cache, Entry, SharedCache};
use crate::decode::Decoded;
use crate::intake::{Intake, QUEUE_OVERHEAD};
use crate::transport::failure;
use crate::{Claim, Error, ErrorKind};

/// `Content-Length` is only a claim, so no more than this is reserved on its word.
const MAX_RESERVED_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy)]
pub(crate) struct SizeLimit {
    pub bytes: u64,
    /// The flag that raises it.
    pub flag: &'static str,
}

pub(crate) enum Source {
    Memory(Bytes),
    /// With the cache entry that waits for this body, if any.
    Network(Box<(Decoded, Option<Entry>)>),
}

pub(crate) struct Body<'a> {
    pub source: Source,
    pub url: Url,
    pub limit: SizeLimit,
    pub intake: Intake,
    /// Where it is stored.
    pub cache: &'a dyn SharedCache,
    /// The client's own, which says how much may be on its way to either.
    pub own_cache: &'a Cache,
}

impl Body<'_> {
    /// The whole body, which counts against its page while the claim lives.
    pub async fn collect(self) -> Result<(Bytes, Claim), Error> {
        let (intake, url) = (self.intake.clone(), self.url.clone());
        let expected = match &self.source {
            Source::Memory(bytes) => {
                self.check_size(bytes.len() as u64)?;
                return Ok((bytes.clone(), intake.claim(bytes.len(), &url)?));
            }
            Source::Network(network) => network.0.expected_size(),
        };
        self.check_size(expected)?;
        let reserved = expected.min(MAX_RESERVED_BYTES) as usize;
        let mut claim = intake.claim(reserved, &url)?;
        let mut whole = Vec::with_capacity(reserved);
        self.for_each(|chunk| {
            intake.raise(&mut claim, whole.len() + chunk.len(), &url)?;
            whole.extend_from_slice(&chunk);
            Ok(())
        })
        .await?;
        whole.shrink_to_fit();
        Ok((whole.into(), claim))
    }

    /// Hands over each piece for a queue, where it counts against its page while the claim lives.
    pub async fn queue_each(self, mut queue: impl FnMut(Bytes, Claim)) -> Result<u64, Error> {
        let (intake, url) = (self.intake.clone(), self.url.clone());
        self.for_each(|chunk| {
            let claim = intake.claim(chunk.len() + QUEUE_OVERHEAD, &url)?;
            // However small, the piece itself would keep a whole buffer alive.
            queue(Bytes::copy_from_slice(&chunk), claim);
            Ok(())
        })
        .await
    }

    /// Hands over each piece as it arrives, and returns the total size.
    pub async fn for_each(mut self, mut take: impl FnMut(Bytes) -> Result<(), Error>) -> Result<u64, Error> {
        let (mut response, entry) = match std::mem::replace(&mut self.source, Source::Memory(Bytes::new())) {
            Source::Network(network) => *network,
            Source::Memory(bytes) => {
                let size = bytes.len() as u64;
                self.check_size(size)?;
                return if size == 0 { Ok(0) } else { take(bytes).map(|()| size) };
            }
        };
        self.check_size(response.expected_size())?;
        let (mut size, mut cached) = (0, entry.map(|entry| self.own_cache.expect(entry)));
        while let Some(chunk) =
            response.chunk().await.map_err(|cause| failure::of_body(&self.url, &cause, size))?
        {
            size += chunk.len() as u64;
            self.check_size(size)?;
            cached.take_if(|incoming| !incoming.append(&chunk));
            take(chunk)?;
            // Deadlines and other requests need turns.
            tokio::task::consume_budget().await;
        }
        if let Some(incoming) = cached {
            self.cache.put(incoming.finish().into());
        }
        Ok(size)
    }

    fn check_size(&self, size: u64) -> Result<(), Error> {
        let SizeLimit { bytes, flag } = self.limit;
        if size <= bytes {
            return Ok(());
        }
        let cause = format!("the body is larger than {bytes} bytes once decoded; raise {flag}");
        Err(Error::at(ErrorKind::TooLarge, &self.url, cause))
    }
}
