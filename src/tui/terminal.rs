//! Takes over the terminal, and gives it back as it was, however the program ends.

use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture};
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

    /// Shows the picture that `draw` paints into a blank buffer.
    fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()>;

    /// Repaints the terminal, or suspends or resumes the program.
    fn control(&mut self, control: Control) -> io::Result<()>;

    fn perform(&mut self, effect: Effect) -> io::Result<()>;
}

/// Something that a screen asks the terminal to do, apart from drawing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Bell,
    /// Put this text on the clipboard, with the escape sequence OSC 52. A terminal may silently
    /// ignore that.
    Copy(String),
}

/// A request that concerns the terminal or the process, whichever screen is in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has these signals"))]
pub(crate) enum Control {
    /// Ctrl-L was pressed.
    Repaint,
    /// Ctrl-Z was pressed. The program sends SIGTSTP to every process of its shell job, itself
    /// included, and then receives that signal as `Stop`.
    Suspend,
    /// SIGTSTP has come.
    Stop,
    /// SIGCONT has come.
    Resume,
}

/// The largest area that is drawn. A window can claim to be 65,535 cells each way, and a buffer
/// of that size would not fit in memory.
const LARGEST_AREA: Rect = Rect::new(0, 0, 640, 240);

/// Whether the terminal is set up for the game. This is global, so that the panic hook can
/// restore the terminal.
static IS_SET_UP: AtomicBool = AtomicBool::new(false);

/// The message of the first panic on a background thread, kept until the terminal is restored.
static BACKGROUND_PANIC: OnceLock<String> = OnceLock::new();

/// The real [`Console`]. The terminal is restored when this is dropped.
pub(super) struct FullScreen {
    /// This is never dropped, because ratatui's `Drop` panics if the terminal has gone away.
    /// [`restore_terminal`] does the cleaning up instead.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

impl FullScreen {
    pub(super) fn enter() -> io::Result<Self> {
        install_panic_hook();
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        // A fixed viewport leaves resizing to us, so that the size can be capped at `LARGEST_AREA`.
        let options = TerminalOptions { viewport: Viewport::Fixed(Rect::ZERO) };
        let screen =
            Self { terminal: ManuallyDrop::new(Terminal::with_options(backend, options)?) };
        set_up_terminal()?;
        Ok(screen)
    }

    /// Clears the screen, so that the next drawing writes every cell. `Terminal::clear` can't be
    /// used: it asks where the cursor is, and can't read the answer while our input thread reads.
    fn repaint(&mut self) -> io::Result<()> {
        execute!(self.terminal.backend_mut(), terminal::Clear(terminal::ClearType::All))?;
        let area = self.area()?;
        self.terminal.resize(area)
    }

    fn area(&self) -> io::Result<Rect> {
        let size = self.terminal.size()?;
        Ok(Rect::new(0, 0, size.width, size.height).intersection(LARGEST_AREA))
    }

    /// Sets the terminal up again after a suspension, during which a shell has used it.
    fn resume(&mut self) -> io::Result<()> {
        // After `bg`, the shell still has the terminal, so the game can't be shown. A later `fg`
        // would send no signal to a job that is running. So the program stops itself again, and
        // `fg` then announces itself with SIGCONT.
        if system::is_in_the_background() {
            return restore_and_stop(system::stop_this_process);
        }
        // SIGSTOP can't be caught, so the terminal may not have been restored before the stop.
        // crossterm would then believe that raw mode is still on, and not switch it on again.
        restore_terminal();
        set_up_terminal()?;
        self.repaint()
    }
}

impl Console for FullScreen {
    fn perform(&mut self, effect: Effect) -> io::Result<()> {
        match effect {
            Effect::Bell => execute!(self.terminal.backend_mut(), Print('\x07')),
            Effect::Copy(text) => {
                // An old Windows console can't copy, and returns an error, which is ignored.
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
        if IS_SET_UP.load(Ordering::SeqCst) {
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
            Control::Suspend => restore_and_stop(system::stop_the_job),
            Control::Stop => restore_and_stop(system::stop_this_process),
            Control::Resume => self.resume(),
        }
    }
}

/// Restores the terminal and calls `stop`, unless there is no shell that could continue the program.
fn restore_and_stop(stop: fn() -> io::Result<()>) -> io::Result<()> {
    if system::has_job_control() {
        restore_terminal();
        stop()?;
    }
    Ok(())
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore_terminal();
        if let Some(message) = BACKGROUND_PANIC.get() {
            let _ = writeln!(io::stderr(), "a background thread {message}");
        }
    }
}

/// Keeps a panic's message off the game's screen, where it would be garbled and then lost.
///
/// A panic on the calling thread, which runs the event loop, ends the program, so the terminal is
/// restored before the message is printed. A panic on another thread, such as a bot's, costs only
/// that thread's work. The game goes on, and the message is printed when the program ends.
fn install_panic_hook() {
    let (print_message, event_loop_thread) = (panic::take_hook(), thread::current().id());
    panic::set_hook(Box::new(move |panic| {
        if thread::current().id() == event_loop_thread {
            restore_terminal();
        }
        if IS_SET_UP.load(Ordering::SeqCst) {
            BACKGROUND_PANIC.get_or_init(|| panic.to_string());
        } else {
            print_message(panic);
        }
    }));
}

/// Puts the terminal in raw mode, on the alternate screen, with clicks and pastes reported.
fn set_up_terminal() -> io::Result<()> {
    IS_SET_UP.store(true, Ordering::SeqCst);
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)?;
    system::enable_clicks_and_pastes()
}

/// Undoes what [`set_up_terminal`] did. Errors are ignored, since they mean that the terminal is gone.
fn restore_terminal() {
    if IS_SET_UP.swap(false, Ordering::SeqCst) {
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
    use std::{env, process};

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// The escape sequences that leave the alternate screen and show the cursor.
    const RESTORE_SCREEN: &str = "\x1b[?1049l\x1b[?25h";

    /// The environment variable that tells the child process in the pseudo-terminal how to end.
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
    fn a_panic_is_reported_on_the_restored_terminal_and_ends_the_program_only_in_the_event_loop() {
        if let Ok(ending) = env::var(ENDING) {
            process::exit(end_badly(&ending).map_or(1, |()| 0));
        }
        // Each way to end, with the exit status that it must give. Rust exits with 101 at a panic.
        for (ending, status) in [("error", 1), ("panic", 101), ("thread", 0)] {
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
            let (_, after_restoring) = output.split_once(RESTORE_SCREEN).unwrap();
            assert_eq!(after_restoring.contains("on purpose"), ending != "error", "{ending}");
        }
    }
}
