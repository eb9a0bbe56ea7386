//! Finds the loop or function to blame when a call meets a limit, since Rhai does not say.

use rhai::Position;

/// The functions and loops under way, outermost first, each with how often it has been entered.
#[derive(Default)]
pub struct Trail(Vec<(Position, u64)>);

impl Trail {
    pub fn pass(&mut self, mark: Position) {
        match self.0.iter().rposition(|&(passed, _)| passed == mark) {
            _ if mark.is_none() => {}
            Some(place) => {
                self.0.truncate(place + 1);
                self.0[place].1 += 1;
            }
            None => self.0.push((mark, 1)),
        }
    }

    pub fn latest(&self) -> Option<Position> {
        self.0.last().map(|&(mark, _)| mark)
    }

    pub fn busiest(&self) -> Option<Position> {
        self.0.iter().max_by_key(|&&(_, turns)| turns).map(|&(mark, _)| mark)
    }
}
