//! The screens, driven by keys and compared with stored pictures. After a change that is meant,
//! run the tests with `INSTA_UPDATE=always` and read the diff.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use insta::assert_snapshot;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use tempfile::TempDir;

use super::*;
use crate::engine::{Game, GridRules, Rules, Size, WinCondition};

/// The app, with the event loop's inbox and no terminal.
struct Sitting {
    app: App,
    inbox: Inbox,
    _folder: TempDir,
}

impl Sitting {
    fn new(start: Start, theme: &str, ascii: bool) -> Self {
        Self::within(TempDir::new().unwrap(), start, theme, ascii)
    }

    fn within(folder: TempDir, start: Start, theme: &str, ascii: bool) -> Self {
        let inbox = Inbox::new();
        let app = App::new(
            start,
            Home::at(folder.path()),
            Venue::default(),
            Look::new(theme.parse().unwrap(), ascii),
            inbox.post(),
        );
        let mut sitting = Self { app, inbox, _folder: folder };
        sitting.settle();
        sitting
    }

    fn menu() -> Self {
        Self::new(Start::Menu, "dark", false)
    }

    fn of(game: Game) -> Self {
        Self::new(Start::Game(Box::new(game), Vec::new()), "dark", false)
    }

    /// Presses keys. `←↑→↓` are the arrows, `⏎` is Enter and `⎋` is Esc.
    fn press(mut self, keys: &str) -> Self {
        for key in keys.chars() {
            let code = match key {
                '←' => KeyCode::Left,
                '↑' => KeyCode::Up,
                '→' => KeyCode::Right,
                '↓' => KeyCode::Down,
                '⏎' => KeyCode::Enter,
                '⎋' => KeyCode::Esc,
                other => KeyCode::Char(other),
            };
            self.send(Event::Key(code.into()));
        }
        self
    }

    fn send(&mut self, event: Event) {
        self.app.handle(event);
        self.settle();
    }

    fn settle(&mut self) {
        while !self.inbox.is_empty() {
            if let Message::News(news) = self.inbox.next(None) {
                self.app.hear(&news);
            }
        }
    }

    fn buffer(&mut self, width: u16, height: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.app.draw(&mut buffer);
        buffer
    }

    fn text_at(&mut self, width: u16, height: u16) -> String {
        let buffer = self.buffer(width, height);
        let row = |cells: &[ratatui::buffer::Cell]| {
            cells.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_string()
        };
        buffer.content.chunks(width.into()).map(row).collect::<Vec<_>>().join("\n")
    }

    fn text(&mut self) -> String {
        self.text_at(80, 24)
    }

    /// Clicks where `label` is on the screen.
    fn click(mut self, label: &str) -> Self {
        let text = self.text();
        let find = |(row, line): (usize, &str)| {
            Some((row as u16, line.split_once(label)?.0.chars().count() as u16))
        };
        let (row, column) = text
            .lines()
            .enumerate()
            .skip(1)
            .find_map(find)
            .unwrap_or_else(|| panic!("no {label} in\n{text}"));
        let kind = MouseEventKind::Down(MouseButton::Left);
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self
    }

    #[track_caller]
    fn shows(mut self, words: &str) -> Self {
        let text = self.text();
        assert!(text.contains(words), "no {words:?} in\n{text}");
        self
    }
}

fn grid(side: u8, k: u8, players: u8, moves: &str) -> Game {
    let grid =
        GridRules::new(Size::new(side, side).unwrap(), WinCondition::line(k)).players(players);
    let mut game = Game::new(Rules::grid("Tic-tac-toe", grid).unwrap());
    game.play_list(moves).unwrap();
    game
}

fn preset(name: &str, moves: &str) -> Game {
    let mut game = Game::new(Rules::preset(name).unwrap());
    game.play_list(moves).unwrap();
    game
}

/// O takes the centre board.
const ULTIMATE: &str = "e5 d4 b2 e4 e2 f4 g1";

