use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{self, connect, unary};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::workdir::{Ran, Workdir};

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap()
}

/// Two authorities, `ours` and `theirs`, each with a certificate for `localhost`; and tokens.
pub(crate) fn secrets() -> Workdir {
    let workdir = Workdir::with(&[
        ("a.in", "2 0\n"),
        ("tokens", "# rotating\r\nnew-secret\r\n\r\nold-secret\r\n"),
        ("old", "\u{feff}old-secret"),
        ("wrong", "new-secre"),
        ("empty", "\n"),
    ]);
    for name in ["ours", "theirs"] {
        let (authority, key) = (authority(name), KeyPair::generate().unwrap());
        let certificate = CertificateParams::new(["localhost".to_owned()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        // As Notepad saves it.
        workdir.write(&format!("{name}.ca"), format!("\u{feff}{}", authority.pem()));
        workdir.write(&format!("{name}.crt"), certificate.pem());
        workdir.write(&format!("{name}.key"), key.serialize_pem());
    }
    workdir
}

pub(crate) fn serve(workdir: &Workdir, flags: &str) -> ServerProcess {
    let mut launcher = command(binary());
    launcher.current_dir(workdir.path("")).env("RUST_LOG", "trace");
    ServerProcess::start_as(launcher, "127.0.0.1:0", &flags.split(' ').collect::<Vec<_>>())
}

/// With an hour of patience, a client that retried a refusal would hang the test.
pub(crate) fn solve(
    workdir: &Workdir,
    start_of_url: &str,
    server: &ServerProcess,
    flags: &str,
) -> Ran {
    let port = server.address.rsplit_once(':').unwrap().1;
    workdir.run(&format!("solve a.in --retry-for 1h --server {start_of_url}:{port} {flags}"))
}

#[tokio::test(flavor = "multi_thread")]
async fn any_listed_token_is_accepted_and_none_is_logged() {
    let workdir = secrets();
    let server = serve(&workdir, "--token-file tokens");
    for flags in ["--token-file tokens", "--token-file old"] {
        solve(&workdir, "localhost", &server, flags).is(0, "4 4\n");
    }
    solve(&workdir, "localhost", &server, "--token-file wrong")
        .is(3, "")
        .says("the bearer token is not accepted");
    solve(&workdir, "localhost", &server, "").is(3, "").says("needs a bearer token");
    assert_eq!(
        connect(&server).await.solve(unary([])).await.unwrap_err().code(),
        Code::Unauthenticated
    );
    HealthClient::new(stock::channel(&server).await)
        .check(HealthCheckRequest::default())
        .await
        .unwrap();
    assert!(!server.log.lock().unwrap().contains("-secre"));
}

#[test]
fn tls_checks_the_authority_and_the_name() {
    let workdir = secrets();
    let server = serve(&workdir, "--tls-cert ours.crt --tls-key ours.key");
    solve(&workdir, "https://localhost", &server, "--ca-cert ours.ca").is(0, "4 4\n");
    solve(&workdir, "https://localhost", &server, "--ca-cert theirs.ca")
        .is(3, "")
        .says("this client does not accept the server's certificate: invalid peer certificate")
        .says("with --ca-cert");
    solve(&workdir, "https://127.0.0.1", &server, "--ca-cert ours.ca")
        .is(3, "")
        .says("not valid for name");
    solve(&workdir, "https://localhost", &server, "--ca-cert a.in")
        .is(2, "")
        .says("no PEM certificate");
    workdir.run(&format!("solve a.in --server {}", server.url())).is(3, "");

    let url = server.address.replace("127.0.0.1", "https://localhost");
    workdir
        .shell(&format!("SSL_CERT_FILE=ours.crt perfectplay solve a.in --server {url}"))
        .is(0, "4 4\n");
}

#[test]
fn the_servers_own_certificate_may_be_trusted_while_its_name_and_dates_hold() {
    let workdir = secrets();
    let server = serve(&workdir, "--tls-cert ours.crt --tls-key ours.key");
    solve(&workdir, "localhost", &server, "--ca-cert ours.crt").is(0, "4 4\n");
    solve(&workdir, "localhost", &server, "--ca-cert theirs.crt").is(3, "").says("UnknownIssuer");
    solve(&workdir, "127.0.0.1", &server, "--ca-cert ours.crt")
        .is(3, "")
        .says("not valid for name");

    let (key, mut expired) =
        (KeyPair::generate().unwrap(), CertificateParams::new(["localhost".to_owned()]).unwrap());
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    workdir.write("expired.crt", expired.signed_by(&key, &authority("other")).unwrap().pem());
    workdir.write("expired.key", key.serialize_pem());
    let server = serve(&workdir, "--tls-cert expired.crt --tls-key expired.key");
    solve(&workdir, "localhost", &server, "--ca-cert expired.crt").is(3, "").says("expired");
}

#[test]
fn a_certificate_or_key_that_cannot_be_used_gets_its_true_cause_at_either_end() {
    let workdir = secrets();
    // A certificate of version 1 is one without the field that gives the version.
    let mut der = CertificateDer::from_pem_file(workdir.path("ours.crt")).unwrap().to_vec();
    let version = der.windows(5).position(|field| field == [0xa0, 3, 2, 1, 2]).unwrap();
    der.drain(version..version + 5);
    for length in der[..8].chunks_mut(4) {
        assert_eq!(length[..2], [0x30, 0x82]);
        let shorter = u16::from_be_bytes([length[2], length[3]]) - 5;
        length[2..].copy_from_slice(&shorter.to_be_bytes());
    }
    let pem = |label: &str, der: &[u8]| {
        format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", BASE64_STANDARD.encode(der))
    };
    workdir.write("v1.crt", pem("CERTIFICATE", &der));
    workdir.write("locked.key", pem("ENCRYPTED PRIVATE KEY", b"secret"));
    workdir.write("odd.key", pem("PRIVATE KEY", b"of no known kind"));
    for (certificate, key, cause) in [
        ("v1.crt", "ours.key", "version 3 is needed; sign it again"),
        ("ours.crt", "theirs.key", "certificate and key do not fit"),
        ("ours.crt", "locked.key", "has a passphrase"),
        ("ours.crt", "odd.key", "key must be RSA"),
    ] {
        let client = "status --server 127.0.0.1:1 --ca-cert ours.ca";
        for command in [
            format!("serve --tls-cert {certificate} --tls-key {key}"),
            format!("{client} --client-cert {certificate} --client-key {key}"),
        ] {
            workdir.run(&command).exits(2).says(cause);
        }
    }
}

#[test]
fn mutual_tls_admits_only_the_authoritys_clients() {
    let workdir = secrets();
    let server = serve(&workdir, "--tls-cert ours.crt --tls-key ours.key --tls-client-ca ours.ca");
    let solve = |identity: &str| {
        solve(&workdir, "localhost", &server, &format!("--ca-cert ours.ca {identity}"))
    };
    solve("--client-cert ours.crt --client-key ours.key").is(0, "4 4\n");
    let connections = || server.log.lock().unwrap().matches("the TLS handshake failed").count();
    for _ in 0..5 {
        solve("--client-cert theirs.crt --client-key theirs.key")
            .is(3, "")
            .says("credentials were refused");
        solve("").is(3, "").says("credentials were refused");
    }
    eventually("every refusal is logged", || connections() >= 10);
    assert_eq!(connections(), 10, "a refusal was retried");
}

#[test]
fn a_certificate_that_is_an_authority_is_explained() {
    let (workdir, key) = (secrets(), KeyPair::generate().unwrap());
    let mut certificate = CertificateParams::new(["localhost".to_owned()]).unwrap();
    certificate.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    workdir.write("self.crt", certificate.self_signed(&key).unwrap().pem());
    workdir.write("self.key", key.serialize_pem());
    let server = serve(&workdir, "--tls-cert self.crt --tls-key self.key");
    solve(&workdir, "localhost", &server, "--ca-cert self.crt").is(3, "").says("CA:FALSE");

    let server = serve(&workdir, "--tls-cert ours.crt --tls-key ours.key --tls-client-ca self.crt");
    let flags = "--ca-cert ours.ca --client-cert self.crt --client-key self.key";
    solve(&workdir, "localhost", &server, flags).is(3, "").says("credentials were refused");
    eventually("the server says why", || server.log.lock().unwrap().contains("CA:FALSE"));
}

#[test]
fn an_alert_that_is_about_no_certificate_is_retried() {
    const INTERNAL_ERROR_ALERT: [u8; 7] = [21, 3, 3, 0, 2, 2, 80];
    let workdir = secrets();
    let server = serve(&workdir, "--tls-cert ours.crt --tls-key ours.key");
    let (listener, upstream) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.address.clone());
    let port = listener.local_addr().unwrap().port();
    let faulty_once = thread::spawn(move || -> io::Result<()> {
        let (mut first, _) = listener.accept()?;
        first.read_exact(&mut [0])?;
        first.write_all(&INTERNAL_ERROR_ALERT)?;
        let ((client, _), server) = (listener.accept()?, TcpStream::connect(upstream)?);
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &server, &mut &client));
            let _ = io::copy(&mut &client, &mut &server);
            server.shutdown(Shutdown::Both)
        })
    });
    let solve = format!("solve a.in --retry-for 1m --ca-cert ours.ca --server localhost:{port}");
    workdir.run(&solve).is(0, "4 4\n");
    let _ = faulty_once.join();
}

#[test]
fn unsafe_or_broken_settings_stop_the_server_from_starting() {
    let workdir = secrets();
    for (flags, cause) in [
        ("--listen 0.0.0.0:0", "--allow-anonymous"),
        ("--listen 0.0.0.0:0 --tls-cert ours.crt --tls-key ours.key", "--allow-anonymous"),
        ("--token-file empty", "it holds no token"),
        ("--token-file a.in", "line 1: a token is printable ASCII"),
        ("--tls-cert ours.crt --tls-key theirs.key", "cannot use --tls-cert"),
        ("--tls-cert ours.crt --tls-key ours.key --tls-client-ca a.in", "cannot use --tls-cert"),
        ("--tls-cert none --tls-key ours.key", "--tls-cert none: No such file"),
    ] {
        workdir.run(&format!("serve {flags}")).exits(2).says(cause);
    }
}
