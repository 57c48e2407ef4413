//! A real server on loopback, in a process of its own.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

use crate::process::{binary, command, eventually, inspect};

/// The real binary, serving on loopback. It is killed on drop.
pub struct ServerProcess {
    pub child: Child,
    pub address: String,
    pub metrics_address: String,
    pub log: Arc<Mutex<String>>,
}

impl ServerProcess {
    pub fn start(flags: &[&str]) -> Self {
        Self::start_as(command(binary()), "127.0.0.1:0", flags)
    }

    /// `launcher` is the binary, or a command that goes on to run it.
    pub fn start_as(mut launcher: Command, address: &str, flags: &[&str]) -> Self {
        launcher.args([
            "serve",
            "--listen",
            address,
            "--metrics-listen",
            "127.0.0.1:0",
            "--log-format",
            "json",
        ]);
        let child =
            launcher.args(flags).stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut server = Self {
            child,
            address: String::new(),
            metrics_address: String::new(),
            log: Arc::default(),
        };
        let (log, lines) =
            (Arc::clone(&server.log), BufReader::new(server.child.stderr.take().unwrap()).lines());
        thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| log.lock().unwrap().extend([&line, "\n"]))
        });
        eventually("the server listens", || {
            assert_eq!(server.child.try_wait().unwrap(), None, "{}", server.log.lock().unwrap());
            server.logged_address("listening").is_some()
        });
        server.address = server.logged_address("listening").unwrap();
        server.metrics_address = server.logged_address("serving metrics").unwrap();
        server
    }

    fn logged_address(&self, message: &str) -> Option<String> {
        let log = self.log.lock().unwrap();
        let mut records = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        Some(
            records.find(|record| record["fields"]["message"] == message)?["fields"]["address"]
                .as_str()?
                .to_owned(),
        )
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The whole HTTP response of the metrics port.
    pub fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.metrics_address).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        io::read_to_string(stream).unwrap()
    }

    /// The sum of the samples whose name and labels start so.
    pub fn metric(&self, start: &str) -> f64 {
        let page = self.get("/metrics");
        let samples = page.lines().filter_map(|line| {
            line.strip_prefix("perfectplay_")?.strip_prefix(start)?.rsplit_once(' ')
        });
        let values: Vec<f64> = samples.map(|(_, value)| value.parse().unwrap()).collect();
        assert!(!values.is_empty(), "no metric {start} in {page}");
        values.iter().sum()
    }

    pub fn wait_until_idle(&self) {
        let gauges = [
            "busy_workers",
            "queued_positions",
            "open_calls",
            "request_bytes",
            "reply_bytes",
            "window_bytes",
        ];
        eventually("the server is idle", || gauges.iter().all(|gauge| self.metric(gauge) == 0.0));
    }

    pub fn inspect<T>(&self, read: impl FnOnce(&sysinfo::Process) -> T) -> T {
        inspect(&self.child, read).expect("the server runs")
    }

    /// Resident bytes, threads and descriptors.
    pub fn footprint(&self) -> (u64, usize, usize) {
        self.inspect(|process| {
            let threads = process.tasks().map_or(0, |tasks| tasks.len());
            (process.memory(), threads, process.open_files().unwrap_or(0))
        })
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
