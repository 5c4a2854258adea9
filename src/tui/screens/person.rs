//! A person's page in the history: their results by game and by opponent, the ideas that they miss
//! most, and a chart of how they have come along in the games of the selected row.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Row;

use crate::bot::ideas::Idea;
use crate::files::home::Person;
use crate::files::record::{Archive, Results, Trend};
use crate::session::Rung;
use crate::study::practice::{PuzzlePlan, PuzzleSource, review_saves};
use crate::table::worker::Job;
use crate::text::ideas;
use crate::tui::widgets::{ListArea, draw_page, page_body, panel};
use crate::tui::{Canvas, Context, Direction, Key, Navigation, Screen, centred, cyclic_index};

const WIDTH: u16 = 68;
/// The rows of the chart, with its heading and its foot, in a window that has room for them.
const CHART_ROWS: u16 = 11;
/// The columns on the chart's left, which say what a height means.
const SCALE_WIDTH: u16 = 9;
const WIDEST_BAR: usize = 4;

/// Each idea that was missed, and how often.
type MissedIdeas = Vec<(Idea, u32)>;

pub(super) struct PersonPage {
    person: Person,
    /// There is at least one.
    results: Vec<Results>,
    selected: usize,
    most_missed: MissedIdeas,
    /// Reviews the person's latest games that haven't been reviewed yet. It sends the counts afresh
    /// after each game, and `None` at the end.
    reviewing: Option<Job<Option<MissedIdeas>>>,
}

impl PersonPage {
    pub(super) fn open(person: Person, results: Vec<Results>, context: &Context) -> Navigation {
        let (home, source) = (context.home.clone(), PuzzleSource::OwnMistakes { only_game: None });
        let plan =
            PuzzlePlan { person: person.clone(), source, count: None, today: context.today() };
        let progress = home.progress(&person).unwrap_or_default();
        let most_missed = progress.most_missed();
        let reviewing = Job::stream(context.events.waker(), move |stop, send| {
            review_saves(&Archive::of(&home), &progress, &plan, &stop, |reviewed| {
                // A review that can't be stored is made again next time.
                if let Ok(stored) =
                    home.change_progress(&plan.person, |progress| reviewed.add_to(progress))
                {
                    send(Some(stored.most_missed()));
                }
            });
            send(None);
        });
        Navigation::push(Self {
            person,
            results,
            selected: 0,
            most_missed,
            reviewing: Some(reviewing),
        })
    }

    /// The areas of the table's heading, its rows, the missed ideas, and the chart.
    fn layout(&self, window: Rect) -> (ListArea, ListArea, Rect, Rect) {
        let rows = self.results.len();
        let body = centred(page_body(window), WIDTH, rows.min(99) as u16 + 4 + CHART_ROWS);
        let chart_rows = CHART_ROWS.min(body.height.saturating_sub(8));
        let [heading, list, _, missed, chart] = body.layout(&Layout::vertical([
            Length(1),
            Fill(1),
            Length(1),
            Length(2),
            Length(chart_rows),
        ]));
        let heading = ListArea { area: heading, rows: 1, selected: None };
        (heading, ListArea { area: list, rows, selected: Some(self.selected) }, missed, chart)
    }
}

impl Screen for PersonPage {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let rows = self.results.len();
        self.selected = match key {
            Key::Move(Direction::Down) => cyclic_index::next(self.selected, rows),
            Key::Move(Direction::Up) => cyclic_index::previous(self.selected, rows),
            Key::Click(position)
                if let Some(row) = self.layout(context.window).1.row_at(position) =>
            {
                row
            }
            Key::Back => return Navigation::Back,
            _ => self.selected,
        };
        Navigation::Stay
    }

    fn poll(&mut self, _: &Context) -> Navigation {
        for result in Vec::from_iter(self.reviewing.iter().flat_map(Job::results)) {
            match result {
                Some(most_missed) => self.most_missed = most_missed,
                None => self.reviewing = None,
            }
        }
        Navigation::Stay
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw_page(
            canvas,
            &self.person.to_string(),
            &[("↑↓", "chart other games"), ("Esc", "back"), ("q", "quit")],
        );
        let ((heading, list, missed, chart), muted) =
            (self.layout(canvas.area()), canvas.styles.muted);
        let table = Results::table(&self.results);
        heading.draw(canvas, [Fill(1)], |_| Row::new([table[0].as_str()]).style(muted));
        list.draw(canvas, [Fill(1)], |row| Row::new([table[row + 1].as_str()]));
        let waiting =
            self.reviewing.as_ref().map(|_| "Looking through the games for missed ideas…".into());
        canvas.paragraph(
            missed,
            &ideas::most_missed(&self.most_missed).or(waiting).unwrap_or_default(),
            canvas.styles.text,
        );
        draw_trend(canvas, chart, &self.results[self.selected].trend());
    }
}

/// Draws a bar for each of the latest games that fit.
fn draw_trend(canvas: &mut Canvas, area: Rect, trend: &Trend) {
    let styles = canvas.styles;
    // Both the bars and the marks of the scale are heights from 0 to 1.
    let (heights, scale): (Vec<f32>, Vec<(f32, String)>) = match trend {
        Trend::Form(shares) => {
            (shares.clone(), vec![(0.0, "none".into()), (0.5, "half".into()), (1.0, "all".into())])
        }
        Trend::Rungs(rungs) => {
            let height = |rung: Rung| f32::from(rung.number() - 1) / f32::from(Rung::TOP - 1);
            let levels = (3..=Rung::TOP).step_by(2).map(|number| Rung::new(number.into()));
            (
                rungs.iter().copied().map(height).collect(),
                levels.map(|rung| (height(rung), rung.levels()[0].to_string())).collect(),
            )
        }
    };
    let (content, _) = panel::section(canvas, area, trend.meaning(), area.height);
    let [plot, foot] = content.layout(&Layout::vertical([Fill(1), Length(1)]));
    let room = usize::from(plot.width.saturating_sub(SCALE_WIDTH));
    if plot.height == 0 || room == 0 {
        return;
    }
    // The pixel at the top of a bar. Even a bar of height 0 has one pixel.
    let bottom = 2 * plot.bottom() - 1;
    let top_of = |height: f32| bottom - (height * f32::from(2 * plot.height - 1)).round() as u16;
    for (height, label) in scale {
        canvas.word(plot.x, top_of(height) / 2, &label, styles.muted);
    }
    let shown = &heights[heights.len().saturating_sub(room)..];
    let pitch = (room / shown.len()).min(WIDEST_BAR);
    for (&height, left) in shown.iter().zip((plot.x + SCALE_WIDTH..).step_by(pitch)) {
        // A bar that is wider than one column leaves a gap before the next.
        for x in left..left + (pitch as u16 - 1).max(1) {
            (top_of(height)..=bottom).for_each(|y| canvas.pixel(x, y, styles.accent.not_bold()));
        }
    }
    let games = format!(
        "games {} to {}, from left to right",
        heights.len() - shown.len() + 1,
        heights.len()
    );
    canvas.word(foot.x + SCALE_WIDTH, foot.y, &games, styles.muted);
}
