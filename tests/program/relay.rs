//! A TCP relay on loopback that stands for a bad network: it delays, stalls and cuts connections.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    ToServer,
    ToClient,
}

pub const BOTH_WAYS: [Direction; 2] = [Direction::ToServer, Direction::ToClient];

/// Passes each connection to `address` on to a server. Dropping it cuts them all.
pub struct Relay {
    pub address: String,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    network: Mutex<Network>,
    has_changed: Condvar,
}

#[derive(Default)]
struct Network {
    /// The two halves of every connection so far, in the order in which they were accepted.
    pipes: Vec<Pipe>,
    /// How long bytes take, by [`Direction`].
    delays: [Duration; 2],
    /// Text at which a connection is cut, if the server sends it.
    cut_at: Option<String>,
    is_closed: bool,
}

/// One direction of one connection.
struct Pipe {
    direction: Direction,
    destination: TcpStream,
    is_stalled: bool,
}

impl Relay {
    /// Starts a relay to the server at `server`, which is a `HOST:PORT` on loopback.
    pub fn to(server: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let relay = Self { address, shared: Arc::default() };
        let (shared, server) = (relay.shared.clone(), server.to_string());
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !shared.lock().is_closed) {
                // If the server is down, the client is hung up on.
                if let Ok(server) = TcpStream::connect(&server) {
                    shared.add_pipe(Direction::ToServer, &client, &server);
                    shared.add_pipe(Direction::ToClient, &server, &client);
                }
            }
        });
        relay
    }

    /// From here on, bytes take `delay` to go in these directions, on every connection.
    pub fn delay(&self, directions: &[Direction], delay: Duration) {
        for &direction in directions {
            self.shared.lock().delays[direction as usize] = delay;
        }
    }

    /// The connections that are open go quiet in these directions, and neither end learns of it,
    /// even if the other closes. New connections work.
    pub fn stall(&self, directions: &[Direction]) {
        for pipe in &mut self.shared.lock().pipes {
            pipe.is_stalled |= directions.contains(&pipe.direction);
        }
    }

    /// Ends every stall. What was held back arrives late.
    pub fn unstall(&self) {
        self.shared.lock().pipes.iter_mut().for_each(|pipe| pipe.is_stalled = false);
        self.shared.has_changed.notify_all();
    }

    /// Closes the connections that are open, and loses what is on its way. New connections work.
    pub fn cut(&self) {
        self.shared.lock().cut();
        self.unstall();
    }

    /// Cuts once, when the server next sends `text`, which then never arrives. Only the server's
    /// side of a WebSocket can be read, since a client masks what it sends.
    pub fn cut_at(&self, text: &str) {
        self.shared.lock().cut_at = Some(text.into());
    }

    /// How many connections have been relayed, open or not.
    pub fn connections(&self) -> usize {
        self.shared.lock().pipes.len() / 2
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.cut();
        // This wakes the thread that accepts, so that it ends.
        let _ = TcpStream::connect(&self.address);
    }
}

impl Network {
    fn cut(&self) {
        for pipe in &self.pipes {
            let _ = pipe.destination.shutdown(Shutdown::Both);
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Network> {
        self.network.lock().unwrap()
    }

    /// Copies from `source` to `destination`. One thread reads and another writes, so that the
    /// delays of bytes that follow each other don't add up.
    fn add_pipe(self: &Arc<Self>, direction: Direction, source: &TcpStream, to: &TcpStream) {
        let (mut source, mut destination) = (source.try_clone().unwrap(), to.try_clone().unwrap());
        destination.set_nodelay(true).unwrap();
        let mut network = self.lock();
        let index = network.pipes.len();
        let handle = to.try_clone().unwrap();
        let pipe = Pipe { direction, destination: handle, is_stalled: false };
        network.pipes.push(pipe);

        let (sender, chunks) = mpsc::channel();
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(read @ 1..) = source.read(&mut bytes) {
                let _ = sender.send((Instant::now(), bytes[..read].to_vec()));
            }
            // An empty chunk is the end of the stream, which is delayed and stalled like any other.
            let _ = sender.send((Instant::now(), Vec::new()));
        });
        let shared = self.clone();
        thread::spawn(move || {
            for (sent, chunk) in chunks {
                let delay = shared.lock().delays[direction as usize];
                thread::sleep(delay.saturating_sub(sent.elapsed()));
                shared.hold_or_cut(index, &chunk);
                if destination.write_all(&chunk).is_err() {
                    break;
                }
            }
            let _ = destination.shutdown(Shutdown::Write);
        });
    }

    /// Waits while the pipe is stalled. Then cuts, if `chunk` has the text to cut at.
    fn hold_or_cut(&self, index: usize, chunk: &[u8]) {
        let is_stalled = |network: &mut Network| network.pipes[index].is_stalled;
        let mut network = self.has_changed.wait_while(self.lock(), is_stalled).unwrap();
        let is_from_server = network.pipes[index].direction == Direction::ToClient;
        let is_in_chunk = |text: &mut String| String::from_utf8_lossy(chunk).contains(&*text);
        if is_from_server && network.cut_at.take_if(is_in_chunk).is_some() {
            network.cut();
        }
    }
}
