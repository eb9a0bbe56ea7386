//! `search`, for a bot.

use std::path::Path;

use anyhow::Result;
use plylab_common::text::{escape, grouped};
use plylab_engine::rules::{Playout, Rules};
use plylab_lab::{Conditions, Lab};
use plylab_play::bots::BotMove;
use plylab_play::{ClassList, Host, PlayerSpec, Venue, Who, is_zip};
use serde_json::{Value, json};

use super::output::{note, say, say_json};
use super::{Context, Status};

/// The bot in one student's folder or zip, if that is what `who` names. It joins `class`.
pub fn sent_in(who: &Who, host: &Host, class: &mut ClassList) -> Result<Option<Who>> {
    let zip = || who.path().filter(|path| who.is_script() && is_zip(path)).map(Into::into);
    let Some(sent) = who.folder(Path::new(""), host.library).or_else(zip) else { return Ok(None) };
    Ok(class.take_in_one(&sent, host)?.into_iter().map(|entry| entry.who).find(Who::is_bot))
}

pub fn run(
    lab: &Lab<'_>,
    bot: &PlayerSpec,
    class: &ClassList,
    playout: &Playout,
    conditions: &Conditions,
    context: &Context,
) -> Result<Status> {
    let (rules, mut loader) = (playout.rules(), conditions.loader(lab.host, Venue::Lab)?);
    loader.rules = *rules;
    loader.policy.set_class(class, &[]);
    match lab.ask_bot(&loader.load(bot, &drop)?, playout, conditions.seed())? {
        Ok(reply) if context.flags.json => say_json(&to_json(rules, &reply))?,
        Ok(reply) => say(to_text(rules, &reply))?,
        Err(failure) => {
            note(&failure);
            if let Some(position) = failure.position.as_ref().filter(|_| context.flags.json) {
                let (fen, log) = (&position.fen, &position.log);
                say_json(&json!({ "fen": fen, "error": failure.summary(), "log": log }))?;
            }
            return Ok(Status::Faulty);
        }
    }
    Ok(Status::Done)
}

/// It has the keys that a script's has. What a bot does not tell is null.
fn to_json(rules: &Rules, BotMove { chosen, info }: &BotMove) -> Value {
    let chosen = rules.move_text(chosen);
    json!({
        "move": chosen, "pv": [chosen], "depth": info.reported_depth, "nodes": info.nodes,
        "evals": null, "cutoffs": null, "ms": info.elapsed.as_secs_f64() * 1e3,
        "value": null, "win_in": null, "log": info.log,
    })
}

fn to_text(rules: &Rules, BotMove { chosen, info }: &BotMove) -> String {
    let mut lines = vec![format!("move   {}", rules.move_text(chosen))];
    lines.extend(info.reported_depth.map(|depth| format!("depth  {depth}")));
    lines.extend(info.nodes.map(|nodes| format!("nodes  {}", grouped(nodes))));
    lines.push(format!("time   {:.2} ms", info.elapsed.as_secs_f64() * 1e3));
    lines.extend(info.log.iter().map(|line| format!("log    {}", escape::terminal(line))));
    lines.join("\n")
}
