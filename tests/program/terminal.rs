//! The full-screen game, played through a pseudo-terminal.

use std::io::Read;

use portable_pty::{PtySize, native_pty_system};
use rustix::process::Signal;

use crate::Home;
use crate::pty::{Pty, command, eventually};

/// A bot that thinks for as long as any test lasts.
const SLOW_BOT: &str = "--size 19 --win 6 --bot expert --think 600000";

#[test]
fn one_enter_starts_a_game_that_is_won_with_the_arrow_keys() {
    let home = Home::new();
    let mut game = Pty::run(&home, "");
    game.shows("Play now").press("⏎").shows("X to move");
    game.press("⏎↑⏎←⏎↓⏎↓→→⏎").shows("X wins with 3 in a row").press("q").ends_well();
}

#[test]
fn a_full_board_is_a_draw() {
    Pty::run(&Home::new(), "play").shows("X to move").press("571982463").shows("Draw: cat's game");
}

#[test]
fn the_bot_punishes_a_mistake_and_undo_returns_to_your_turn() {
    let home = Home::new();
    let mut game = Pty::run(&home, "--bot expert");
    game.shows("X to move")
        .press("7")
        .shows("O plays the centre")
        .press("4")
        .shows("O plays top left");
    game.press("8")
        .shows("O wins")
        .press("u")
        .shows("X takes back bottom middle")
        .shows("X to move");
}

/// The keys are a press and a release of the left button, at column 27 of row 7.
#[test]
fn a_click_plays() {
    Pty::run(&Home::new(), "play")
        .shows("X to move")
        .press("\x1b[<0;27;7M\x1b[<0;27;7m")
        .shows("X plays top left");
}

#[test]
fn your_move_is_drawn_and_undo_resize_and_quit_work_while_the_bot_thinks() {
    let home = Home::new();
    let mut game = Pty::run(&home, SLOW_BOT);
    game.shows("Black to move").press("⏎").shows("[◉]").shows("is thinking");
    game.press("u").shows("Black takes back j10").press("⏎").shows("is thinking");
    game.resize(200, 60).shows("┼").resize(8, 3).shows("! too").resize(80, 24).shows("Moves");
    game.press("q").ends_well();
}

#[test]
fn bots_can_be_watched_and_paused() {
    let home = Home::new();
    let mut game = Pty::run(&home, "--seat bot --seat bot");
    game.shows("X plays").press("p").shows("(paused)").press("p").shows("Draw");
}

/// `\x03` is Ctrl-C.
#[test]
fn every_way_out_restores_the_terminal() {
    let home = Home::new();
    for keys in ["q", "\x03", ":\x03", ":quit⏎"] {
        Pty::run(&home, "play").shows("X to move").press(keys).ends_well();
    }
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        Pty::run(&home, "play").shows("X to move").signal(signal).ends(false);
    }
}

/// `\x1a` is Ctrl-Z. The shell's "42" shows that the shell has the terminal.
#[test]
fn ctrl_z_and_fg_work_under_a_shell() {
    let home = Home::new();
    let mut shell = command(&home, "");
    *shell.get_argv_mut() = vec!["/bin/sh".into(), "-i".into()];
    shell.env("PS1", "ready> ");
    let mut game = Pty::spawn(shell);
    game.shows("ready>").press(&format!("'{}' play⏎", crate::PROGRAM)).shows("X to move");
    game.press("5").shows("X plays the centre").press("\x1a").shows("Stopped");
    game.press("echo $((6 * 7))⏎").shows("42").press("fg⏎").shows("X plays the centre");
    game.press("\x1a").shows("42").press("bg; sleep 1; fg⏎").shows("X plays the centre");
    game.press("1").shows("O plays top left").press("q").shows("42");
}

#[test]
fn ctrl_z_does_nothing_where_no_shell_could_bring_the_game_back() {
    Pty::run(&Home::new(), "play").shows("X to move").press("\x1a5").shows("X plays the centre");
}

#[test]
fn a_hang_up_ends_the_process() {
    let home = Home::new();
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut child = pair.slave.spawn_command(command(&home, SLOW_BOT)).unwrap();
    // Once the program draws, closing both ends of the pseudo-terminal hangs it up.
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
    drop(pair);
    assert!(eventually(|| child.try_wait().unwrap().is_some()));
}

#[test]
fn a_closed_terminal_ends_the_process_even_if_no_signal_reaches_it() {
    let home = Home::new();
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    // Only the shell, which leads the session, is sent SIGHUP. It ignores that, and waits for the game.
    let mut shell = command(&home, "");
    *shell.get_argv_mut() =
        ["/bin/sh", "-c", "trap '' HUP; \"$0\" play; :", crate::PROGRAM].map(Into::into).to_vec();
    let mut shell = pair.slave.spawn_command(shell).unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
    drop(pair);
    assert!(eventually(|| shell.try_wait().unwrap().is_some()));
}

