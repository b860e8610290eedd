//! A response body on its way in: decompressed, counted against its limit, and copied to the cache.

use bytes::Bytes;
use url::Url;

use crate::cache::{Entry, SharedCache};
use crate::decode::Decoded;
use crate::transport::failure;
use crate::{Error, ErrorKind};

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
    pub cache: &'a dyn SharedCache,
    pub max_cached: usize,
}

impl Body<'_> {
    pub async fn collect(self) -> Result<Bytes, Error> {
        let expected = match &self.source {
            Source::Memory(bytes) => return self.check_size(bytes.len() as u64).map(|()| bytes.clone()),
            Source::Network(network) => network.0.expected_size(),
        };
        let mut whole = Vec::with_capacity(expected.min(MAX_RESERVED_BYTES) as usize);
        self.for_each(|chunk| {
            whole.extend_from_slice(&chunk);
            Ok(())
        })
        .await?;
        whole.shrink_to_fit();
        Ok(whole.into())
    }

    /// Hands over each piece as it arrives, and returns the total size.
    pub async fn for_each(mut self, mut take: impl FnMut(Bytes) -> Result<(), Error>) -> Result<u64, Error> {
        let (mut response, mut entry) =
            match std::mem::replace(&mut self.source, Source::Memory(Bytes::new())) {
                Source::Network(network) => *network,
                Source::Memory(bytes) => {
                    let size = bytes.len() as u64;
                    self.check_size(size)?;
                    return if size == 0 { Ok(0) } else { take(bytes).map(|()| size) };
                }
            };
        self.check_size(response.expected_size())?;
        let (mut size, mut kept) = (0, Vec::new());
        while let Some(chunk) =
            response.chunk().await.map_err(|cause| failure::of_body(&self.url, &cause, size))?
        {
            size += chunk.len() as u64;
            self.check_size(size)?;
            entry.take_if(|_| size > self.max_cached as u64);
            if entry.is_some() {
                kept.extend_from_slice(&chunk);
            }
            take(chunk)?;
            // Deadlines and other requests need turns.
            tokio::task::consume_budget().await;
        }
        if let Some(mut entry) = entry {
            kept.shrink_to_fit();
            entry.body = kept.into();
            self.cache.put(entry.into());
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
