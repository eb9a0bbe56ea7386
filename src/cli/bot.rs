use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use plylab_engine::rules::RuleOptions;
use plylab_lab::jobs::SearchOptions;
use plylab_play::remote::{Address, BotServer, Bridge, RmiAddress, ServedPlayer, serve_stdio};
use plylab_play::{PlayerSpec, Venue, Who};
use serde_json::json;

use super::output::{note, say_json};
use super::{Context, Status};

/// Serve a player to a referee, over standard streams, TCP or Java RMI
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab bot mine.rhai --listen 7000\n  \
    plylab bot champion --rmi first\n  \
    plylab referee \"exec:plylab bot mine.rhai --stdio\" tcp://localhost:7000")]
pub struct Args {
    /// A script, a shipped heuristic or mcts; with no limit of its own it uses all the time it is given
    player: String,
    #[command(flatten)]
    transport: Transport,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Transport {
    /// Play one game on standard input and output
    #[arg(long)]
    stdio: bool,
    /// Play every referee that connects; on loopback, unless a host such as 0.0.0.0 is given
    #[arg(long, value_name = "[HOST:]PORT", value_parser = Address::parse)]
    listen: Option<Address>,
    /// Register for a Java referee, usually as first or second; on loopback unless a host is given
    #[arg(long, value_name = "[HOST[:PORT]/]NAME", value_parser = RmiAddress::parse)]
    rmi: Option<RmiAddress>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let spec = PlayerSpec::parse(&self.player)?;
        ensure!(
            !(self.transport.stdio && spec.who == Who::Human),
            "a person needs standard input for typing; use --listen or --rmi"
        );
        let (rules, mut wanted) = (context.rules()?, context.flags.options.rule_options());
        if self.transport.rmi.is_some() {
            Bridge::check(&rules)?;
            wanted = RuleOptions::from(rules);
        }
        let conditions = context.conditions(&self.search)?;
        let loader = conditions.loader(&context.host, Venue::Referee)?;
        let served =
            Arc::new(ServedPlayer::new(loader, spec, conditions.seed(), |text| note(text))?);
        let name = served.entrant_for_any(wanted)?.name().to_owned();
        match (&self.transport.listen, &self.transport.rmi) {
            (Some(address), _) => listen(served, &name, address, context),
            (_, Some(address)) => register(served, &name, address, context),
            _ => {
                serve_stdio(&served)?;
                Ok(if served.has_failed() { Status::Faulty } else { Status::Done })
            }
        }
    }
}

fn listen(
    served: Arc<ServedPlayer>,
    name: &str,
    address: &Address,
    context: &Context,
) -> Result<Status> {
    let server = BotServer::bind(address)?;
    announce(name, &format!("tcp://{}", server.address()?), "", context)?;
    server.serve(&served)
}

fn register(
    served: Arc<ServedPlayer>,
    name: &str,
    address: &RmiAddress,
    context: &Context,
) -> Result<Status> {
    let interrupt = context.catch_interrupt();
    let registered = Bridge::compile(&context.host)
        .and_then(|bridge| bridge.register(served, address, &interrupt));
    if interrupt.is_raised() {
        return Ok(Status::Interrupted);
    }
    let mut registration = registered.with_context(|| format!("cannot register as {address}"))?;
    announce(name, &address.to_string(), &format!(" ({})", registration.remark), context)?;
    registration.hold(&interrupt, |text| note(text)).map(|()| Status::Interrupted)
}

fn announce(name: &str, address: &str, remark: &str, context: &Context) -> Result<()> {
    note(format_args!("{name} is waiting for a referee at {address}{remark}"));
    if context.flags.json { say_json(&json!({ "name": name, "address": address })) } else { Ok(()) }
}