#[test]
fn a_long_burst_of_keys_is_read_to_its_end() {
    Pty::run(&Home::new(), "play")
        .shows("X to move")
        .press(&("hl".repeat(1_500) + "k⏎"))
        .shows("X plays top middle");
}

#[test]
fn no_color_and_a_plain_locale_are_obeyed() {
    let home = Home::new();
    let mut command = command(&home, "play");
    command.env("NO_COLOR", "1");
    command.env("LANG", "C");
    let screen =
        Pty::spawn(command).shows("X to move").press("51").shows("O plays top left").screen();
    assert!(screen.contents().is_ascii());
    let mut cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
    assert!(
        cells
            .all(|(row, column)| screen.cell(row, column).unwrap().fgcolor()
                == vt100::Color::Default)
    );
}

/// Linux counts the context switches of each thread, so even the briefest waking shows. The sleep is
/// the time for which the counts must stand still.
#[cfg(target_os = "linux")]
#[test]
fn an_idle_game_never_wakes() {
    let home = Home::new();
    let mut game = Pty::run(&home, "play");
    let threads = format!("/proc/{}/task", game.shows("X to move").pid());
    let activity = || -> Vec<String> {
        let status = |thread: std::fs::DirEntry| {
            std::fs::read_to_string(thread.path().join("status")).unwrap()
        };
        let all: String = std::fs::read_dir(&threads).unwrap().flatten().map(status).collect();
        all.lines()
            .filter(|line| line.contains("ctxt_switches") || line.starts_with("State"))
            .map(String::from)
            .collect()
    };
    assert!(eventually(|| {
        let before = activity();
        std::thread::sleep(std::time::Duration::from_millis(1_100));
        before == activity() && !before.concat().contains("running")
    }));
}

#[test]
fn a_move_that_has_been_drawn_survives_a_kill_and_leaving_prints_only_what_was_asked_for() {
    let home = Home::new();
    Pty::run(&home, "play")
        .shows("X to move")
        .press("51")
        .shows("O plays top left")
        .signal(Signal::KILL);
    let mut resumed = Pty::run(&home, "resume");
    resumed.shows("X to move").press("#").shows("1. b2        2. a3").press("q").ends_well();
    assert_eq!(resumed.screen().contents().trim(), "");
    let mut sharing = Pty::run(&home, "resume");
    sharing
        .shows("X to move")
        .press(":share⏎q")
        .ends_well()
        .shows("tictactoe play --moves \"b2 a3\"");
}

#[test]
fn alt_with_an_arrow_is_the_arrow() {
    let home = Home::new();
    let mut game = Pty::run(&home, "--size 5");
    game.shows("X to move").press("\x1b[1;3C\x1b[1;3C\x1b[1;3A⏎").shows("X plays e4");
    assert!(!home.path().join("settings.json").exists());
}

/// Some terminals send Alt with an arrow as `ESC ESC [ C`, which crossterm reads as Esc, `[` and `C`.
#[test]
fn an_arrow_that_is_misread_as_three_keys_destroys_nothing() {
    let home = Home::new();
    let mut game = Pty::run(&home, "play");
    game.shows("X to move").press("51").shows("O plays top left");
    for letter in ["A", "B", "C", "D"] {
        // The Esc opens the menu, where the other two keys do nothing.
        game.press(&format!("\x1b\x1b[{letter}")).shows("new 3×3");
        game.press("\x1b").shows("O plays top left");
    }
    game.press("#").shows("1. b2        2. a3").press("q").ends_well();
    assert_eq!(home.games().len(), 1);
    assert!(!home.path().join("settings.json").exists());
}

#[test]
fn pasted_text_goes_into_the_prompt_and_is_never_taken_for_commands() {
    let paste = |text: &str| format!("\x1b[200~{text}\x1b[201~");
    let home = Home::new();
    let mut game = Pty::run(&home, "play");
    game.shows("X to move").press(&paste("5!yq")).press("#:").press(&paste("a1\nb1\n"));
    game.shows("Move: a1 b1").press("⏎").shows("1. a1        2. b1");
}

#[test]
fn the_terminal_is_asked_for_clicks_but_not_for_movements_of_the_mouse() {
    let screen = Pty::run(&Home::new(), "play").shows("X to move").screen();
    assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::PressRelease);
}

#[test]
fn a_window_of_absurd_size_is_drawn_in_part() {
    let home = Home::new();
    let mut game = Pty::run(&home, "play");
    game.shows("X to move").claim_size(u16::MAX, u16::MAX).press("5");
    assert!(eventually(|| home.games().len() == 1));
    game.resize(80, 24).shows("X plays the centre").press("q").ends_well();
}
