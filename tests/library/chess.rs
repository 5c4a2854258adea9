//! Chess: its notation, its draws and its starting positions, which we add to cozy-chess, and the bot.

use tictactoe::{Budget, DrawReason, Game, Level, Rules, Seat, Status, WinReason};

use crate::{game_after, perft, preset};

fn from_fen(fen: &str, moves: &str) -> Game {
    game_after(Rules::parse(format!("family: chess\nfen: {fen}")).unwrap(), moves)
}

/// The code and the message with which `game` refuses the move `text`.
fn refusal(mut game: Game, text: &str) -> (&'static str, String) {
    let reason = game.play_list(text).unwrap_err().reason().clone();
    (reason.code(), reason.to_string())
}

/// A position in which both sides may castle on both wings.
const ALL_CASTLING_RIGHTS: &str = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";

#[test]
fn the_standard_positions_have_the_published_numbers_of_move_sequences() {
    let cases = [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4, 3_894_594),
    ];
    for (fen, depth, count) in cases {
        assert_eq!(perft(&mut from_fen(fen, ""), depth), count, "{fen}");
    }
}

#[test]
fn castling_is_read_in_every_spelling_and_is_written_as_the_kings_move() {
    for moves in ["O-O O-O-O", "0-0 0-0-0", "e1g1 E8C8", "1.o-o 1... Kc8"] {
        assert_eq!(from_fen(ALL_CASTLING_RIGHTS, moves).move_list(), "e1g1 e8c8", "{moves}");
    }
    assert_eq!(refusal(from_fen(ALL_CASTLING_RIGHTS, ""), "e1h1").0, "illegal");
    assert_eq!(refusal(preset("chess", ""), "O-O").0, "illegal");
}

#[test]
fn a_move_in_any_letter_case_is_played_where_only_one_can_be_meant() {
    let game = preset("chess", "E4 B6 nf3 bb7 BC4 ♞c6 o-o");
    assert_eq!(game.move_list(), "e2e4 b7b6 g1f3 c8b7 f1c4 b8c6 e1g1");

    // Both the pawn on b2 and the bishop on d2 can capture on c3.
    let both = "k7/8/8/8/8/2n5/1P1B4/7K w - - 0 1";
    assert_eq!(from_fen(both, "bxc3").move_list(), "b2c3");
    assert_eq!(from_fen(both, "Bxc3").move_list(), "d2c3");
    assert!(refusal(from_fen(both, ""), "BXC3").1.contains("ambiguous"));
    assert_eq!(refusal(from_fen(&both.replace("1B4", "6"), ""), "Bxc3").0, "illegal");
}

#[test]
fn without_automatic_draws_a_game_goes_on_but_not_for_ever() {
    let file = "family: chess\nfen: k7/8/8/8/8/8/8/7K w - - 0 1\nautomatic_draws: false";
    let mut game = game_after(Rules::parse(file).unwrap(), "");
    let error = game.play_list(&"Kg1 Kb8 Kh1 Ka8 ".repeat(5_001)).unwrap_err();
    assert_eq!((error.ply(), error.reason().code()), (20_001, "game_over"));
}

#[test]
fn a_bad_move_is_told_apart_by_its_kind() {
    let cases = [
        ("e2e5", "illegal"),
        ("Nf6", "illegal"),
        ("e7e5", "illegal"),
        ("e2e4q", "illegal"),
        ("Z0", "illegal"),
        ("--", "illegal"),
        ("e2e4junk", "syntax"),
        ("nf6", "illegal"),
        ("Sf3", "syntax"),
        ("e2e9", "out_of_bounds"),
        ("i4", "out_of_bounds"),
    ];
    for (text, code) in cases {
        assert_eq!(refusal(preset("chess", ""), text).0, code, "{text}");
    }
    assert_eq!(
        refusal(preset("chess", "d4 d5 Nf3 Nf6"), "Nd2").1,
        "Nd2 is ambiguous; give b1d2 or f3d2"
    );
    assert_eq!(
        refusal(from_fen("7k/P7/8/8/8/8/8/K7 w - -", ""), "a8").1,
        "say what the pawn becomes, as in a8=Q"
    );
    assert_eq!(refusal(preset("chess", "f3 e5 g4 Qh4#"), "e4").0, "game_over");
}

#[test]
fn en_passant_takes_the_pawn() {
    let game = preset("chess", "e4 a6 e5 d5 exd6");
    assert_eq!(game.mark(tictactoe::Cell::new(3, 4)), None);
}

#[test]
fn each_ending_is_recognised() {
    let drawn = Status::Drawn;
    let cases = [
        (
            "7k/8/6K1/8/8/8/8/R7 w - - 99 80",
            "Ra8",
            Status::Won { seat: Seat::FIRST, by: WinReason::Checkmate },
        ),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", drawn(DrawReason::QuietMoves)),
        (
            "R6k/8/6K1/8/8/8/8/8 b - -",
            "",
            Status::Won { seat: Seat::FIRST, by: WinReason::Checkmate },
        ),
        ("7k/8/6K1/8/8/8/8/5Q2 w - -", "Qf7", drawn(DrawReason::Stalemate)),
        ("7k/8/8/8/8/8/r7/KN6 w - -", "Kxa2", drawn(DrawReason::InsufficientMaterial)),
        ("1b5k/8/8/8/8/8/8/K1B5 w - -", "", drawn(DrawReason::InsufficientMaterial)),
        ("b6k/8/8/8/8/8/8/K1B5 b - -", "", Status::Turn(Seat::SECOND)),
        ("n6k/8/8/8/8/8/8/K1N5 w - -", "", Status::Turn(Seat::FIRST)),
    ];
    for (fen, moves, status) in cases {
        assert_eq!(from_fen(fen, moves).status(), status, "{fen}");
    }
}

