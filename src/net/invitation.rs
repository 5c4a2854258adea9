//! What leads a friend into a room, and how that is found in the text that they type or paste.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail};
use serde::{Deserialize, Serialize};

use super::Address;

/// The letters of a room's code. There is no vowel, so that no code is a word.
pub(super) const CODE_LETTERS: &[u8] = b"BCDFGHJKLMNPQRSTVWXZ";
pub(super) const CODE_LENGTH: usize = 6;
const HOW_TO_INVITE: &str = "give the address and the room, as in 192.168.1.5:7878/KXWPRT";

/// An address and a room: `192.168.1.5:7878/KXWPRT`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Invitation {
    pub(super) address: Address,
    pub(super) room: String,
}

impl Invitation {
    /// The `http` or `https` link to the room's page.
    pub(super) fn link(&self) -> String {
        format!("{}{}", self.address.url().replacen("ws", "http", 1), self.room)
    }

    /// Reads a word that is `ADDRESS/CODE`, whatever follows the code.
    fn from_link(word: &str) -> Option<Self> {
        let word = without_query(word);
        word.rmatch_indices('/').find_map(|(slash, _)| {
            let room = code_at_start(&word[slash + 1..])?;
            Some(Self { address: address_before_room(&word[..slash]).ok()?, room })
        })
    }

    /// Reads words of which one is a code, and another is plainly an address.
    fn from_separate_words(words: &[&str]) -> Option<Self> {
        let is_address = |word: &&str| {
            let has_host_and_port = word.contains('.') && word.contains(':');
            word.contains("://") || has_host_and_port || word.parse::<IpAddr>().is_ok()
        };
        let address =
            words.iter().copied().filter(is_address).find_map(|word| word.parse().ok())?;
        Some(Self { address, room: words.iter().find_map(|word| code_at_start(word))? })
    }

    /// Reads text that is only `ADDRESS/ROOM` or `ADDRESS ROOM`. The room need not look like one of
    /// our codes, since it is for the server to say whether it has such a room.
    fn from_exact_text(text: &str) -> Result<Self> {
        let text = without_query(text).trim().trim_start_matches("tictactoe join ");
        let (address, room) =
            text.trim_end_matches('/').rsplit_once(['/', ' ']).context(HOW_TO_INVITE)?;
        let room = room.replace('-', "");
        if !room.bytes().all(|letter| letter.is_ascii_alphanumeric()) {
            bail!(HOW_TO_INVITE);
        }
        Ok(Self { address: address_before_room(address)?, room })
    }
}

impl FromStr for Invitation {
    type Err = Error;

    /// Finds the invitation in any text, such as a link, a `tictactoe join` command, or a friend's
    /// whole message.
    fn from_str(text: &str) -> Result<Self> {
        let is_between_words = |symbol: char| symbol.is_whitespace() || "()<>|\"".contains(symbol);
        let words: Vec<_> = text.split(is_between_words).map(without_punctuation).collect();
        let mut links = words.iter().copied().filter_map(Self::from_link);
        let Some(first) = links.next() else {
            return Self::from_separate_words(&words)
                .map_or_else(|| Self::from_exact_text(text), Ok);
        };
        match links.find(|other| other.room != first.room) {
            Some(other) => bail!("that has two rooms, {} and {}; give one", first.room, other.room),
            None => Ok(first),
        }
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address, self.room)
    }
}

/// Drops what a sentence puts around an address. An IPv6 address keeps its square brackets.
fn without_punctuation(word: &str) -> &str {
    let lower_case = word.to_ascii_lowercase();
    let scheme = ["http://", "https://"].iter().filter_map(|scheme| lower_case.find(scheme)).min();
    word[scheme.unwrap_or(0)..]
        .trim_matches(|symbol: char| !symbol.is_alphanumeric() && !"[]".contains(symbol))
}

/// Drops a query or a fragment, which a chat program may have added to a link.
fn without_query(link: &str) -> &str {
    link.split(['?', '#']).next().unwrap_or_default()
}

fn address_before_room(text: &str) -> Result<Address> {
    // In `ws://host`, the last slash belongs to the scheme, and `host` is not a room.
    if text.ends_with(":/") { bail!(HOW_TO_INVITE) } else { text.parse() }
}

