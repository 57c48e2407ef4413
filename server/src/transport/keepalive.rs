//! Pings a peer, to learn how far away it is and to notice when it is gone.

use std::future;
use std::pin::pin;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use h2::{Ping, PingPong};
use tokio::time::{Instant, sleep, timeout};

use super::connection::Connection;

const INTERVAL: Duration = Duration::from_secs(20);
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// A ping travels behind the replies that are on their way. It gets the time that a slow link needs
/// for them, up to what the buffers of a path hold.
const SLOW_LINK_BYTES_PER_SECOND: u64 = 32 << 10;
const MOST_BYTES_ON_THE_WAY: u64 = 4 << 20;

/// Resolves once a ping is unanswered, and nothing else has come from the peer either.
pub(super) async fn until_dead(mut pings: PingPong, connection: &Connection) {
    let mut delivered = 0;
    loop {
        let (sent_at, written) = (Instant::now(), connection.bytes_written.load(Relaxed));
        let ahead = (written - delivered).min(MOST_BYTES_ON_THE_WAY);
        let patience = ANSWER_TIME + Duration::from_secs(ahead / SLOW_LINK_BYTES_PER_SECOND);
        let mut pong = pin!(pings.ping(Ping::opaque()));
        loop {
            let read = connection.bytes_read.load(Relaxed);
            match timeout(patience, &mut pong).await {
                Ok(Ok(_)) => break,
                // The connection is ending by itself.
                Ok(Err(_)) => future::pending().await,
                // The answer travels behind the peer's requests.
                Err(_) if connection.bytes_read.load(Relaxed) > read => {}
                Err(_) => return,
            }
        }
        connection.window.note_round_trip(sent_at.elapsed());
        delivered = written;
        sleep(INTERVAL).await;
    }
}