#[test]
fn the_screens_look_as_stored() {
    assert_snapshot!("menu", Sitting::menu().text());
    assert_snapshot!("setup", Sitting::menu().click("Set up").press("9↓↓3↓→↓↓Ada↓←").text());
    assert_snapshot!("help", Sitting::menu().press("⏎?").text());
    assert_snapshot!("in_play", Sitting::menu().press("⏎⏎←↑⏎→").text());
    assert_snapshot!("win", Sitting::menu().press("⏎14253").text());
    assert_snapshot!("draw", Sitting::menu().press("⏎571982463").text());
    assert_snapshot!("six_players", Sitting::of(grid(5, 3, 6, "a1 b2 c3 d4 e5 a5 b4")).text());
    assert_snapshot!("nineteen", Sitting::of(grid(19, 5, 2, "a1 s19 k10")).text());
    assert_snapshot!("scrolled", Sitting::of(grid(99, 5, 2, "ax51")).text());
    assert_snapshot!("connect_four", Sitting::of(preset("connect-four", "4453")).press("→").text());
    assert_snapshot!("ultimate", Sitting::of(preset("ultimate", ULTIMATE)).text());
    assert_snapshot!("chess", Sitting::of(preset("chess", "e4 f5")).press("↓⏎").text());
    assert_snapshot!("small_window", Sitting::menu().press("⏎51").text_at(30, 10));
    assert_snapshot!("ascii", Sitting::new(Start::Menu, "mono", true).press("⏎51→").text());
}

/// One of each screen, and of each way to draw a board.
fn every_screen() -> Vec<Sitting> {
    vec![
        Sitting::menu(),
        Sitting::menu().click("Set up").press("↓↓↓6↓↓世界の名前"),
        Sitting::menu().press("?"),
        Sitting::menu().press("⏎14253"),
        Sitting::menu().press("⏎51:b"),
        Sitting::of(grid(8, 4, 6, "a1 b2 c3 d4 e5 a5 b4")),
        Sitting::of(grid(99, 5, 2, "cu99 a1")),
        Sitting::of(preset("connect-four", "4453")).press("4"),
        Sitting::of(preset("ultimate", ULTIMATE)),
        Sitting::of(preset("chess", "e4 f5")).press("↓⏎"),
    ]
}

#[test]
fn every_screen_draws_in_a_window_of_any_size() {
    let widths = || (1..=45).chain([59, 79, 80, 81, 133, 200, 480, 500]);
    let heights = || (1..=25).chain([37, 60, 154, 200]);
    for mut sitting in every_screen() {
        for (width, height) in
            widths().flat_map(|width| heights().map(move |height| (width, height)))
        {
            let buffer = sitting.buffer(width, height);
            let is_blank = buffer.content.iter().all(|cell| cell.symbol() == " ");
            assert!(!is_blank || width < 10 || height < 4, "blank at {width}×{height}");
        }
    }
}