/// The code with which `text` begins, in capitals. It may be in any case, and have hyphens in it.
fn code_at_start(text: &str) -> Option<String> {
    let word =
        text.split(|symbol: char| !symbol.is_ascii_alphanumeric() && symbol != '-').next()?;
    let code = word.replace('-', "").to_ascii_uppercase();
    let has_only_code_letters = code.bytes().all(|letter| CODE_LETTERS.contains(&letter));
    (code.len() == CODE_LENGTH && has_only_code_letters).then_some(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invitation_reads_however_it_is_typed_and_prints_as_it_reads() {
        // Each case is what is typed, and the URL to connect to.
        let cases = [
            ("tictactoe join example.test:9000/ROOM ", "ws://example.test:9000/"),
            ("example.test ROOM", "ws://example.test:7878/"),
            ("ws://example.test/ROOM", "ws://example.test/"),
            ("https://example.test/play/ROOM/?from=chat#top", "wss://example.test/play/"),
            ("https://example.test/play ROOM", "wss://example.test/play/"),
            ("http://example.test:7878/ROOM", "ws://example.test:7878/"),
            ("[::1]/ROOM", "ws://[::1]:7878/"),
            ("wss://example.test/play/ROOM", "wss://example.test/play/"),
        ];
        // Another server's rooms may have codes that are unlike ours.
        for room in ["KXWPRT", "ABC"] {
            for (text, url) in cases {
                let invitation: Invitation = text.replace("ROOM", room).parse().unwrap();
                assert_eq!((&*invitation.address.url(), &*invitation.room), (url, room));
                assert_eq!(invitation.to_string().parse::<Invitation>().unwrap(), invitation);
                assert_eq!(invitation.link().parse::<Invitation>().unwrap(), invitation);
            }
        }
    }

    #[test]
    fn an_invitation_is_found_in_a_whole_message() {
        for message in [
            "Fancy a game? http://ada.test:7878/KXWPRT",
            "http://ada.test:7878/KXWPRT.",
            "http://ada.test:7878/KXWPRT thanks",
            "Here:http://ada.test:7878/kxw-prt,be quick!",
            "“http://ada.test:7878/KXWPRT”\u{200b}",
            "来玩http://ada.test:7878/KXWPRT吧。",
            "[my game](http://ada.test:7878/KXWPRT/)",
            "<http://ada.test:7878/KXWPRT|play>",
            "Rules: https://example.test/gomoku\r\nGame: ada.test:7878/KXWPRT",
            "On your local network: tictactoe join ada.test:7878/KXWPRT --name Bo",
            "$ `tictactoe join ada.test:7878/KXWPRT` or http://10.0.0.2:7878/KXWPRT",
            "At 18:30 I'm on ada.test:7878, and the code is kxw-prt.",
        ] {
            let found = message.parse::<Invitation>().map(|invitation| invitation.to_string());
            assert_eq!(found.ok().as_deref(), Some("ada.test:7878/KXWPRT"), "{message}");
        }
    }

    #[test]
    fn text_with_no_invitation_or_with_two_is_refused() {
        let wrong = ["", "KXWPRT", "ws://kxwprt", "host:99999/KXWPRT", "ftp://host/ABC", "/KXWPRT"];
        for text in wrong.into_iter().chain(["http://münchen.test/KXWPRT", "see you at six"]) {
            assert!(text.parse::<Invitation>().is_err(), "{text}");
        }
        let two = "not ada.test/KXWPRT but ada.test/BCDFGH".parse::<Invitation>().unwrap_err();
        assert_eq!(two.to_string(), "that has two rooms, KXWPRT and BCDFGH; give one");
    }

    #[test]
    fn an_address_with_any_kind_of_space_or_control_character_inside_it_is_refused() {
        for unseen in [' ', '\u{a0}', '\u{3000}', '\u{1b}', '\u{9b}'] {
            let refusal =
                format!("https://ada.test/{unseen}//ABC").parse::<Invitation>().unwrap_err();
            assert!(refusal.to_string().starts_with("that is not an address"), "{unseen:?}");
        }
    }
}
