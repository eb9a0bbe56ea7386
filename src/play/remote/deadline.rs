//! A search that answers in time, however slow its script or busy its machine.
//!
//! It runs on a thread of its own and reports each depth as it is finished. If it fails to stop at
//! its deadline, the best move reported so far is played without it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Result;
use plylab_common::clock::Moment;
use plylab_common::text::{counted, grouped};
use plylab_common::{limits, threads};
use plylab_engine::board::Side;
use plylab_engine::rules::{Move, Playout};
use plylab_engine::search::{Algorithm, Interrupt, Limits, Pacer, SearchRequest, SearchResult};

use super::budget::GivenTime;
use super::protocol::SearchInfo;
use crate::{Keys, MovePlan, SearchPlayer, Searcher, TimeManager};

pub struct ChosenMove {
    pub chosen: Move,
    pub log: Vec<String>,
    /// As of the last depth that was finished.
    pub info: SearchInfo,
}

struct SearchTask {
    number: u32,
    playout: Playout,
    /// About how long a move takes, which decides the size of the search's tables.
    time: Duration,
    deadline: Moment,
    plan: Option<MovePlan>,
}

enum SearchUpdate {
    Log(Vec<String>),
    Depth(Move, SearchInfo),
    /// With the number of calls that failed, and took the example heuristic's value.
    Done(SearchResult, u64),
    Failed(anyhow::Error),
}

pub struct DeadlineSearch {
    tasks: Sender<SearchTask>,
    /// Each with the number of its task.
    updates: Receiver<(u32, SearchUpdate)>,
    asked: u32,
    time_manager: TimeManager,
    interrupt: Interrupt,
}

impl DeadlineSearch {
    /// The limits of `keys` replace those of `searcher`; with none, it uses the time that it is given.
    pub fn new(searcher: &Searcher, keys: &Keys, seed: u64) -> Result<Self> {
        let ((tasks, inbox), (outbox, updates)) = (mpsc::channel(), mpsc::channel());
        let (searcher, limits, interrupt) = (searcher.clone(), keys.limits(), Interrupt::default());
        let mut worker = SearchThread {
            searcher,
            limits,
            seed,
            player: None,
            outbox,
            interrupt: interrupt.clone(),
        };
        let work = move || inbox.iter().for_each(|task| worker.perform(&task));
        threads::with_deep_stack().spawn(work)?;
        let time_manager = TimeManager::new(keys.pacing.unwrap_or_default(), limits.time);
        Ok(Self { tasks, updates, asked: 0, time_manager, interrupt })
    }

    /// A move in an unfinished game, within the `given` time of the moment at which it was `asked` for.
    pub fn choose(
        &mut self,
        playout: Playout,
        asked: Moment,
        given: GivenTime,
    ) -> Result<ChosenMove> {
        let mut moves = playout.legal_moves();
        let info = SearchInfo { nodes: Some(0), depth: None };
        let mut choice = ChosenMove { chosen: moves.swap_remove(0), log: Vec::new(), info };
        if moves.is_empty() {
            return Ok(choice);
        }
        let plan = given.bank.map(|bank| self.time_manager.plan(bank, &playout));
        let time = given.bank.map_or(given.allowed(), |bank| bank.control.usual_share());
        let deadline = asked + plan.map_or(given.safe(), |plan| plan.most().min(given.safe()));
        let latest = deadline + given.margin() / 8;
        self.asked += 1;
        let _ = self.tasks.send(SearchTask { number: self.asked, playout, time, deadline, plan });
        while let Ok((number, update)) = self.updates.recv_timeout(latest - Moment::now()) {
            match update {
                // A script that failed after its move was played has still failed.
                SearchUpdate::Failed(error) => return Err(error),
                _ if number != self.asked => {}
                SearchUpdate::Log(log) => choice.log = log,
                SearchUpdate::Depth(best, info) => (choice.chosen, choice.info) = (best, info),
                SearchUpdate::Done(
                    SearchResult { mut line, score, depth, nodes, .. },
                    fallbacks,
                ) => {
                    if let Some(plan) = plan {
                        self.time_manager.record(plan, score, asked.elapsed());
                    }
                    let mut text =
                        format!("depth {depth}, value {score}, {} nodes", grouped(nodes));
                    if fallbacks > 0 {
                        let failed = counted(fallbacks, "evaluation");
                        text += &format!("; {failed} failed, and took the example's value");
                    }
                    choice.log.push(text);
                    let info = SearchInfo { nodes: Some(nodes), depth: Some(depth) };
                    return Ok(ChosenMove { chosen: line.swap_remove(0), info, ..choice });
                }
            }
        }
        choice.log.push("time is up; this is the best move so far".into());
        Ok(choice)
    }
}

impl Drop for DeadlineSearch {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}

struct SearchThread {
    searcher: Searcher,
    limits: Limits,
    seed: u64,
    /// Kept from move to move, with the side and the time that it was made for.
    player: Option<(Side, Duration, SearchPlayer)>,
    outbox: Sender<(u32, SearchUpdate)>,
    interrupt: Interrupt,
}

impl SearchThread {
    fn perform(&mut self, task: &SearchTask) {
        let outbox = self.outbox.clone();
        let notify = |update| _ = outbox.send((task.number, update));
        notify(SearchUpdate::Log(self.log_of(&task.playout)));
        let interrupt = self.interrupt.clone();
        let player = self.player_for(task.playout.position().turn, task.time);
        let mut plan = task.plan;
        let found = player.search(SearchRequest {
            pacer: plan.as_mut().map(|plan| plan as &mut dyn Pacer),
            cutoff: Some(task.deadline - Moment::now()),
            on_depth: Some(&|found| {
                let info = SearchInfo { nodes: Some(found.nodes), depth: Some(found.depth) };
                notify(SearchUpdate::Depth(found.line[0].clone(), info));
            }),
            ..SearchRequest::new(&task.playout, &interrupt)
        });
        notify(match found {
            Ok(Ok(analysis)) => SearchUpdate::Done(analysis, player.take_fallbacks()),
            Ok(Err(failure)) => SearchUpdate::Failed(failure.into()),
            Err(error) => SearchUpdate::Failed(error),
        });
    }

    /// What the script logs about the position that it faces. No search asks for that value, so a
    /// failure there does not forfeit.
    fn log_of(&self, playout: &Playout) -> Vec<String> {
        let (position, heuristic) = (playout.position(), &self.searcher.heuristic);
        let explain = || heuristic.explain(position, playout.plies(), position.turn).ok();
        let log = heuristic.logs().then(explain).flatten().map(|explained| explained.log);
        let lines = log.iter().flatten().flat_map(|entry| entry.lines());
        lines.take(limits::BOT_LOG_LINES - 1).map(Into::into).collect()
    }

    fn player_for(&mut self, side: Side, time: Duration) -> &mut SearchPlayer {
        self.player.take_if(|(made_for, longest, _)| *made_for != side || *longest < time);
        let (.., player) = self.player.get_or_insert_with(|| {
            let mut searcher = self.searcher.clone();
            searcher.settings.limits = self.limits;
            // The fast search deepens step by step anyway, and stays exact with no time of its own.
            if self.limits.depth.is_none() || searcher.settings.algorithm != Algorithm::Fast {
                searcher.settings.limits.time.get_or_insert(time);
            }
            (side, time, searcher.player(side, self.seed))
        });
        player
    }
}
