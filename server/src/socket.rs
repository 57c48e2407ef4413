//! Listens, accepts, and sets the options of TCP sockets.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::sleep;

const BACKLOG: u32 = 1_024;
pub(crate) const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Listens on `address`. `[::]` means every address: those of IPv4 too, whatever the system's
/// default, and only those on a system without IPv6.
pub async fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    if address.ip() != Ipv6Addr::UNSPECIFIED {
        return TcpListener::bind(address).await;
    }
    let Ok(socket) = TcpSocket::new_v6() else {
        return TcpListener::bind((Ipv4Addr::UNSPECIFIED, address.port())).await;
    };
    SockRef::from(&socket).set_only_v6(false)?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Accepts one connection. Failures pause it: out of descriptors, a plain retry would spin.
pub(crate) async fn accept(
    listener: &TcpListener,
    mut on_failure: impl FnMut(),
) -> (TcpStream, SocketAddr) {
    let mut has_warned = false;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                tune(&stream);
                return (stream, SocketAddr::new(peer.ip().to_canonical(), peer.port()));
            }
            Err(error) => {
                if !has_warned {
                    has_warned = true;
                    tracing::warn!(%error, "cannot accept a connection");
                }
                on_failure();
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

/// Prepares a connection for HTTP/2. It works without these options too, only less well.
pub fn tune(stream: &TcpStream) {
    // Holding small writes back costs 40 ms a call.
    let _ = stream.set_nodelay(true);
    // On a slow link, pings and heartbeats would wait behind all that the kernel has queued.
    #[cfg(target_os = "linux")]
    let _ = SockRef::from(stream).set_tcp_notsent_lowat(128 << 10);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn small_replies_are_not_held_back() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        assert!(accept(&listener, || {}).await.0.nodelay().unwrap());
    }
}
