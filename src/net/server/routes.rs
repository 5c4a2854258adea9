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

/// A proxy may pass the path of `public_url` on, or strip it, so both are served.
pub(super) fn router(public_url: Option<&Address>) -> Router {
    let folder = public_url.map(Address::path).unwrap_or_default();
    let index = page::index(&folder);
    let mut router = routes("", index.clone());
    if !folder.is_empty() {
        router = router.merge(routes(&folder, index.clone())).route(&folder, get(index));
    }
    router.fallback(async || not_found()).layer(middleware::from_fn(admit))
}

fn routes(folder: &str, index: Html<Bytes>) -> Router {
    let to_the_room = async |Path(name): Path<String>| match is_a_code(&name) {
        true => Redirect::temporary(&format!("../{name}")).into_response(),
        false => not_found(),
    };
    Router::new()
        .route(&format!("{folder}/"), get(index.clone()))
        .route(&format!("{folder}/health"), any(health))
        .route(
            &format!("{folder}/{{name}}"),
            get(async |Path(name): Path<String>| by_name(&name, index)),
        )
        .route(&format!("{folder}/{{name}}/"), get(to_the_room))
}

async fn health(Extension(permit): Extension<Arc<Permit>>) -> (StatusCode, &'static str) {
    match is_healthy(&permit.counter.hub).await {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "the server can't store moves\n"),
    }
}

/// Whether a room exists is left to the page to find out, under the limit on guesses.
fn by_name(name: &str, index: Html<Bytes>) -> Response {
    // A link in a message takes the sentence's end with it.
    match name.trim_end_matches(['.', ',', '!', ')']) {
        _ if is_a_code(name) => index.into_response(),
        code if is_a_code(code) => Redirect::temporary(code).into_response(),
        _ => page::file(name).unwrap_or_else(not_found),
    }
}

fn is_a_code(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "This is a tictactoe server, and it has no such page.\n")
        .into_response()
}

/// Comes before every route. A WebSocket may open on any path, since a proxy may not strip its own.
async fn admit(
    Extension(permit): Extension<Arc<Permit>>,
    request: Request,
    routes: Next,
) -> Response {
    let headers = request.headers();
    let is_a_handshake = headers.contains_key(SEC_WEBSOCKET_KEY)
        || headers.get(UPGRADE).is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"));
    // A full server is still healthy, and whoever watches it must be able to ask.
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
        // A connection that waits for another request would count against its address meanwhile.
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        response.headers_mut().extend(page::safety_headers());
    }
    response
}

/// axum's own WebSocket would hide the stream, which must be read to its end for the last message to
/// arrive.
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