#[test]
fn an_en_passant_capture_that_is_illegal_does_not_make_a_position_differ() {
    let fen = "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1";
    assert_eq!(
        from_fen(fen, "h5 Rh6 Rh7 Re6 Rg7 Rh6 Rh7 Re6 Rg7").status(),
        Status::Drawn(DrawReason::Repetition)
    );
    assert!(!preset("chess", "e4 a6 e5 d5 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8").status().is_over());
}

#[test]
fn the_limits_are_keys_of_the_rule_file_and_may_exceed_a_hundred_quiet_plies() {
    let lenient = |fen| {
        Rules::parse(format!("{{family: chess, repetitions: 5, quiet_moves: 75, fen: {fen}}}"))
            .unwrap()
    };
    let shuffle = "Rb1 Kg8 Ra1 Kh8 ";
    assert!(
        !game_after(lenient("7k/8/8/8/8/8/8/R6K w - - 99 80"), &shuffle.repeat(3))
            .status()
            .is_over()
    );
    assert_eq!(
        game_after(lenient("7k/8/8/8/8/8/8/R6K w - -"), &shuffle.repeat(4)).status(),
        Status::Drawn(DrawReason::Repetition)
    );
    assert_eq!(
        game_after(lenient("7k/8/8/8/8/8/8/R6K w - - 146 80"), shuffle).status(),
        Status::Drawn(DrawReason::QuietMoves)
    );
}

#[test]
fn an_impossible_fen_is_refused() {
    for fen in [
        "8/8/8/8/8/8/8/Kk6 w - -",
        "8/8/8/8/8/8/8/K7 w - -",
        "k7/8/8/8/8/8/8/3K3R w K -",
        "k7/8/8/8/8/8/K7 w - -",
        "hello",
    ] {
        let error = Rules::parse(format!("family: chess\nfen: {fen}")).unwrap_err();
        assert!(error.line() == 2 && error.message().contains("not a playable FEN"), "{error}");
    }
}

/// The move that `level` chooses when it searches at most four plies.
fn choice(level: Level, game: &Game, seed: u64) -> String {
    level.strategy(Some(seed)).choose(game, &Budget::unlimited().with_depth(4)).unwrap().to_string()
}

#[test]
fn the_bot_finds_a_mate_in_two_by_a_sacrifice() {
    let game = from_fen("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - - 1 1", "");
    assert_eq!([Level::Hard, Level::Expert].map(|level| choice(level, &game, 1)), ["d5d8", "d5d8"]);
}

#[test]
fn medium_and_up_neither_hang_the_queen_nor_allow_a_mate_in_one() {
    for (level, seed) in [Level::Medium, Level::Hard, Level::Expert]
        .into_iter()
        .flat_map(|level| [(level, 1), (level, 2)])
    {
        for moves in ["e4 d5 exd5 Qxd5 Nc3", "e4 e5 Bc4 Nc6 Qh5"] {
            let mut game = preset("chess", moves);
            game.play_list(&choice(level, &game, seed)).unwrap();
            for reply in game.legal_moves() {
                let takes_queen = game.mark(reply.cell()).is_some_and(|mark| mark.letter() == 'q');
                let is_a_trade = game.mark(reply.origin().unwrap()).unwrap().letter() == 'Q';
                let mut after = game.clone();
                after.play(reply).unwrap();
                assert!(
                    (!takes_queen || is_a_trade) && !after.status().is_over(),
                    "{level}: {}",
                    after.move_list()
                );
            }
        }
    }
}

#[test]
fn a_bare_king_does_not_win_on_time() {
    let status = |item| from_fen("4k3/8/8/8/8/8/8/1Q2K3 w - - 0 1", item).status();
    assert_eq!(status("timeout:1"), Status::Drawn(DrawReason::TimeOutAgainstBareKing));
    assert_eq!(status("timeout:2").winner(), Some(Seat::FIRST));
}

#[test]
fn only_material_that_could_give_mate_wins_on_time() {
    // Black's pieces on the sixth rank, White's on the third, and whether Black could give mate.
    // The squares a6 and c6 are light, b6 and a3 are dark, and b3 is light.
    for (black, white, can_mate) in [
        ("n7", "Q7", false),
        ("n7", "QQ6", false),
        ("n7", "QP6", true),
        ("n7", "R7", true),
        ("n7", "B7", true),
        ("n7", "N7", true),
        ("nn6", "8", true),
        ("nb6", "Q7", true),
        ("b7", "RQ6", false),
        ("b1b5", "RB6", false),
        ("b7", "B7", true),
        ("b7", "N7", true),
        ("b7", "P7", true),
        ("bb6", "8", true),
        ("p7", "Q7", true),
        ("r7", "8", true),
    ] {
        let fen = format!("7k/8/{black}/8/8/{white}/8/4K3 w - - 0 1");
        let expected = match can_mate {
            true => Status::Won { seat: Seat::SECOND, by: tictactoe::WinReason::TimeOut },
            false => Status::Drawn(DrawReason::TimeOutAgainstInsufficientMaterial),
        };
        assert_eq!(from_fen(&fen, "timeout:1").status(), expected, "{fen}");
    }
}
