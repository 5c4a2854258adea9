//! The page on which a guest plays: the files of `assets/page`, built into the program.

use std::sync::LazyLock;

use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderName, HeaderValue};
use axum::response::{Html, IntoResponse, Response};
use serde::Serialize;

use crate::engine::Rules;
use crate::net::protocol::encode;

/// The Content-Security-Policy. The page runs only its own files, talks only to this server, can't turn
/// text into markup, and can't be framed.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

macro_rules! files {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../assets/page/", $name)))),+]
    };
}

/// Each file's name and content.
const FILES: &[(&str, &str)] = files![
    "page.js",
    "lobby.js",
    "connection.js",
    "table.js",
    "controls.js",
    "board.js",
    "cells.js",
    "names.js",
    "haste.js",
    "dom.js",
    "page.css",
    "board.css",
    "icon.svg"
];

/// The page's HTML. `folder` is the URL of the folder of its files, without the last slash. It may be
/// relative to the page's own address, as `..` is.
pub(super) fn index(folder: &str) -> Html<String> {
    let page = include_str!("../../../assets/page/index.html");
    Html(page.replace("=\"./", &format!("=\"{folder}/")))
}

/// The answer for one of the page's files, if there is one of this `name`. A host's server makes no
/// rooms, so its page is given no games to offer.
pub(super) fn file(name: &str, is_host: bool) -> Option<Response> {
    if name == "games.json" {
        let games = if is_host { "[]" } else { PRESETS.as_str() };
        return Some(([(CONTENT_TYPE, "application/json")], games).into_response());
    }
    let &(_, content) = FILES.iter().find(|(known, _)| *known == name)?;
    let content_type = match name.rsplit_once('.')? {
        (_, "js") => "text/javascript; charset=utf-8",
        (_, "css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Some(([(CONTENT_TYPE, content_type)], content).into_response())
}

/// The content of `games.json`: the presets, from which a guest picks one to make a room.
static PRESETS: LazyLock<String> = LazyLock::new(|| {
    #[derive(Serialize)]
    struct Preset {
        game: &'static str,
        title: String,
        description: String,
    }

    let describe = |game| {
        let rules = Rules::preset(game)?;
        Some(Preset { game, title: rules.name().into(), description: rules.summary().to_string() })
    };
    encode(&Rules::preset_names().filter_map(describe).collect::<Vec<_>>())
});

/// The headers of every answer. There is no referrer, because the page's address holds a room's code.
/// A browser must check its cached files, so that it never mixes those of two releases.
pub(super) fn safety_headers() -> [(HeaderName, HeaderValue); 4] {
    [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-cache"),
    ]
    .map(|(name, value)| (name, HeaderValue::from_static(value)))
}
