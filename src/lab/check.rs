//! Trying a script on thousands of positions.

use anyhow::Result;

use super::{Conditions, Lab};
use crate::experiment::drop_libraries;
use crate::play::{PlayerSpec, Who, load_heuristic};
use crate::script::{Backend, Review, review};

pub struct Checked {
    /// The player as it was given.
    pub name: String,
    /// Whether there was a script to find fault with, rather than a slip in the request.
    pub is_script: bool,
    /// What came of it, if it loaded.
    pub findings: Result<(Backend, Review)>,
}

impl Checked {
    pub fn is_ok(&self) -> bool {
        self.findings.as_ref().is_ok_and(|(_, review)| review.failures.is_empty())
    }
}

impl Lab<'_> {
    /// Each script is checked as the iterator reaches it.
    pub fn check(
        &self,
        scripts: &[PlayerSpec],
        conditions: &Conditions,
    ) -> Result<impl Iterator<Item = Checked>> {
        let (rules, first) = (conditions.rules()?, conditions.start(self.listener)?);
        let mut scripts: Vec<_> = scripts.iter().collect();
        drop_libraries(&mut scripts, |script| script, self.listener);
        let check = move |player: &PlayerSpec| {
            let findings = load_heuristic(player, &rules, conditions.backend)
                .map(|script| (script.backend(), review(&script, first, conditions.seed())));
            let is_file = matches!(&player.who, Who::File(path) if path.is_file());
            Checked { name: player.to_string(), is_script: is_file || findings.is_ok(), findings }
        };
        Ok(scripts.into_iter().take_while(|_| !self.interrupt.is_raised()).map(check))
    }
}
