//! Speaks HTTP/2 on one connection, from its handshake to its last GOAWAY.
//!
//! It uses h2 directly. tonic's server can neither change a window nor send one connection away.

use std::future::{self, poll_fn};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use h2::server::{self, SendResponse};
use h2::{Reason, RecvStream};
use http::Request;
use tokio::io::{self, AsyncRead, AsyncWrite};
use tokio::time::{self, Instant, timeout_at};

use super::connection::Connection;
use super::{Router, keepalive};
use crate::memory::WindowSizes;

/// Further calls on one connection wait in the client.
const MOST_CALLS: u32 = 64;
/// The reply bytes of one call that h2 holds while the socket is full.
const SEND_BUFFER_BYTES: usize = 64 << 10;
/// h2 closes a connection once its tiny frames would take this much. Calls take their frames from h2
/// at once, so it must only be more than what a wide window lets arrive together.
const TINY_FRAME_BUDGET: usize = 256 << 20;
const HEADER_BYTES: u32 = 16 << 10;
const NARROWING_INTERVAL: Duration = Duration::from_secs(1);
/// How long the last frames get to reach the peer.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// A socket, with or without TLS, or a connection in memory. It is boxed, so that h2 is compiled once.
pub(super) trait Io: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

type Http2<'a> = server::Connection<&'a mut Box<dyn Io>, Bytes>;

pub(super) async fn serve(mut io: Box<dyn Io>, connection: Arc<Connection>, router: Arc<Router>) {
    let windows = *connection.window.sizes().borrow();
    let handshake = server::Builder::new()
        .initial_window_size(windows.call)
        .initial_connection_window_size(windows.connection)
        .data_frame_budget(TINY_FRAME_BUDGET)
        .max_concurrent_streams(MOST_CALLS)
        .max_send_buffer_size(SEND_BUFFER_BYTES)
        .max_header_list_size(HEADER_BYTES)
        .handshake(&mut io);
    let Some(Ok(mut http2)) = connection.handshake(handshake).await else { return };
    take_calls(&mut http2, windows, &connection, &router).await;

    // A peer that was sent away may still be receiving the replies of its last calls.
    let is_in_order = connection.leaving.is_cancelled() && !connection.closing.is_cancelled();
    let backlog = if is_in_order { connection.outgoing.backlog() } else { Duration::ZERO };
    let deadline = Instant::now() + CLOSING_TIME + backlog;
    let _ = timeout_at(deadline, async move {
        // It names the last call that was taken, so the peer can safely send later ones elsewhere.
        http2.abrupt_shutdown(Reason::NO_ERROR);
        let _ = poll_fn(|context| http2.poll_closed(context)).await;
    })
    .await;
    // Bytes that reach a closed socket reset it, and the peer then loses what it has not received.
    let _ = timeout_at(deadline, io::copy(&mut io, &mut io::sink())).await;
}

async fn take_calls(
    http2: &mut Http2<'_>,
    mut told: WindowSizes,
    connection: &Arc<Connection>,
    router: &Arc<Router>,
) {
    let pings = http2.ping_pong().filter(|_| connection.peer.is_some());
    let mut must_close = pin!(async {
        let is_dead = async {
            match pings {
                Some(pings) => keepalive::until_dead(pings, connection).await,
                None => future::pending().await,
            }
        };
        tokio::select! {
            () = is_dead => {}
            () = connection.has_left() => {}
            () = connection.closing.cancelled() => {}
        }
    });
    let (mut windows, mut narrowing) =
        (connection.window.sizes(), time::interval(NARROWING_INTERVAL));
    let mut has_sent_goaway = false;
    loop {
        let wanted = *windows.borrow_and_update();
        tokio::select! {
            call = next_call(http2, &mut told, wanted) => match call {
                Some((request, respond)) => router.spawn_call(connection, request, respond),
                None => return,
            },
            () = connection.leaving.cancelled(), if !has_sent_goaway => {
                // Calls that are already on their way are still taken.
                http2.graceful_shutdown();
                has_sent_goaway = true;
            }
            _ = windows.changed() => {}
            _ = narrowing.tick() => connection.window.narrow_if_idle(),
            () = &mut must_close => return,
        }
    }
}

/// Moves the bytes of all calls until a new one arrives, and meanwhile tells the peer its windows.
async fn next_call(
    http2: &mut Http2<'_>,
    told: &mut WindowSizes,
    wanted: WindowSizes,
) -> Option<(Request<RecvStream>, SendResponse<Bytes>)> {
    let accepted = poll_fn(|context| {
        tell_windows(http2, told, wanted);
        let accepted = http2.poll_accept(context);
        // That may have read the confirmation which a new setting was waiting for.
        if accepted.is_pending() && tell_windows(http2, told, wanted) {
            return http2.poll_accept(context);
        }
        accepted
    });
    accepted.await?.inspect_err(|error| tracing::debug!(%error, "a connection failed")).ok()
}

/// Returns whether there is something new to send.
fn tell_windows(http2: &mut Http2<'_>, told: &mut WindowSizes, wanted: WindowSizes) -> bool {
    let before = *told;
    // h2 refuses a new setting until the peer has confirmed the last.
    if told.call != wanted.call && http2.set_initial_window_size(wanted.call).is_ok() {
        told.call = wanted.call;
    }
    if told.connection != wanted.connection {
        http2.set_target_window_size(wanted.connection);
        told.connection = wanted.connection;
    }
    *told != before
}
