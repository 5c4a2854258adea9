//! Measures the real server on loopback, with a move each second in every game. It is compared with
//! a bare WebSocket echo server, then killed five times, and then flooded by one client.
//!
//! Run `cargo bench --bench server`. Add `-- GAMES` to choose the number of games in place of 1,000
//! and 5,000, or `-- flood` for the flood alone. Memory is read from `/proc`, so on Linux only.

mod flood;
mod load;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpSocket;
use tokio::time::sleep;

use flood::Flood;
use load::{Ack, Target, play_games};

const MOVES_PER_ROUND: u32 = 10;
/// The time within which 99% of moves should be acknowledged.
const TARGET: Duration = Duration::from_millis(50);
const KILLS: u32 = 5;
const BETWEEN_KILLS: Duration = Duration::from_secs(5);

/// A server in a process of its own, which says where it listens.
struct Process {
    child: Child,
    address: String,
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.replace("listening on ", "") }
    }

    fn serve(data: &std::path::Path, address: &str) -> Self {
        Self::start(
            Command::new(env!("CARGO_BIN_EXE_tictactoe"))
                .args(["serve", "--listen", address, "--data"])
                .arg(data),
        )
    }

    /// The most memory that the process has held so far, in words.
    fn peak_memory(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))
            .unwrap_or_default();
        let kib = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        kib.map_or("unknown".into(), |kib| format!("{:.1} MiB", kib / 1024.0))
    }

    fn kill(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs the bare WebSocket server that the real one is compared with.
async fn echo() {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let listener = socket.listen(4096).unwrap();
    println!("listening on {}", listener.local_addr().unwrap());
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(async move {
            stream.set_nodelay(true).ok()?;
            let mut socket =
                tokio_tungstenite::accept_async_with_config(stream, Some(load::config()))
                    .await
                    .ok()?;
            while let Some(Ok(message)) = socket.next().await {
                socket.send(message).await.ok()?;
            }
            Some(())
        });
    }
}

/// Prints one line of results. Returns the 99th percentile of the times.
fn report(title: &str, acks: &[Ack], server: &Process) -> Duration {
    let mut times: Vec<_> = acks.iter().map(|ack| ack.took).collect();
    times.sort_unstable();
    let [median, p99, most] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "  {title:<8} {:>6} moves  median {median:>7.1?}  99% {p99:>7.1?}  slowest {most:>7.1?}  peak {}",
        times.len(),
        server.peak_memory()
    );
    p99
}

/// Measures the bare server once, and then the real one for several rounds, to show any growth.
async fn steady(games: u32, rounds: u32) {
    println!(
        "{games} games on {} connections (targets at 1,000: 99% within 50 ms, under 64 MiB)",
        2 * games
    );
    let bare = Process::start(Command::new(std::env::current_exe().unwrap()).arg("echo"));
    report("echo", &play_games(&bare.address, Target::Echo, games, MOVES_PER_ROUND).await, &bare);
    drop(bare);
    let data = tempfile::tempdir().unwrap();
    let server = Process::serve(data.path(), "127.0.0.1:0");
    for round in 1..=rounds {
        report(
            &format!("round {round}"),
            &play_games(&server.address, Target::Referee, games, MOVES_PER_ROUND).await,
            &server,
        );
    }
}

/// Measures how soon every game is back after the server is killed.
async fn with_kills(games: u32) {
    println!("{games} games, with the server killed and at once restarted {KILLS} times");
    let data = tempfile::tempdir().unwrap();
    let mut server = Process::serve(data.path(), "127.0.0.1:0");
    let (address, moves) = (server.address.clone(), (KILLS + 1) * BETWEEN_KILLS.as_secs() as u32);
    let load =
        tokio::spawn(async move { play_games(&address, Target::Referee, games, moves).await });
    let mut kills = Vec::new();
    for _ in 0..KILLS {
        sleep(BETWEEN_KILLS).await;
        kills.push(Instant::now());
        server.kill();
        server = Process::serve(data.path(), &server.address);
    }
    // A game's task panics if an acknowledged move is missing, and that fails the benchmark.
    let acks = load.await.unwrap();
    let outage = |&kill: &Instant| {
        let back: Vec<_> = acks
            .iter()
            .filter_map(|ack| ack.seated_again?.checked_duration_since(kill))
            .filter(|&after| after < BETWEEN_KILLS)
            .collect();
        assert!(
            back.len() >= games as usize,
            "only {} games came back before the next kill",
            back.len()
        );
        back.into_iter().max().unwrap()
    };
    let outages: Vec<Duration> = kills.iter().map(outage).collect();
    let (worst, budget) =
        (outages.iter().max().unwrap(), Duration::from_secs(30 * 24 * 3600) / 1000);
    println!(
        "  {} moves, none lost; until every game had both players back: {outages:.2?} (aim: under 2 s)",
        acks.len()
    );
    println!(
        "  the worst uses {:.3}% of a month's 99.9% budget of {budget:?}",
        100.0 * worst.div_duration_f64(budget)
    );
}

/// Measures how far a client that floods the server slows the other games.
async fn with_floods(games: u32) {
    println!(
        "{games} games beside a flood from {} connections (target: 99% within {TARGET:?})",
        flood::CONNECTIONS
    );
    let data = tempfile::tempdir().unwrap();
    let server = Process::serve(data.path(), "127.0.0.1:0");
    report(
        "no flood",
        &play_games(&server.address, Target::Referee, games, MOVES_PER_ROUND).await,
        &server,
    );
    let mut worst = Duration::ZERO;
    for (title, conditions) in
        [("quick", flood::quick_conditions()), ("slow", flood::slow_conditions())]
    {
        let flood = Flood::start(&server.address, conditions);
        let acks = play_games(&server.address, Target::Referee, games, MOVES_PER_ROUND).await;
        worst = worst.max(report(title, &acks, &server));
        println!("  {:<8} {:>6} of the flood's messages were judged", "", flood.judged());
        assert!(flood.judged() > 0, "the flood gave the server no work");
    }
    assert!(worst < TARGET, "a flood held up the other rooms");
}

#[tokio::main]
async fn main() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    }
    let argument = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    match argument.as_deref() {
        Some("echo") => return echo().await,
        Some("flood") => return with_floods(1_000).await,
        _ => {}
    }
    let games = argument.map(|games| games.parse().expect("the argument is a number of games"));
    steady(games.unwrap_or(1_000), 8).await;
    with_kills(games.unwrap_or(1_000)).await;
    if games.is_none() {
        steady(5_000, 1).await;
    }
    with_floods(games.unwrap_or(1_000)).await;
}
