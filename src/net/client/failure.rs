//! Why a connection failed, in words that a player can act on.

use std::io::{self, ErrorKind};

use rustls::CertificateError;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::error::ProtocolError;

pub(super) const HUNG_UP: &str = "the server closed the connection";
const HOW_TO_TRUST: &str = "to trust its authority, name that one's certificate in SSL_CERT_FILE";

/// Describes why a connection failed. The text calls the server "it", as it follows the server's
/// address.
pub(super) fn in_words(error: &Error) -> String {
    match error {
        Error::Io(error) => describe_io(error),
        Error::Http(response) => {
            format!(
                "it answers \"{}\", and not as a tictactoe server; check the address",
                response.status()
            )
        }
        Error::ConnectionClosed
        | Error::AlreadyClosed
        | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => HUNG_UP.into(),
        Error::Tls(_) | Error::Url(_) => "that is not a name that a server can have".into(),
        Error::Capacity(_) => "it sent more than any game needs".into(),
        _ => "it doesn't answer as a tictactoe server; check the port, and whether it needs wss://"
            .into(),
    }
}

fn describe_io(error: &io::Error) -> String {
    if let Some(error) = error.get_ref().and_then(|inner| inner.downcast_ref()) {
        return describe_tls(error);
    }
    match error.kind() {
        ErrorKind::ConnectionRefused => {
            "nothing is listening there; check the port, and that the host's game is open"
        }
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown => {
            "there is no route to it from this network"
        }
        ErrorKind::TimedOut => "it doesn't answer",
        ErrorKind::ConnectionReset
        | ErrorKind::ConnectionAborted
        | ErrorKind::BrokenPipe
        | ErrorKind::UnexpectedEof => HUNG_UP,
        // tungstenite reports this kind when it finds no root certificates on the system.
        ErrorKind::NotFound => {
            "this computer has no certificate authorities; install them, or set SSL_CERT_FILE"
        }
        // A failed DNS look-up has no `ErrorKind` of its own. On Windows it has one of these numbers.
        _ if error.to_string().contains("lookup address")
            || matches!(error.raw_os_error(), Some(11_001..=11_004)) =>
        {
            "no computer of that name can be found"
        }
        _ => return error.to_string(),
    }
    .into()
}

fn describe_tls(error: &rustls::Error) -> String {
    match error {
        rustls::Error::InvalidCertificate(flaw) => format!("its certificate {}", describe_certificate(flaw)),
        rustls::Error::InvalidMessage(_) => "it doesn't speak TLS; try ws:// in place of wss://".into(),
        rustls::Error::AlertReceived(_) => {
            "it refuses a secure connection; it may not serve that name, or may want a certificate from us".into()
        }
        _ => "no secure connection can be agreed with it".into(),
    }
}

/// The rest of a sentence that begins with "its certificate".
fn describe_certificate(flaw: &CertificateError) -> String {
    use CertificateError::*;

    match flaw {
        // rustls passes this one on as an opaque error of the crate that checks certificates.
        Other(other) if format!("{other:?}").contains("CaUsedAsEndEntity") => {
            "is self-signed, and marked as an authority's; the server needs one that is issued to it".into()
        }
        UnknownIssuer => format!("is self-signed, or from an unknown authority; {HOW_TO_TRUST}"),
        Expired | ExpiredContext { .. } => "has expired, or this computer's clock is wrong".into(),
        NotValidYet | NotValidYetContext { .. } => "is not valid yet, or this computer's clock is wrong".into(),
        NotValidForName | NotValidForNameContext { .. } => "is for another name".into(),
        Revoked => "has been revoked".into(),
        BadSignature => "has a signature that doesn't match".into(),
        _ => "is damaged, or not of a kind that a server may use".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_flaw_of_a_certificate_is_named() {
        for (flaw, words) in [
            (CertificateError::UnknownIssuer, "unknown authority"),
            (CertificateError::Expired, "has expired"),
            (CertificateError::NotValidForName, "another name"),
            (CertificateError::BadEncoding, "is damaged"),
        ] {
            let error = io::Error::new(ErrorKind::InvalidData, rustls::Error::from(flaw));
            assert!(in_words(&error.into()).contains(words), "{words}");
        }
    }
}