#[test]
fn the_mono_theme_has_no_colour_and_still_shows_the_winning_line() {
    let buffer = Sitting::new(Start::Menu, "mono", false).press("⏎14253").buffer(80, 24);
    assert!(buffer.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    let on_the_board = &buffer.content[80 * 4..];
    let reversed = on_the_board.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
    assert_eq!(reversed.count(), 3 * 11 * 5);
}

#[test]
fn each_theme_has_its_own_colours() {
    let pictures =
        ["", "c", "cc", "ccc", "cccc"].map(|keys| Sitting::menu().press(keys).buffer(80, 24));
    assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(pictures[0], pictures[4]);
}

#[test]
fn the_cursor_starts_in_the_centre_stops_at_the_edge_and_stays_after_a_move() {
    Sitting::menu()
        .press("⏎⏎")
        .shows("X plays b2")
        .press("hhhh⏎")
        .shows("O plays a2")
        .press("kkk ")
        .shows("X plays a3");
}

#[test]
fn a_refused_move_says_why_and_costs_no_turn() {
    Sitting::menu()
        .press("⏎⏎⏎")
        .shows("b2 is already taken by X")
        .shows("O to move")
        .press(":z9⏎")
        .shows("z9 is off the board");
}

#[test]
fn a_move_can_be_typed_or_clicked() {
    Sitting::menu().press("⏎:A1⏎").shows("X plays a1").click("6").shows("O plays c2");
}

#[test]
fn the_next_game_keeps_the_score_and_lets_the_other_player_open() {
    Sitting::menu()
        .press("⏎14253n")
        .shows("X to move · Player 2")
        .shows("O Player 1             1");
}

#[test]
fn escape_destroys_nothing() {
    Sitting::menu()
        .press("⏎5⎋⎋")
        .shows("X plays b2")
        .press("x⎋")
        .shows("O to move")
        .press("xx")
        .shows("X wins: O resigned");
}

#[test]
fn a_key_release_is_not_a_second_press() {
    let mut sitting = Sitting::menu().press("⏎⏎");
    sitting.send(Event::Key(KeyEvent::new_with_kind(
        KeyCode::Enter,
        KeyModifiers::NONE,
        KeyEventKind::Release,
    )));
    sitting.shows("X plays b2");
}

#[test]
fn the_set_up_screen_warns_of_a_dull_game() {
    let setup =
        Sitting::menu().click("Set up").press("15↓↓12").shows("nearly every game is a draw; try 5");
    let mut setup = setup.press("3").shows("the first player wins easily; try 5").press("→→");
    assert!(!setup.text().contains('!'));
    setup.press("⏎").shows("15×15 · 5 in a row");
}

#[test]
fn the_view_follows_the_cursor_to_the_far_corner() {
    Sitting::of(grid(99, 5, 2, ""))
        .press(&"→↑".repeat(60))
        .press("⏎")
        .shows("X plays cu99")
        .shows("[X]");
}

#[test]
fn a_chosen_height_stays_when_the_width_passes_it() {
    Sitting::menu().click("Set up").press("↓6↑→→→→⏎").shows("7×6");
}

#[test]
fn leaving_a_game_under_way_takes_the_key_twice() {
    Sitting::menu()
        .press("⏎5n")
        .shows("Press n again")
        .press("←")
        .shows("O to move")
        .press("nn")
        .shows("X to move · Player 2");
}

#[test]
fn digits_drop_discs_and_no_key_waits_for_one_to_land() {
    let sitting = Sitting::of(preset("connect-four", "")).press("444444");
    assert!(sitting.app.next_tick().is_some());
    let mut sitting = sitting
        .shows("O plays d6")
        .press("4")
        .shows("column d is full")
        .press("←⏎")
        .shows("X plays c1");
    while let Some(wait) = sitting.app.next_tick() {
        std::thread::sleep(wait);
        sitting.app.tick();
    }
    assert_eq!(sitting.text().matches("██X██").count(), 4);
}

#[test]
fn ultimate_says_where_to_play() {
    let sitting =
        Sitting::of(preset("ultimate", "")).press("↑⏎").shows("O to move, in the top board");
    sitting.press("↓⏎").shows("you must play in the top board, d7 to f9");
}

#[test]
fn a_piece_is_picked_up_and_put_down_and_a_pawn_asks_what_to_become() {
    let sitting = Sitting::of(preset("chess", "e4 d5 exd5 c6 dxc6 Nf6 cxb7 e5"))
        .press("⏎")
        .shows("first pick up a piece");
    let sitting = sitting
        .press("←←←↑↑⏎↓⏎")
        .shows("b7b6 is not a legal move")
        .press("↑↑←⏎")
        .shows("[♛ Queen]");
    sitting.press("←⏎").shows("bxa8=N").shows("Black to move");
}

#[test]
fn the_board_faces_a_lone_player_of_black() {
    let players = crate::table::lineup(&["bot:random", "human"].map(|seat| seat.parse().unwrap()));
    let sitting =
        Sitting::new(Start::Game(Box::new(preset("chess", "e4 f5 Qh5")), players), "dark", false);
    sitting
        .shows("h    g    f")
        .shows("Black to move, in check")
        .press("↓↓←←⏎↑⏎")
        .shows("Black plays g7g6");
}

#[test]
fn a_users_rule_files_are_in_the_menu_and_a_broken_one_says_why() {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("rules")).unwrap();
    std::fs::write(folder.path().join("rules/corners.yaml"), "size: 5\nwin: {shape: [XX, X.]}")
        .unwrap();
    std::fs::write(folder.path().join("oops.json"), "{\"sise\": 5}").unwrap();
    let sitting =
        Sitting::within(folder, Start::Menu, "dark", false).click("! oops").shows("unknown key");
    sitting.click("corners").press("⏎").shows("corners · 5×5 · the shape XX/X.");
}

#[test]
fn the_view_goes_to_a_move_that_is_far_from_the_cursor() {
    Sitting::of(grid(99, 5, 2, "a1"))
        .shows("(X)")
        .press(":cu99⏎")
        .shows("(O)")
        .press("←")
        .shows("[x]");
}
