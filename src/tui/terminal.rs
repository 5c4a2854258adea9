//! Takes over the terminal, and gives it back as it was, however the program ends.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{panic, process};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::Print;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::{Terminal, TerminalOptions, Viewport};

use super::inbox::{Inbox, Message};
use super::system;

/// What the event loop needs from the outside world: a screen and a clock.
pub(super) trait Console {
    fn now(&self) -> Instant;

    /// Sleeps until `inbox` has a message, or returns `None` at `deadline`.
    fn wait(&mut self, inbox: &mut Inbox, deadline: Option<Instant>) -> Option<Message>;

    fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()>;

    /// Does something that only a real terminal can.
    fn control(&mut self, control: Control) -> io::Result<()>;

    fn perform(&mut self, effect: Effect) -> io::Result<()>;
}

/// What a screen has for the terminal, besides its picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Bell,
    /// Put this on the clipboard, by OSC 52. A terminal may ignore that, and doesn't say.
    Copy(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has these signals"))]
pub(crate) enum Control {
    Repaint,
    /// Ctrl-Z was pressed.
    Suspend,
    /// The signal to stop has come.
    Stop,
    /// The signal to continue has come.
    Resume,
}

/// A window can claim to be 65,535 cells each way, and a buffer of that size fits no memory.
const LARGEST_AREA: Rect = Rect::new(0, 0, 640, 240);

/// Global, because a panic on any thread must be able to give the terminal back.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct FullScreen {
    /// Never dropped: on a dead terminal, its `Drop` panics. [`give_back`] does that work.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

impl FullScreen {
    pub(super) fn enter() -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // The lock keeps the event loop from drawing again, and the exit keeps it from
            // playing on without the thread that died.
            let _drawing = io::stdout().lock();
            give_back();
            report(panic);
            process::exit(101);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        // The size is ours to follow, so that it can be capped.
        let options = TerminalOptions { viewport: Viewport::Fixed(Rect::ZERO) };
        let screen =
            Self { terminal: ManuallyDrop::new(Terminal::with_options(backend, options)?) };
        take()?;
        Ok(screen)
    }

    /// Makes the next drawing a whole one. `Terminal::clear` would ask where the cursor is, and
    /// wait for an answer that our input thread takes.
    fn repaint(&mut self) -> io::Result<()> {
        execute!(self.terminal.backend_mut(), terminal::Clear(terminal::ClearType::All))?;
        let area = self.area()?;
        self.terminal.resize(area)
    }

    fn area(&self) -> io::Result<Rect> {
        let size = self.terminal.size()?;
        Ok(Rect::new(
            0,
            0,
            size.width.min(LARGEST_AREA.width),
            size.height.min(LARGEST_AREA.height),
        ))
    }

    /// Takes the terminal anew, since a shell has had it meanwhile.
    fn resume(&mut self) -> io::Result<()> {
        // After `bg`, the terminal is not ours to take. `fg` sends no signal to a job that is
        // running, so we stop again, and wait for it.
        if system::is_in_the_background() {
            return give_back_and(system::stop_this_process);
        }
        give_back();
        take()?;
        self.repaint()
    }
}

impl Console for FullScreen {
    fn perform(&mut self, effect: Effect) -> io::Result<()> {
        match effect {
            Effect::Bell => execute!(self.terminal.backend_mut(), Print('\x07')),
            Effect::Copy(text) => {
                // An old Windows console refuses, where other terminals keep quiet.
                let copy = CopyToClipboard::to_clipboard_from(text);
                execute!(self.terminal.backend_mut(), copy).or(Ok(()))
            }
        }
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn wait(&mut self, inbox: &mut Inbox, deadline: Option<Instant>) -> Option<Message> {
        inbox.next(deadline)
    }

    fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let _drawing = io::stdout().lock();
        if IS_TAKEN.load(Ordering::SeqCst) {
            if self.terminal.get_frame().area() != self.area()? {
                self.repaint()?;
            }
            self.terminal.draw(|frame| draw(frame.buffer_mut()))?;
        }
        Ok(())
    }

    fn control(&mut self, control: Control) -> io::Result<()> {
        match control {
            Control::Repaint => self.repaint(),
            Control::Suspend => give_back_and(system::stop_the_job),
            Control::Stop => give_back_and(system::stop_this_process),
            Control::Resume => self.resume(),
        }
    }
}

/// Stops in that way, if anything could continue us.
fn give_back_and(stop: fn() -> io::Result<()>) -> io::Result<()> {
    if system::has_job_control() {
        give_back();
        stop()?;
    }
    Ok(())
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, EnableMouseCapture)?;
    if system::MARKS_PASTES { execute!(io::stdout(), EnableBracketedPaste) } else { Ok(()) }
}

/// Errors are ignored: they mean that the terminal is gone.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

/// The product has no way to panic on request, so the test runs itself in a pseudo-terminal.
#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;
    use std::{env, thread};

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const ENDING: &str = "TICTACTOE_TEST_ENDING";

    fn end_badly(ending: &str) -> io::Result<()> {
        let _screen = FullScreen::enter()?;
        match ending {
            "panic" => panic!("on purpose"),
            "thread" => drop(thread::spawn(|| panic!("on purpose")).join()),
            _ => return Err(io::Error::other("on purpose")),
        }
        Ok(())
    }

    #[test]
    fn the_terminal_is_restored_after_an_error_or_a_panic_on_any_thread() {
        if let Ok(ending) = env::var(ENDING) {
            process::exit(end_badly(&ending).map_or(1, |()| 0));
        }
        for (ending, status) in [("error", 1), ("panic", 101), ("thread", 101)] {
            let pty = native_pty_system().openpty(PtySize::default()).unwrap();
            let modes = pty.master.get_termios();
            let mut command = CommandBuilder::new(env::current_exe().unwrap());
            command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
            command.env(ENDING, ending);
            command.env("RUST_BACKTRACE", "0");
            let mut child = pty.slave.spawn_command(command).unwrap();
            drop(pty.slave);
            let mut output = String::new();
            pty.master.try_clone_reader().unwrap().read_to_string(&mut output).unwrap();

            assert_eq!(child.wait().unwrap().exit_code(), status, "{ending}");
            assert_eq!(pty.master.get_termios(), modes, "{ending}");
            let (_, after) = output.split_once("\x1b[?1049l\x1b[?25h").unwrap();
            assert_eq!(after.contains("on purpose"), status == 101, "{ending}");
        }
    }
}
