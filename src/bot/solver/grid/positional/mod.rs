//! Verdicts for small boards on which the first to fill a winning set wins: K in a row, and shapes.
//!
//! A verdict is the answer to two questions, "can the mover force a win?" and "can its rival?".
//! Distances are left to the next specialist.

mod contest;
mod glance;
mod layout;
mod pairing;
mod proof_numbers;

use contest::{Contest, Side};
use layout::{Cells, Layout, each_cell};
use proof_numbers::{Finding, Progress, Search};

use super::meter::{Interrupted, Meter};
use super::table::Table;
use crate::bot::model::Turn;
use crate::bot::solver::{Proof, Question, Specialist, Verdict};
use crate::engine::{Game, GridRules, Mark, Move, Seat};

/// The nodes that each question gets in the first round. Every round doubles it.
const FIRST_EFFORT: u64 = 1 << 10;

#[derive(Default)]
pub(super) struct Positional {
    /// A contest's key says all that matters of the rules, so one table serves for any.
    table: Option<Table<Progress>>,
}

impl Specialist for Positional {
    fn takes(&self, game: &Game) -> bool {
        game.rules().as_grid().is_some_and(|rules| {
            !rules.gravity && !rules.misere && rules.size.area() <= Cells::BITS as usize
        })
    }

    fn prove(&mut self, question: &Question) -> Option<Proof> {
        if question.budget.depth().is_some() {
            return None;
        }
        let game = question.game;
        let (rules, turn) = (game.rules().as_grid()?, Turn::of(game.standing())?);
        let layout = layout_of(rules)?;
        let free = cells_of(game, None);
        let [own, theirs] = [turn.seat, turn.next_seat()].map(|seat| cells_of(game, Some(seat)));
        let attack = Contest::new(&layout, free, [own, theirs], Side::Attacker);
        let defence = Contest::new(&layout, free, [theirs, own], Side::Defender);

        let table = self.table.get_or_insert_with(|| Table::new(super::share_of_memory(question)));
        let mut search = Search::new(table, Meter::new(question));
        let (verdict, cell) = verdict(&mut search, attack, defence).ok()?;
        let cell = rules.size.cells().nth(cell.or(each_cell(free).next())?)?;
        Some(Proof { verdict, plies: None, best: Move::at(cell) })
    }
}

/// There is none for exact lines, under which a mark can harm its owner.
fn layout_of(rules: &GridRules) -> Option<Layout> {
    let (size, mut sets) = (rules.size, Vec::new());
    for pattern in rules.win.iter().flat_map(|condition| condition.strategy().patterns(size)) {
        if !pattern.spoilers.is_empty() {
            return None;
        }
        sets.extend(size.cells().filter_map(|first| {
            let bit = |&offset| Some(1 << size.index(size.shift(first, offset)?));
            pattern.cells.iter().map(bit).sum::<Option<Cells>>()
        }));
    }
    Layout::new(size.width().into(), size.height().into(), sets)
}

fn cells_of(game: &Game, owner: Option<Seat>) -> Cells {
    let size = game.rules().size();
    let cells = size.cells().filter(|&cell| game.mark(cell).map(Mark::seat) == owner);
    cells.map(|cell| 1 << size.index(cell)).sum()
}

/// The verdict, and a move that keeps it unless all do. The two questions take turns, because
/// either may be settled at once while the other takes an age.
fn verdict(
    search: &mut Search,
    attack: Contest,
    defence: Contest,
) -> Result<(Verdict, Option<usize>), Interrupted> {
    let (mut attacking, mut defending) = (Inquiry::new(attack), Inquiry::new(defence));
    let mut effort = FIRST_EFFORT;
    loop {
        let attacked = attacking.pursue(search, effort)?;
        if let Some(Finding::Succeeds(cell)) = attacked {
            return Ok((Verdict::Win, cell));
        }
        match (attacked, defending.pursue(search, effort)?) {
            (_, Some(Finding::Fails)) => {
                return Ok((Verdict::Loss, each_cell(defence.moves()).next()));
            }
            (Some(_), Some(Finding::Succeeds(cell))) => return Ok((Verdict::Draw, cell)),
            _ => effort = effort.saturating_mul(2),
        }
    }
}

/// One question, on its way to an answer.
struct Inquiry<'a> {
    contest: Contest<'a>,
    /// Whether the defender may yet hold by blocking alone, which is far easier to prove.
    blocking_may_do: bool,
    finding: Option<Finding>,
}

impl<'a> Inquiry<'a> {
    fn new(contest: Contest<'a>) -> Self {
        Self { contest, blocking_may_do: true, finding: None }
    }

    fn pursue(&mut self, search: &mut Search, effort: u64) -> Result<Option<Finding>, Interrupted> {
        if self.finding.is_none() && self.blocking_may_do {
            let attacks = self.contest.mover() == Side::Attacker;
            match search.settle(&self.contest.blocking_only(), effort)? {
                Some(held) if (held == Finding::Fails) == attacks => self.finding = Some(held),
                Some(_) => self.blocking_may_do = false,
                None => {}
            }
        }
        if self.finding.is_none() {
            let effort = if self.blocking_may_do { effort / 8 } else { effort };
            self.finding = search.settle(&self.contest, effort)?;
        }
        Ok(self.finding)
    }
}
