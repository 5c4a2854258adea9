//! What the server answers over HTTP: the page, its health, and the upgrade to a WebSocket.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{CONNECTION, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE};
use axum::http::{HeaderValue, StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{any, get};
use axum::{Extension, Router};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::connection::Permit;
use super::health::is_healthy;
use super::{page, socket};
use crate::net::Address;

/// The most folders that the page's links climb. It keeps a long address from making a long page.
const DEEPEST_ADDRESS: usize = 32;

/// All the routes. If `public_url` has a path, such as `/play`, a proxy may pass that prefix on or
/// strip it, so every route is served both with it and without.
pub(super) fn router(public_url: Option<&Address>) -> Router {
    let prefix = public_url.map(Address::path).unwrap_or_default();
    let mut router = routes("");
    if !prefix.is_empty() {
        router = router.merge(routes(&prefix)).route(&prefix, get(index));
    }
    router.fallback(unknown_address).layer(middleware::from_fn(admit)).with_state(Prefix(prefix))
}

/// The path of the server's public URL, such as `/play`. It is usually empty.
#[derive(Clone)]
struct Prefix(String);

/// The routes under `prefix`.
fn routes(prefix: &str) -> Router<Prefix> {
    Router::new()
        .route(&format!("{prefix}/"), get(index))
        .route(&format!("{prefix}/health"), any(health))
        .route(&format!("{prefix}/{{name}}"), get(room_or_file))
        .route(&format!("{prefix}/{{name}}/"), get(without_last_slash))
}

/// The page, with links that lead from `uri` to its files.
async fn index(State(Prefix(prefix)): State<Prefix>, uri: Uri) -> Html<String> {
    if !prefix.is_empty() {
        // At `/play`, with no last slash, a browser would resolve `./page.js` to `/page.js`.
        return page::index(&prefix);
    }
    // Relative links also work behind a proxy that strips a prefix of which we weren't told.
    let depth = uri.path().matches('/').count().saturating_sub(1).min(DEEPEST_ADDRESS);
    page::index(&format!(".{}", "/..".repeat(depth)))
}

/// Answers an address that is no room's and no file's, such as a mistyped link. A person gets the
/// page, which says so and has a field for the code. A program gets the status 404.
async fn unknown_address(prefix: State<Prefix>, uri: Uri) -> Response {
    (StatusCode::NOT_FOUND, index(prefix, uri).await).into_response()
}

/// Redirects `/ROOM/` to `/ROOM`.
async fn without_last_slash(prefix: State<Prefix>, uri: Uri) -> Response {
    let name = last_name(&uri);
    if looks_like_a_code(name) {
        Redirect::temporary(&format!("../{name}")).into_response()
    } else {
        unknown_address(prefix, uri).await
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
async fn room_or_file(
    Extension(permit): Extension<Arc<Permit>>,
    prefix: State<Prefix>,
    uri: Uri,
) -> Response {
    let name = last_name(&uri);
    // A link that is copied from a chat often takes the punctuation after it along.
    let code = name.trim_end_matches(|last: char| !last.is_alphanumeric());
    if looks_like_a_code(name) {
        index(prefix, uri).await.into_response()
    } else if looks_like_a_code(code) {
        Redirect::temporary(code).into_response()
    } else if let Some(file) = page::file(name, permit.connections.is_host) {
        file
    } else {
        unknown_address(prefix, uri).await
    }
}

/// The last part of a path, which is not decoded. A room's code and a file's name need no escapes.
fn last_name(uri: &Uri) -> &str {
    uri.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// Whether `name` has the form of a room's code. No file's name does, since each has a dot.
fn looks_like_a_code(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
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
