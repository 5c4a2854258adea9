//! Where a server is.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tokio_tungstenite::tungstenite::http::Uri;

use super::{DEFAULT_PORT, adapters};

/// The most bytes in an address.
const LONGEST_ADDRESS: usize = 2_000;

/// A `ws://` or `wss://` URL with no slash at its end.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub(crate) struct Address(String);

impl Address {
    /// The URL to open a WebSocket to, which ends in a slash.
    pub(super) fn url(&self) -> String {
        format!("{}/", self.0)
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.0.starts_with("ws://127.") || self.0.starts_with("ws://[::1]")
    }

    /// Whether the two addresses are the same, apart from their ports.
    pub(super) fn is_same_host(&self, other: &Self) -> bool {
        let without_port = |address: &Self| {
            let uri: Uri = address.url().parse().ok()?;
            let host = uri.host()?.to_ascii_lowercase();
            let host = if host == "localhost" { Ipv4Addr::LOCALHOST.to_string() } else { host };
            Some((uri.scheme().cloned(), host, uri.path().to_string()))
        };
        without_port(self).is_some_and(|ours| without_port(other) == Some(ours))
    }

    /// The address by which this machine reaches its own server, whose socket is bound to
    /// `listening`.
    pub(super) fn from_this_machine(mut listening: SocketAddr) -> Self {
        match listening.ip() {
            IpAddr::V4(any) if any.is_unspecified() => listening.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(any) if any.is_unspecified() => listening.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        Self(format!("ws://{listening}"))
    }

    /// The addresses by which other machines reach our own server, likeliest first, each with the
    /// name of its network adapter. If no adapter can be used, the only address is the one that
    /// this machine uses, with an empty name.
    pub(super) fn from_other_machines(listening: SocketAddr) -> Vec<(Self, String)> {
        // A server on `0.0.0.0` accepts IPv4 on every adapter. So does one on `[::]`, except on
        // Windows.
        let accepts_any_ipv4 =
            listening.ip().is_unspecified() && (listening.is_ipv4() || cfg!(unix));
        let adapters = if accepts_any_ipv4 { adapters::reachable() } else { Vec::new() };
        let address = |(ip, name): (Ipv4Addr, String)| {
            (Self::from_this_machine((ip, listening.port()).into()), name)
        };
        if adapters.is_empty() {
            return vec![(Self::from_this_machine(listening), String::new())];
        }
        adapters.into_iter().map(address).collect()
    }

    /// Reads a `--public-url`: the URL at which the internet reaches a server that is behind a
    /// proxy.
    pub(crate) fn public(text: &str) -> Result<Self> {
        let has_scheme = ["http://", "https://"]
            .iter()
            .any(|scheme| text.to_ascii_lowercase().starts_with(scheme));
        ensure!(
            has_scheme && !text.contains(['?', '#', '@']),
            "give a link's start, such as https://example.org/play"
        );
        text.parse::<Self>()?.checked_as_public()
    }

    /// Checks the path of a public URL. The path becomes a route and a part of the page's HTML, so it
    /// may have no character that is special in either.
    pub(super) fn checked_as_public(self) -> Result<Self> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
        let path = self.path();
        ensure!(
            path.bytes().all(is_plain) && !path.contains("//") && path != "/health",
            "its path may have only letters, digits and - . _ ~, and can't be /health"
        );
        Ok(self)
    }

    /// The path after the host, such as `/play`. It may be empty.
    pub(super) fn path(&self) -> String {
        self.url()
            .parse::<Uri>()
            .map_or(String::new(), |uri| uri.path().trim_end_matches('/').into())
    }
}

impl FromStr for Address {
    type Err = Error;

    /// Reads `HOST`, `HOST:PORT` or a URL.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().trim_end_matches('/');
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        // `Uri` refuses only the spaces and control characters of ASCII.
        let is_visible =
            !rest.contains(|symbol: char| symbol.is_whitespace() || symbol.is_control());
        let uri = format!("ws://{rest}").parse::<Uri>().ok().filter(|_| is_visible);
        let uri = uri.filter(|uri| uri.host().is_some_and(|host| !host.is_empty()));
        let uri = uri.context("that is not an address; give one like 192.168.1.5:7878")?;
        // `Uri` accepts a port that is out of range, and then reports that there is none.
        let is_only_a_host = uri.authority().map(|whole| whole.as_str()) == uri.host();
        ensure!(uri.port().is_some() || is_only_a_host, "a port is a number up to 65535");
        let (host, path) = (uri.host().unwrap_or_default(), uri.path().trim_end_matches('/'));
        let url = match scheme.to_ascii_lowercase().as_str() {
            "" if uri.port().is_none() => format!("ws://{host}:{DEFAULT_PORT}{path}"),
            "" | "ws" | "http" => format!("ws://{rest}"),
            "wss" | "https" => format!("wss://{rest}"),
            _ => bail!("an address starts with http://, https://, ws://, wss:// or none of them"),
        };
        ensure!(
            url.len() <= LONGEST_ADDRESS,
            "an address may have at most {LONGEST_ADDRESS} characters"
        );
        Ok(Self(url))
    }
}

impl TryFrom<String> for Address {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for Address {
    /// Leaves out `ws://` if there is a port. Without one, the address would read back with
    /// [`DEFAULT_PORT`] in place of port 80.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_port = |rest: &&str| {
            rest.split('/').next().is_some_and(|host| host.contains(':') && !host.ends_with(']'))
        };
        f.write_str(self.0.strip_prefix("ws://").filter(has_port).unwrap_or(&self.0))
    }
}
