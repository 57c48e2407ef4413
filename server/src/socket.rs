//! The options of TCP sockets.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket, TcpStream};

const BACKLOG: u32 = 1_024;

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

/// Prepares a connection for HTTP/2. It works without these options too, only less well.
pub fn tune(stream: &TcpStream) {
    // Holding small writes back costs 40 ms a call.
    let _ = stream.set_nodelay(true);
    // On a slow link, pings and heartbeats would wait behind all that the kernel has queued.
    #[cfg(target_os = "linux")]
    let _ = SockRef::from(stream).set_tcp_notsent_lowat(128 << 10);
}
