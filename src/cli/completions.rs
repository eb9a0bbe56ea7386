use anyhow::Result;
use clap_complete::Shell;

use super::Status;
use super::output::say;

/// Print a script that completes plylab's commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab completions fish > ~/.config/fish/completions/plylab.fish\n  source <(plylab completions bash)"
)]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, mut definition: clap::Command) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "plylab", &mut script);
        say(String::from_utf8_lossy(&script))?;
        Ok(Status::Done)
    }
}
