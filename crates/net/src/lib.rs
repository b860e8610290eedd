//! Requests, redirects, the cookie jar and the address policy.
