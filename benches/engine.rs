//! The time that a move takes, and the memory that a game in play takes.
//! Run `cargo bench --bench engine`.

use std::hint::black_box;
use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use tictactoe::{Cell, Game, GridRules, Move, Rules, Seat, Size, WinCondition};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

const MOVES_PER_ROUND: usize = 200_000;
const ROUNDS: usize = 25;

/// Games of `k` in a row on one board, to be replayed and timed. Each is the list of its cells.
struct Workload {
    start: Game,
    k: u8,
    games: Vec<Vec<Cell>>,
}

impl Workload {
    /// Makes enough games for one round. Each plays the cells that a call of `order` gives, until
    /// the game is over.
    fn new(side: u8, k: u8, mut order: impl FnMut(Size) -> Vec<Cell>) -> Self {
        let size = Size::new(side, side).unwrap();
        let start =
            Game::new(Rules::grid("", GridRules::new(size, WinCondition::line(k))).unwrap());
        let (mut games, mut moves) = (Vec::new(), 0);
        while moves < MOVES_PER_ROUND {
            let (mut game, mut cells) = (start.clone(), order(size));
            cells.retain(|&cell| game.play(Move::at(cell)).is_ok());
            moves += cells.len();
            games.push(cells);
        }
        Self { start, k, games }
    }

    /// The mean nanoseconds for `play` to make a move. The time that `empty` takes to make each
    /// board is not counted.
    fn time<B>(&self, empty: impl Fn() -> B, mut play: impl FnMut(&mut B, usize, Cell)) -> f64 {
        let (mut seconds, mut moves) = (0.0, 0);
        for cells in &self.games {
            let mut board = empty();
            let started = Instant::now();
            cells.iter().enumerate().for_each(|(ply, &cell)| play(&mut board, ply, cell));
            seconds += started.elapsed().as_secs_f64();
            moves += cells.len();
        }
        seconds * 1e9 / moves as f64
    }

    /// The nanoseconds per move of the real engine.
    fn engine(&self) -> f64 {
        self.time(|| self.start.clone(), |game, _, cell| drop(black_box(game.play(Move::at(cell)))))
    }

    /// The nanoseconds per move of a baseline: a bare array, and a count outwards from the last move.
    /// It keeps no turn and no history, so compare how its time and the engine's grow with the
    /// board, and not which is lower.
    fn scan(&self) -> f64 {
        let side = i32::from(self.start.rules().size().width());
        let play = |board: &mut Vec<u8>, ply: usize, cell: Cell| {
            let (x, y, mark) = (i32::from(cell.column()), i32::from(cell.row()), 1 + ply as u8 % 2);
            board[(y * side + x) as usize] = mark;
            let own = |x, y| {
                (0..side).contains(&x)
                    && (0..side).contains(&y)
                    && board[(y * side + x) as usize] == mark
            };
            let reach =
                |dx: i32, dy: i32| (1..).take_while(|n| own(x + dx * n, y + dy * n)).count();
            let wins =
                |&(dx, dy): &(i32, i32)| reach(dx, dy) + 1 + reach(-dx, -dy) >= self.k.into();
            black_box([(1, 0), (0, 1), (1, 1), (1, -1)].iter().any(wins));
        };
        self.time(|| vec![0; (side * side) as usize], play)
    }
}

/// An order of cells in which each seat lays rows of `k - 1` marks, the longest that don't win.
fn long_runs(size: Size, k: u8) -> Vec<Cell> {
    let pair =
        |row| (0..k - 1).flat_map(move |column| [row, row + 1].map(|row| Cell::new(column, row)));
    (0..size.height() - 1).step_by(2).flat_map(pair).collect()
}

/// Prints the time per move on a small and a large board. Each figure is the fastest of several
/// interleaved rounds, which is the one that other processes disturbed least.
fn compare(title: &str, small: &Workload, large: &Workload) {
    let mut best = [f64::MAX; 4];
    for _ in 0..ROUNDS {
        let round = [small.engine(), large.engine(), small.scan(), large.scan()];
        best = std::array::from_fn(|case| best[case].min(round[case]));
    }
    for (name, [small, large]) in [("engine", [best[0], best[1]]), ("scan", [best[2], best[3]])] {
        println!("{title:<12} {name:<7} {small:>8.1} ns {large:>10.1} ns {:>7.2}x", large / small);
    }
}

fn measure_memory_of_live_games() {
    let region = Region::new(ALLOCATOR);
    let play = |_| {
        let mut game = Game::default();
        game.play_list("b2 a1 a3 c1 b1 b3 a2 c2").unwrap();
        assert_eq!(game.status().turn(), Some(Seat::FIRST));
        game
    };
    let games: Vec<Game> = (0..1_000).map(play).collect();
    let change = region.change();
    let kib = (change.bytes_allocated - change.bytes_deallocated) / 1024;
    println!("{} live 3x3 games, eight moves in: {kib} KiB (target: under 1024)", games.len());
}

fn main() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut shuffled = |size: Size| {
        let mut cells: Vec<_> = size.cells().collect();
        cells.shuffle(&mut rng);
        cells
    };
    println!("A move and its check   9x9, K=5   99x99, K=99    ratio (target: at most 1.5)");
    compare(
        "random games",
        &Workload::new(9, 5, &mut shuffled),
        &Workload::new(99, 99, &mut shuffled),
    );
    let runs = |side, k| Workload::new(side, k, |size| long_runs(size, k));
    compare("long runs", &runs(9, 5), &runs(99, 99));
    measure_memory_of_live_games();
}
