//! The parts of an entry that need not be text, as they go to another process.

pub mod body {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD;
    use bytes::Bytes;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(body: &Bytes, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(body))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Bytes, D::Error> {
        Ok(STANDARD.decode(String::deserialize(deserializer)?).map_err(Error::custom)?.into())
    }
}

pub mod headers {
    use http::{HeaderMap, HeaderName, HeaderValue};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(headers: &HeaderMap, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(headers.iter().map(|(name, value)| (name.as_str(), value.as_bytes())))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<HeaderMap, D::Error> {
        let mut headers = HeaderMap::new();
        for (name, value) in Vec::<(String, Vec<u8>)>::deserialize(deserializer)? {
            let name = HeaderName::try_from(name).map_err(Error::custom)?;
            let value = HeaderValue::try_from(value).map_err(Error::custom)?;
            headers.try_append(name, value).map_err(Error::custom)?;
        }
        Ok(headers)
    }
}
