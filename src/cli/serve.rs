//! `serve`: runs a server until it is told to stop.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::output::Output;
use crate::files::home::Home;
use crate::net::{Address, Limits, Scope, Server};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to listen
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878", value_parser = listen_address)]
    listen: SocketAddr,
    /// Where a proxy shows this server to the world, such as https://example.org/play
    #[arg(long, value_name = "URL", value_parser = Address::public)]
    public_url: Option<Address>,
    /// The folder for the rooms' database [default: the data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Log each room and each lost connection too
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    limits: Limits,
}

pub(super) fn listen_address(text: &str) -> Result<SocketAddr> {
    let address = text.to_socket_addrs().ok().and_then(|mut found| found.next());
    address.context("give a host and a port, such as 127.0.0.1:7878")
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let level = if self.verbose { tracing::Level::DEBUG } else { tracing::Level::INFO };
        tracing_subscriber::fmt()
            .with_writer(std::io::stderr)
            .with_max_level(level)
            .with_target(false)
            // If the log can't be written, reporting that on the same full disk would panic.
            .log_internal_errors(false)
            .init();
        let folder = self.data.unwrap_or_else(|| Home::locate().data_folder().into());
        let server =
            Server::start(self.listen, |_| folder, self.limits, self.public_url, Scope::AnyRoom)?;
        server.run_until_signalled(|| {
            tracing::info!(address = %server.address(), "started");
            // A script that asked for port 0 learns the port from this line. If nobody reads it,
            // the server runs all the same.
            let _ = Output::data(format_args!("listening on {}", server.address()));
        })?;
        drop(server);
        tracing::info!("stopped");
        Ok(())
    }
}
