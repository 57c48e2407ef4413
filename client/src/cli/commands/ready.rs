//! `ready`: asks a server's metrics port whether it takes work.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};

use clap::Args;

use crate::cli::flags::values::address;
use crate::cli::{CommandError, Exit, help};
use crate::net::REACH_TIME;

const EXAMPLES: &[(&str, &str)] = &[(
    "Exit with status 0 if the server takes calls",
    "perfectplay ready --metrics-listen 127.0.0.1:9090",
)];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct ReadyArgs {
    /// The address that `serve` was given
    #[arg(long, value_name = "ADDR", env = "PERFECTPLAY_METRICS_LISTEN", value_parser = address)]
    metrics_listen: SocketAddr,
}

pub(super) fn ready(args: ReadyArgs) -> Result<Exit, CommandError> {
    let mut address = args.metrics_listen;
    if address.ip().is_unspecified() {
        // `[::]` takes IPv4 too, and many containers have no `::1`.
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let ask = || {
        let mut stream = TcpStream::connect_timeout(&address, REACH_TIME)?;
        stream.set_read_timeout(Some(REACH_TIME))?;
        stream.write_all(b"GET /readyz HTTP/1.0\r\n\r\n")?;
        let mut status_line = [0; 12];
        stream.read_exact(&mut status_line)?;
        if status_line.ends_with(b" 200") {
            Ok(Exit::Ok)
        } else {
            Err(io::Error::other("it takes no new work"))
        }
    };
    ask().map_err(|error| CommandError::Service(format!("{address} is not ready: {error}")))
}
