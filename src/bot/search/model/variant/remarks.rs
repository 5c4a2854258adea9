//! What a move in a variant does, in words. Each is read off the sets, and so is true.

use super::{Goal, VariantModel};
use crate::bot::search::model::{Model, Remark, Turn};
use crate::engine::{Move, Seat};

impl VariantModel {
    pub(super) fn describe(&mut self, turn: Turn, mv: Move) -> Remark {
        let (me, rival, cell) = (turn.seat, turn.next_seat(), mv.cell());
        let (letter, each) = (self.marks.letter(me, mv), self.plies_in_a_turn());
        let marks_left = self.board.marks_left(me) - 1;
        let threatened = |model: &Self| {
            model.threats(rival, each).map(|(_, set, _)| set.clone()).collect::<Vec<_>>()
        };
        let fills_a_set = self.counts.through(cell, letter).any(|(set, missing)| {
            missing == 1
                && self.board.next_to_go(me).is_none_or(|oldest| !set.cells.contains(&oldest))
        });
        let (before, quiet) = (threatened(self), self.quiet_remark(turn, mv));

        self.play(me, mv);
        let after = threatened(self);
        let wins_this_turn = marks_left > 0 && self.threats(me, marks_left).next().is_some();
        let mut gaps: Vec<_> =
            self.threats(me, each).flat_map(|(_, set, _)| self.gaps(set)).collect();
        // A threat counts only if the board has room for the move that would carry it out.
        let has_room = self.has_ages
            || self.board.free_cells()
                > usize::from(marks_left + each * (turn.standing.playing.len() as u8 - 1));
        self.undo(me, mv);
        gaps.sort_unstable();
        gaps.dedup();

        let stopped = before.iter().find(|set| !after.contains(set));
        match self.goal {
            Goal::Avoid if fills_a_set => Remark::Quiet("puts you out of the game".into()),
            Goal::Avoid => Remark::Quiet("keeps you in the game".into()),
            Goal::MakeOrBreak if fills_a_set => Remark::Quiet("completes a line for order".into()),
            _ if wins_this_turn => Remark::Urgent("begins a win that this turn completes".into()),
            Goal::Race if let Some(set) = stopped => {
                Remark::Urgent(format!("blocks {rival}'s {}", set.name))
            }
            _ if let Some(set) = stopped => Remark::Urgent(format!(
                "spoils a {} that the other player could complete",
                set.name
            )),
            Goal::Finish if after.is_empty() && !(self.has_gravity && each > 1) => {
                Remark::Quiet("leaves the other player nothing to complete".into())
            }
            Goal::Race if has_room && each == 1 && gaps.len() > 1 => {
                Remark::Strong("makes a fork".into())
            }
            Goal::Race | Goal::MakeOrBreak if has_room && !gaps.is_empty() => {
                Remark::Quiet("threatens to win next turn".into())
            }
            _ => Remark::Quiet(quiet),
        }
    }

    fn quiet_remark(&self, turn: Turn, mv: Move) -> String {
        let (cell, letter) = (mv.cell(), self.marks.letter(turn.seat, mv));
        let fullest = |letter| {
            let sets = self
                .counts
                .through(cell, letter)
                .map(|(set, missing)| (set.cells.len() - usize::from(missing), set.name));
            sets.max().map(|(marks, name)| (marks, name, letter))
        };
        let (built, broken) = (
            fullest(letter),
            self.letters(turn).filter(|&other| other != letter).filter_map(fullest).max(),
        );
        let wants_chaos = self.goal == Goal::MakeOrBreak && turn.seat == Seat::SECOND;
        let ways = self.counts.through(cell, letter).count();
        match (built, broken) {
            (_, Some((marks @ 1.., name, other)))
                if wants_chaos || built.is_none_or(|built| built.0 < marks) =>
            {
                format!("gets in the way of a {name} of {other}s")
            }
            (Some((1.., name, _)), _) => format!("adds to a {name} of {letter}s"),
            (Some(_), _) if wants_chaos => "adds to no line that has been begun".into(),
            (Some(_), _) if ways == 1 => "starts on one way to win".into(),
            (Some(_), _) => format!("starts on {ways} ways to win"),
            (None, _) => format!("is in no line that {letter}s can still fill"),
        }
    }
}
