//! A script that a job sets out to improve, and the new versions of it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use plylab_common::text::{Writer, encode_like};
use plylab_play::{Entrant, Keys, PlayerSpec, Venue, Who};
use plylab_script::{Script, WeightsFile, is_java};

use super::companions::Companions;
use super::{Conditions, Lab};

pub struct SubjectScript<'a> {
    pub lab: &'a Lab<'a>,
    pub conditions: &'a Conditions,
    /// Without its parameters, which are written into `script`.
    player: PlayerSpec,
    pub script: Script,
    /// Refuses the files that the script was read from.
    pub writer: Writer,
}

impl<'a> SubjectScript<'a> {
    pub fn load(lab: &'a Lab<'a>, given: &PlayerSpec, conditions: &'a Conditions) -> Result<Self> {
        let (subject, original) = Self::read(lab, given, conditions)?;
        lab.warn_of(original.warnings());
        Ok(subject)
    }

    /// The same, but it leaves any warnings to the caller, with the player as it was given.
    pub fn read(
        lab: &'a Lab<'a>,
        given: &PlayerSpec,
        conditions: &'a Conditions,
    ) -> Result<(Self, Entrant)> {
        ensure!(given.who != Who::Mcts, Who::MCTS_HAS_NO_HEURISTIC);
        let not_a_script = || format!("`{}` is not a script", given.who);
        // Loading it would first build its tables.
        ensure!(given.who != Who::Perfect, not_a_script());
        let mut loader = conditions.loader(lab.host, Venue::Lab)?;
        ensure!(
            loader.config(given).trace.is_none(),
            "this plays too many games to trace; trace a `search` or a `match`"
        );
        let original = loader.load(given, &|news| lab.listener.tables(news))?;
        let script = original.script().with_context(not_a_script)?;
        let keys = given.keys.for_script(script);
        let source =
            script.source().with_text(&script.text_with(&Vec::from_iter(keys.parameters.clone())));
        let player = PlayerSpec {
            who: given.who.clone(),
            keys: Keys { parameters: Default::default(), ..keys },
        };
        let (script, writer) = (Script::load(source, &loader.rules)?, loader.writer(&[]));
        Ok((Self { lab, conditions, player, script, writer }, original))
    }

    /// The script with another text.
    pub fn version(&self, text: &str) -> Result<Script> {
        Ok(Script::load(self.script.source().with_text(text), &self.conditions.rules()?)?)
    }

    /// The script with other weights.
    pub fn weighted(&self, weights: WeightsFile) -> Result<Script> {
        Ok(Script::load(self.script.source().with_weights(weights), &self.conditions.rules()?)?)
    }

    pub fn entrant(&self, text: &str) -> Result<Entrant> {
        self.entrant_of(&self.version(text)?)
    }

    pub fn entrant_of(&self, version: &Script) -> Result<Entrant> {
        let mut loader = self.conditions.loader(self.lab.host, Venue::Lab)?;
        loader.load_with_script(&self.player, version, &|news| self.lab.listener.tables(news))
    }

    pub fn who(&self) -> &Who {
        &self.player.who
    }

    /// The script as it was given, as a player in a closing match.
    pub fn original(&self) -> (PlayerSpec, &Script) {
        (self.named("original", self.who()), &self.script)
    }

    /// A player with the script's keys.
    pub fn named(&self, name: &str, who: &Who) -> PlayerSpec {
        PlayerSpec {
            who: who.clone(),
            keys: Keys { name: Some(name.into()), ..self.player.keys.clone() },
        }
    }

    /// Finds out, before any game, whether a version and its companions can be written to `path`.
    pub fn check_destination(&self, path: &Path) -> Result<()> {
        self.writer.check(path)?;
        self.script.source().check_rewritable()?;
        let (own, ending) =
            if self.script.source().is_java() { ("Java", "java") } else { ("Rhai", "rhai") };
        ensure!(
            is_java(path) == self.script.source().is_java(),
            "the new version is {own}, so give it a name that ends in .{ending}"
        );
        Companions::at(path, &self.script, &self.writer).map(drop)
    }

    /// Writes a version in the encoding, and with the line ends, of the original.
    pub fn write(&self, path: &Path, version: &Script) -> Result<()> {
        let original =
            if let Who::File(path) = &self.player.who { fs_err::read(path)? } else { Vec::new() };
        let bytes = encode_like(&original, version.source().text());
        Companions::at(path, version, &self.writer)?.save(&bytes, &self.writer, self.lab.listener)
    }
}
