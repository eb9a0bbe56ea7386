//! The app's own files, which are built into the program.

use std::sync::LazyLock;

use plylab_report::modules;
use plylab_report::viewer::{self, Module};

/// Every module under `app/`. A test says if one is missing.
pub const MODULES: &[Module] = modules!(
    "",
    [
        "app/core/clicks.js",
        "app/core/follow.js",
        "app/core/html.js",
        "app/core/server.js",
        "app/core/store.js",
        "app/core/widgets.js",
        "app/core/words.js",
        "app/editor/brackets.js",
        "app/editor/changes.js",
        "app/editor/completion.js",
        "app/editor/completion_list.js",
        "app/editor/declarations.js",
        "app/editor/editor.js",
        "app/editor/edits.js",
        "app/editor/find_bar.js",
        "app/editor/history.js",
        "app/editor/keys.js",
        "app/editor/line_bar.js",
        "app/editor/marks.js",
        "app/editor/problem_list.js",
        "app/editor/prose.js",
        "app/editor/reference.js",
        "app/editor/reference_search.js",
        "app/editor/search.js",
        "app/editor/sheet.js",
        "app/editor/syntax.js",
        "app/jobs/answers.js",
        "app/jobs/figures.js",
        "app/jobs/forms.js",
        "app/jobs/history.js",
        "app/jobs/orders.js",
        "app/jobs/outcome.js",
        "app/jobs/revising.js",
        "app/jobs/run_rows.js",
        "app/jobs/running.js",
        "app/live/live_board.js",
        "app/live/panels.js",
        "app/live/person.js",
        "app/live/state.js",
        "app/main.js",
        "app/workbench/board.js",
        "app/workbench/board_pane.js",
        "app/workbench/code_pane.js",
        "app/workbench/dialogs.js",
        "app/workbench/drafts.js",
        "app/workbench/figure_dialog.js",
        "app/workbench/file_list.js",
        "app/workbench/files.js",
        "app/workbench/findings.js",
        "app/workbench/header.js",
        "app/workbench/inspecting.js",
        "app/workbench/memory.js",
        "app/workbench/playing.js",
        "app/workbench/state.js",
        "app/workbench/toast.js",
        "app/workbench/transfer.js",
        "app/workbench/workbench.js",
    ]
);

static STYLE: LazyLock<String> = LazyLock::new(|| {
    [
        viewer::STYLE,
        include_str!("app/editor/editor.css"),
        include_str!("app/editor/reference.css"),
        include_str!("app/style/frame.css"),
        include_str!("app/style/write.css"),
        include_str!("app/style/results.css"),
        include_str!("app/style/live.css"),
    ]
    .concat()
});

pub fn page(token: &str, nonce: &str) -> String {
    include_str!("app/index.html").replace("{token}", token).replace("{nonce}", nonce)
}

/// The media type and the text of the style sheet, or of a module.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    if name == "style.css" {
        return Some(("text/css; charset=utf-8", &STYLE));
    }
    let module = MODULES.iter().chain(viewer::MODULES).find(|module| module.specifier == name)?;
    Some(("text/javascript; charset=utf-8", module.source))
}
