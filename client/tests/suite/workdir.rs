//! A scratch folder to run the binary in.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use nix::sys::signal::{Signal, kill};
use perfectplay_testkit::process::{binary, command};
use perfectplay_testkit::server::ServerProcess;
use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub(crate) struct Workdir(TempDir);

#[derive(Debug, PartialEq)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn is(&self, status: i32, out: &str) -> &Self {
        let start = |text: &str| text.chars().take(2_000).collect::<String>();
        assert!(
            self.out == out,
            "expected:\n{}\nfound:\n{}\n{}",
            start(out),
            start(&self.out),
            self.err
        );
        self.exits(status)
    }

    #[track_caller]
    pub(crate) fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn says(&self, part: &str) -> &Self {
        assert!(
            self.out.contains(part) || self.err.contains(part),
            "no `{part}` in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    pub(crate) fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// These fields of each JSON record of one type, joined by spaces.
    pub(crate) fn fields(&self, kind: &str, names: &[&str]) -> Vec<String> {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let line = |record: &Value| {
            names.iter().map(|name| plain(&record[name])).collect::<Vec<_>>().join(" ")
        };
        self.records().iter().filter(|record| record["type"] == kind).map(line).collect()
    }
}

impl Workdir {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let workdir = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| workdir.write(name, content));
        workdir
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A file of this name that a program has in its folder just now, if `TMPDIR` is our `tmp`.
    pub(crate) fn file_of_a_run(&self, name: &str) -> Option<PathBuf> {
        let mut all = walkdir::WalkDir::new(self.path("tmp")).into_iter().flatten();
        all.find(|entry| entry.file_name() == name).map(walkdir::DirEntry::into_path)
    }

    pub(crate) fn write_script(&self, name: &str, content: &str) {
        self.write(".script", content);
        // A file that a thread here has open for writing may be inherited, and then cannot be run.
        self.shell(&format!("mkdir -p $(dirname {name}) && cp .script {name} && chmod +x {name}"))
            .exits(0);
    }

    /// Builds a C program.
    pub(crate) fn compile(&self, name: &str, source: &str) {
        self.write(&format!("{name}.c"), source);
        self.shell(&format!("cc -pthread -o {name} {name}.c")).exits(0);
    }

    pub(crate) fn link(&self, name: &str, target: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// The binary with these arguments, split as a shell would.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = command(binary());
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    pub(crate) fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).stdin(Stdio::null()).output().unwrap().into()
    }

    pub(crate) fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Ran {
        self.write(".stdin", input);
        self.command(arguments)
            .stdin(fs::File::open(self.path(".stdin")).unwrap())
            .output()
            .unwrap()
            .into()
    }

    /// Runs embedded and through a server, which must come to the same.
    #[track_caller]
    pub(crate) fn run_both(&self, arguments: &str) -> Ran {
        let (embedded, server) = (self.run(arguments), ServerProcess::start(&[]));
        let remote = self.run(&format!("{arguments} --server {}", server.url()));
        assert_eq!(remote.is(embedded.status, &embedded.out).err, embedded.err);
        embedded
    }

    /// The commands that `--help` lists.
    pub(crate) fn commands(&self) -> Vec<String> {
        let help = self.run("--help").out;
        let list = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
        let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
    }

    /// Runs a line of shell, in which `perfectplay` is the binary.
    pub(crate) fn shell(&self, line: &str) -> Ran {
        let path =
            format!("{}:{}", binary().rsplit_once('/').unwrap().0, std::env::var("PATH").unwrap());
        command("sh")
            .args(["-c", line])
            .env("PATH", path)
            .current_dir(self.0.path())
            .output()
            .unwrap()
            .into()
    }
}

/// A zip of these files. Content that starts with `-> ` makes a link.
pub(crate) fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let (mut zip, options) =
        (zip::ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for &(name, content) in files {
        if let Some(target) = content.strip_prefix("-> ") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

pub(crate) fn signal(child: &Child, signal: Signal) {
    kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
}

pub(crate) fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

pub(crate) fn repository() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}
