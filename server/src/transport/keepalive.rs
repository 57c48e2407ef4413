//! Pings a peer, to learn how far away it is and to notice when it is gone.

use std::future;
use std::pin::pin;
use std::time::Duration;

use h2::{Ping, PingPong};
use tokio::time::{Instant, sleep, timeout};

use super::connection::Connection;

const INTERVAL: Duration = Duration::from_secs(20);
const ANSWER_TIME: Duration = Duration::from_secs(20);

/// Resolves once a ping is unanswered, and nothing else has come from the peer either.
pub(super) async fn until_dead(mut pings: PingPong, connection: &Connection) {
    loop {
        // The ping travels behind the replies that are on their way.
        let (sent_at, patience) = (Instant::now(), ANSWER_TIME + connection.outgoing.backlog());
        let mut pong = pin!(pings.ping(Ping::opaque()));
        loop {
            let read = connection.incoming.total();
            match timeout(patience, &mut pong).await {
                Ok(Ok(_)) => break,
                // The connection is ending by itself.
                Ok(Err(_)) => future::pending().await,
                // The answer travels behind the peer's requests.
                Err(_) if connection.incoming.total() > read => {}
                Err(_) => return,
            }
        }
        connection.window.note_round_trip(sent_at.elapsed());
        sleep(INTERVAL).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Config;
    use crate::state::State;

    /// After how many seconds a peer that answers no ping is given up.
    async fn given_up_after(bytes_written: usize, sends_for_seconds: u64) -> u64 {
        let (near, _far) = tokio::io::duplex(1 << 10);
        let (_calls, mut http2) = h2::client::handshake(near).await.unwrap();
        let connection = Connection::new(&State::new(Config::default()), None, false);
        connection.outgoing.record(bytes_written);
        let (started, pings) = (Instant::now(), http2.ping_pong().unwrap());
        let send = async {
            for _ in 0..sends_for_seconds {
                sleep(Duration::from_secs(1)).await;
                connection.incoming.record(1);
            }
        };
        tokio::join!(until_dead(pings, &connection), send);
        started.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn a_ping_may_wait_behind_replies_and_its_answer_behind_requests() {
        assert_eq!(given_up_after(0, 0).await, 20);
        assert_eq!(given_up_after(600_000, 0).await, 68);
        assert_eq!(given_up_after(1 << 30, 0).await, 140);
        assert_eq!(given_up_after(0, 590).await, 620);
    }
}
