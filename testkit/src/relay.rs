//! A network on loopback: it relays connections to a server, with a delay and a limited bandwidth.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpSocket, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

/// What each connection gets, in each direction.
#[derive(Clone, Copy)]
pub struct Network {
    pub round_trip: Duration,
    pub bytes_per_second: Option<u32>,
}

impl Network {
    pub fn distant(round_trip_millis: u64) -> Self {
        Self { round_trip: Duration::from_millis(round_trip_millis), bytes_per_second: None }
    }

    pub fn limited_to(self, bytes_per_second: u32) -> Self {
        Self { bytes_per_second: Some(bytes_per_second), ..self }
    }

    fn socket(self) -> io::Result<TcpSocket> {
        let socket = TcpSocket::new_v4()?;
        if self.bytes_per_second.is_some() {
            // Loopback's buffers would take minutes' worth of a slow link at once.
            socket.set_recv_buffer_size(16 << 10)?;
        }
        Ok(socket)
    }
}

/// The bytes on their way in one direction, over all connections.
#[derive(Default)]
struct InTransit {
    now: AtomicUsize,
    most: AtomicUsize,
    total: AtomicUsize,
}

/// It closes its connections on drop.
pub struct Relay {
    pub address: SocketAddr,
    upload: Arc<InTransit>,
    runtime: Option<Runtime>,
}

impl Relay {
    pub fn start(server: &str, network: Network) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (server, socket) = (server.parse().unwrap(), network.socket().unwrap());
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let (address, upload) = (socket.local_addr().unwrap(), Arc::default());
        let (context, counter) = (runtime.enter(), Arc::clone(&upload));
        let listener = socket.listen(1_024).unwrap();
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, server, network, Arc::clone(&counter)));
            }
        });
        drop(context);
        Self { address, upload, runtime: Some(runtime) }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// All that has been sent to the server.
    pub fn bytes_sent(&self) -> usize {
        self.upload.total.load(Relaxed)
    }

    /// The most bytes that were on their way to the server at once, since this was last asked. It
    /// shows how much is done in a round trip, with no need for a clock.
    pub fn take_most_on_the_way(&self) -> usize {
        self.upload.most.swap(0, Relaxed)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}

async fn relay(
    client: TcpStream,
    server: SocketAddr,
    network: Network,
    upload: Arc<InTransit>,
) -> io::Result<()> {
    let server = network.socket()?.connect(server).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let ((from_client, to_client), (from_server, to_server)) =
        (client.into_split(), server.into_split());
    let download = InTransit::default();
    let (up, down) = tokio::join!(
        carry(from_client, to_server, network, &upload),
        carry(from_server, to_client, network, &download),
    );
    up.and(down)
}

async fn carry(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    network: Network,
    bytes: &InTransit,
) -> io::Result<()> {
    let (depart, mut in_transit) = mpsc::channel(1_024);
    let read = async move {
        let packet_bytes = network.bytes_per_second.map_or(64 << 10, |rate| rate.div_ceil(50));
        let mut packet = vec![0; packet_bytes as usize];
        while let Ok(len @ 1..) = from.read(&mut packet).await {
            bytes.total.fetch_add(len, Relaxed);
            bytes.most.fetch_max(bytes.now.fetch_add(len, Relaxed) + len, Relaxed);
            if let Some(rate) = network.bytes_per_second {
                tokio::time::sleep(Duration::from_secs(len as u64) / rate).await;
            }
            let arrival = Instant::now() + network.round_trip / 2;
            if depart.send((arrival, packet[..len].to_vec())).await.is_err() {
                break;
            }
        }
    };
    let write = async move {
        while let Some((arrival, packet)) = in_transit.recv().await {
            // Even a sleep into the past lasts until the timer's next millisecond.
            if arrival > Instant::now() {
                sleep_until(arrival).await;
            }
            bytes.now.fetch_sub(packet.len(), Relaxed);
            to.write_all(&packet).await?;
        }
        to.shutdown().await
    };
    tokio::join!(read, write).1
}
