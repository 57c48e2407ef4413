//! Accepts connections within a limit, and sends the idlest away to make room.

use std::io;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

use crate::CurrentTls;
use crate::connection::{Connection, Io};
use crate::socket::{ACCEPT_PAUSE, accept};
use crate::transport::Transport;

/// A connection past the limit is kept this long, so that it can be told why its calls are refused
/// and so that health checks get through.
const SURPLUS_LIFE: Duration = Duration::from_secs(2);
/// The most connections that are past the limit, or on their way out.
const SURPLUS_CONNECTIONS: usize = 64;
const HANDSHAKE_TIME: Duration = Duration::from_secs(20);

pub(crate) struct Acceptor {
    transport: Transport,
    tls: Option<CurrentTls>,
    open: Vec<Weak<Connection>>,
}

impl Acceptor {
    pub(crate) fn new(transport: Transport, tls: Option<CurrentTls>) -> Self {
        Self { transport, tls, open: Vec::new() }
    }

    /// Serves each connection on one of `tasks`.
    pub(crate) async fn accept_from(mut self, listener: TcpListener, tasks: &TaskTracker) {
        let state = Arc::clone(&self.transport.state);
        loop {
            while tasks.len() >= state.config.max_connections + SURPLUS_CONNECTIONS {
                sleep(ACCEPT_PAUSE).await;
            }
            let (stream, peer) = accept(&listener, || _ = self.dismiss_idlest()).await;
            self.open.retain(|connection| connection.strong_count() > 0);
            let is_full = self.staying().count() >= state.config.max_connections;
            let connection = Connection::new(&state, Some(peer), is_full && !self.dismiss_idlest());
            if connection.is_surplus {
                tokio::spawn(dismiss_surplus(Arc::clone(&connection)));
            } else {
                self.open.push(Arc::downgrade(&connection));
            }
            let (tls, transport) = (self.tls.clone(), self.transport.clone());
            tasks.spawn(async move {
                if let Some(io) = secure(stream, tls, &connection).await {
                    transport.serve(io, connection).await;
                }
            });
        }
    }

    fn staying(&self) -> impl Iterator<Item = Arc<Connection>> {
        let open = self.open.iter().filter_map(Weak::upgrade);
        open.filter(|connection| !connection.leaving.is_cancelled())
    }

    fn dismiss_idlest(&self) -> bool {
        let idle = self.staying().filter_map(|open| Some((open.idle_time()?, open)));
        match idle.max_by_key(|&(time, _)| time) {
            Some((time, connection)) if time >= self.transport.state.config.stall_timeout => {
                connection.leaving.cancel();
                true
            }
            _ => false,
        }
    }
}

async fn dismiss_surplus(connection: Arc<Connection>) {
    sleep(SURPLUS_LIFE).await;
    connection.leaving.cancel();
    // A watcher of the server's health would stay for ever.
    sleep(SURPLUS_LIFE).await;
    connection.closing.cancel();
}

/// Runs the handshake of TLS, if the server has any.
async fn secure(
    stream: TcpStream,
    tls: Option<CurrentTls>,
    connection: &Connection,
) -> Option<Box<dyn Io>> {
    let Some(tls) = tls else { return Some(Box::new(stream)) };
    let secured = tokio::select! {
        secured = timeout(HANDSHAKE_TIME, tls()?.accept(stream)) => secured.ok()?,
        () = connection.has_left() => return None,
    };
    // A probe that only opens the port fails in other ways.
    if let Err(error) = &secured
        && error.kind() == io::ErrorKind::InvalidData
    {
        let peer = connection.peer.map(tracing::field::display);
        let cause = explain_handshake(&error.to_string());
        tracing::info!(peer, cause, "the TLS handshake failed");
    }
    Some(Box::new(secured.ok()?))
}

/// Rewords a fault in a certificate, where rustls does not say what to do about it.
pub fn explain_handshake(fault: &str) -> String {
    let mend = if fault.contains("CaUsedAsEndEntity") {
        "the certificate is that of an authority, as `openssl req -x509` makes by default; \
         make it with `-addext basicConstraints=CA:FALSE`, and name its host in a subjectAltName"
    } else if fault.contains("UnsupportedCertVersion") {
        "the certificate is of X.509 version 1, and version 3 is needed; sign it again with \
         `openssl x509 -req -extfile FILE`, where FILE holds `subjectAltName=DNS:NAME`"
    } else {
        fault
    };
    mend.to_owned()
}
