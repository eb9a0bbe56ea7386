//! Everything that the page can ask.

use anyhow::Result;
use serde::Deserialize;

use super::call::{Call, CallContext};
use super::live;
use super::workbench::{
    board, bots, figures, files, hello, history, jobs, play, problems, results, runs,
};

/// Declares [`AnyCall`], and for the page's types a table of each call's fields and reply.
macro_rules! calls {
    ($($name:ident => $module:ident::$call:ident,)+) => {
        /// As JSON it is such as `{"call": "read", "name": "mine.rhai"}`.
        #[derive(Deserialize)]
        #[serde(tag = "call")]
        #[expect(non_camel_case_types, reason = "these are the names that the page uses")]
        pub enum AnyCall {
            $($name($module::$call),)+
        }

        impl AnyCall {
            /// The reply, as JSON.
            pub fn answer(self, context: &CallContext<'_>) -> Result<Vec<u8>> {
                Ok(match self {
                    $(Self::$name(call) => serde_json::to_vec(&call.answer(context)?)?,)+
                })
            }
        }

        /// By name, what each call takes and what it gives.
        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[expect(dead_code, reason = "only its declaration is used")]
        pub struct Calls {
            $($name: ($module::$call, <$module::$call as Call>::Reply),)+
        }
    };
}

calls! {
    hello => hello::HelloCall,

    answer => live::AnswerCall,
    game => live::GameCall,

    read => files::ReadCall,
    save => files::SaveCall,
    create => files::CreateCall,
    rename => files::RenameCall,
    delete => files::DeleteCall,
    recover => files::RecoverCall,
    check => problems::CheckCall,
    allow => bots::AllowCall,

    position => board::PositionCall,
    inspect => board::InspectCall,
    figure => figures::FigureCall,
    play => play::PlayCall,
    stop_playing => play::StopPlayingCall,

    start => jobs::StartCall,
    resume => jobs::ResumeCall,
    stop => jobs::StopCall,
    runs => runs::RunsCall,
    run => results::RunCall,

    history => history::HistoryCall,
    restore => history::RestoreCall,
    add_idea => history::AddIdeaCall,
    use_tuned => history::UseTunedCall,
}
