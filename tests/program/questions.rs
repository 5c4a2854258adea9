//! Offers in line mode, and the clocks of a program that is suspended.

use crate::{assert_in_order, run};

#[test]
fn a_draw_stands_through_its_askers_move_until_the_rival_answers() {
    let out = run("play", "b2\ndraw\na1\naccept\n").ok();
    assert_in_order(&out, &["Player 2 offers a draw", "O plays a1", "Draw by agreement"]);
}

#[test]
fn each_way_in_which_an_offer_ends_is_said() {
    let out = run("play", "draw\nwithdraw\ndraw\ndecline\nb2\ndraw\na1\nc3\naccept\n").ok();
    let said = [
        "Player 1 withdraws the offer of a draw.",
        "Player 1 offers a draw",
        "The draw is declined.",
        "X plays c3.\nThe offer of a draw has lapsed.",
        "nobody has asked for anything",
    ];
    assert_in_order(&out, &said);
}

#[test]
fn a_declined_draw_waits_for_a_move() {
    let out = run("play", "draw\ndecline\n".repeat(5) + "b2\na1\ndraw\n").ok();
    assert_eq!(out.matches("offers a draw").count(), 2, "{out}");
    assert_eq!(out.matches("you can ask again after the next move").count(), 4, "{out}");
}

#[test]
fn a_win_in_wild_names_the_mark_that_made_it() {
    let out = run("--game wild", "c1=O\nc2=O\nc3=O\n").ok();
    assert_in_order(&out, &["X wins by completing three O's"]);
}

#[cfg(unix)]
mod at_a_terminal {
    use crate::Home;
    use crate::online::{invitation, type_in};
    use crate::pty::{Pty, command};
    use crate::saves::read_until;

    /// `\x1a` is Ctrl-Z. The shell sleeps for longer than the whole of X's time.
    #[test]
    fn ctrl_z_stops_the_clocks_in_both_front_ends() {
        let home = Home::new();
        let front_ends = [
            ("", "51", "O plays top left", "9", "X plays bottom right"),
            ("--plain", "b2⏎a3⏎", "O plays a3", "c1⏎", "X plays c1"),
        ];
        for (flag, first_moves, reply, next_move, played) in front_ends {
            let mut shell = command(&home, "");
            *shell.get_argv_mut() = vec!["/bin/sh".into(), "-i".into()];
            shell.env("PS1", "ready> ");
            let mut game = Pty::spawn(shell);
            game.shows("ready>").press(&format!("'{}' play --clock 3s {flag}⏎", crate::PROGRAM));
            game.shows("X to move").press(first_moves).shows(reply).press("\x1a").shows("Stopped");
            game.press("sleep 4; echo $((6 * 7))th⏎").shows("42th").press("fg⏎");
            game.shows(reply).press(next_move).shows(played);
        }
    }

    #[test]
    fn an_accept_that_was_being_typed_does_not_answer_the_offer_that_came_meanwhile() {
        let (ada, bo) = (Home::new(), Home::new());
        let mut host = ada.spawn("host --listen 127.0.0.1:0 --name Ada");
        let mut guest = Pty::run(&bo, &format!("join {} --plain", invitation(&mut host)));
        read_until(&mut host, "X to move");
        type_in(&host, "b2\nundo");
        guest.shows("Ada asks to take back X's move (b2)").press("acce");
        type_in(&host, "draw");
        guest.shows("Ada offers a draw").press("pt⏎").shows("The question changed");
        guest.press("decline⏎");
        read_until(&mut host, "declined");
        host.kill().unwrap();
        host.wait().unwrap();
    }
}
