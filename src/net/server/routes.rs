//! What the server answers over HTTP: the page, its health, and the upgrade to a WebSocket.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{MatchedPath, Path, Request};
use axum::http::header::{CONNECTION, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{any, get};
use axum::{Extension, Router};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::connection::Permit;
use super::health::is_healthy;
use super::{page, socket};
use crate::net::Address;

/// All the routes. If `public_url` has a path, such as `/play`, a proxy may pass that prefix on or
/// strip it, so every route is served both with it and without.
pub(super) fn router(public_url: Option<&Address>) -> Router {
    let prefix = public_url.map(Address::path).unwrap_or_default();
    let index = page::index(&prefix);
    let mut router = routes("", index.clone());
    if !prefix.is_empty() {
        router = router.merge(routes(&prefix, index.clone())).route(&prefix, get(index));
    }
    router.fallback(async || not_found()).layer(middleware::from_fn(admit))
}

/// The routes under `prefix`. `index` is the page.
fn routes(prefix: &str, index: Html<Bytes>) -> Router {
    Router::new()
        .route(&format!("{prefix}/"), get(index.clone()))
        .route(&format!("{prefix}/health"), any(health))
        .route(
            &format!("{prefix}/{{name}}"),
            get(async |Path(name): Path<String>| room_or_file(&name, index)),
        )
        .route(&format!("{prefix}/{{name}}/"), get(without_last_slash))
}

/// Redirects `/ROOM/` to `/ROOM`.
async fn without_last_slash(Path(name): Path<String>) -> Response {
    if looks_like_a_code(&name) {
        Redirect::temporary(&format!("../{name}")).into_response()
    } else {
        not_found()
    }
}

async fn health(Extension(permit): Extension<Arc<Permit>>) -> (StatusCode, &'static str) {
    if is_healthy(&permit.connections.hub).await {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "the server can't store moves\n")
    }
}

/// Answers `/NAME`, where the name is a room's code or one of the page's files. Any code gets the
/// page, whether its room exists or not. The page then joins over a WebSocket, where wrong guesses
/// at codes are limited.
fn room_or_file(name: &str, index: Html<Bytes>) -> Response {
    // A link that is copied from a chat often takes the punctuation after it along.
    match name.trim_end_matches(['.', ',', '!', ')']) {
        _ if looks_like_a_code(name) => index.into_response(),
        code if looks_like_a_code(code) => Redirect::temporary(code).into_response(),
        _ => page::file(name).unwrap_or_else(not_found),
    }
}

/// Whether `name` has the form of a room's code. No file's name does, since each has a dot.
fn looks_like_a_code(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "This is a tictactoe server, and it has no such page.\n")
        .into_response()
}

/// The middleware before every route. It opens a WebSocket on any path, since a proxy may have added a
/// prefix. It refuses a connection that is over a limit, and adds the headers that every answer has.
async fn admit(
    Extension(permit): Extension<Arc<Permit>>,
    request: Request,
    routes: Next,
) -> Response {
    let headers = request.headers();
    let is_a_handshake = headers.contains_key(SEC_WEBSOCKET_KEY)
        || headers.get(UPGRADE).is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"));
    // A full server is still healthy, and a monitor must be able to find that out.
    let route = request.extensions().get::<MatchedPath>();
    let asks_for_health = route.is_some_and(|route| route.as_str().ends_with("/health"));
    let mut response = match permit.refusal {
        _ if is_a_handshake => upgrade(request, permit),
        Some(limit) if !asks_for_health => {
            (StatusCode::SERVICE_UNAVAILABLE, format!("{limit}\n")).into_response()
        }
        _ => routes.run(request).await,
    };
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        // Keep-alive is off, since an idle connection would still count against its address's
        // limit.
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        response.headers_mut().extend(page::safety_headers());
    }
    response
}

/// Answers a WebSocket handshake. axum's own WebSocket can't be used, because it hides the TCP
/// stream. On closing, we must read that stream to its end, or the client may never get our last
/// message.
fn upgrade(request: Request, permit: Arc<Permit>) -> Response {
    match create_response_with_body(&request, Body::empty) {
        Ok(response) => {
            let upgrading = hyper::upgrade::on(request);
            tokio::spawn(async move {
                if let Ok(upgraded) = upgrading.await {
                    socket::serve(upgraded, permit).await;
                }
            });
            response
        }
        Err(error) => {
            tracing::info!(client = permit.id.0, %error, "bad handshake");
            (StatusCode::BAD_REQUEST, [(SEC_WEBSOCKET_VERSION, "13")], format!("{error}\n"))
                .into_response()
        }
    }
}
