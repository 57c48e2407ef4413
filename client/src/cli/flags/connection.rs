//! The flags that choose a server, or size the embedded one.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use perfectplay_judge::File;
use perfectplay_server::Config;

use super::{Resources, secret_file, token_file, values};
use crate::cli::{CommandError, help};
use crate::{Builder, Client};

#[derive(Args)]
#[command(next_help_heading = help::REMOTE_SERVERS)]
pub(crate) struct ConnectionFlags {
    /// A server, such as http://HOST:50051; repeatable [default: one inside this process]
    #[arg(long, value_name = "URL", env = "PERFECTPLAY_SERVER", value_delimiter = ',')]
    server: Vec<String>,
    /// Send the first bearer token in this file
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TOKEN_FILE")]
    token_file: Option<PathBuf>,
    /// Trust this PEM certificate [default: the system's roots]
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_CA_CERT")]
    ca_cert: Option<PathBuf>,
    /// Show this PEM certificate to the server
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_CLIENT_CERT", requires = "client_key")]
    client_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_CLIENT_KEY", requires = "client_cert")]
    client_key: Option<PathBuf>,
    /// How long to keep trying when no replica answers [default: 30s once connected]
    #[arg(long, value_name = "TIME", env = "PERFECTPLAY_RETRY_FOR")]
    #[arg(value_parser = values::duration)]
    pub(crate) retry_for: Option<Duration>,
    #[command(flatten)]
    resources: Resources,
}

impl ConnectionFlags {
    /// The files of secrets and certificates that it names.
    pub(crate) fn files(&self) -> Vec<File> {
        let paths = [&self.token_file, &self.ca_cert, &self.client_cert, &self.client_key];
        paths.into_iter().flatten().map(|path| File::at(path)).collect()
    }

    /// The settings of the embedded server, unless remote ones are named.
    pub(crate) fn embedded(&self) -> Option<Config> {
        if self.server.is_empty() { Some(self.resources.config()) } else { None }
    }

    /// That of the embedded server, or the default if remote ones are named.
    pub(crate) fn max_case_time(&self) -> Duration {
        if self.server.is_empty() {
            self.resources.max_case_time
        } else {
            Config::DEFAULTS.limits.max_case_time
        }
    }

    pub(crate) fn builder(&self) -> Result<Builder, CommandError> {
        let mut builder = self.server.iter().fold(Client::builder(), Builder::server);
        builder.embedded = self.embedded();
        if builder.embedded.is_some() {
            return Ok(builder);
        }
        let credentials = &mut builder.credentials;
        if let Some(path) = &self.token_file {
            let tokens = token_file(path)?;
            credentials.token = Some(Arc::new(move || Ok(tokens()?.swap_remove(0))));
            credentials.token_may_change = path.is_file();
        }
        if let Some(path) = &self.ca_cert {
            credentials.authority = Some(secret_file("--ca-cert", path)?);
        }
        if let (Some(certificate), Some(key)) = (&self.client_cert, &self.client_key) {
            credentials.identity = Some([
                secret_file("--client-cert", certificate)?,
                secret_file("--client-key", key)?,
            ]);
        }
        if let Some(time) = self.retry_for {
            builder = builder.retry_for(time);
        }
        Ok(builder)
    }
}
