//! The names of the files in a results folder.

pub const MANIFEST_FILE: &str = "run.json";
/// Holds the progress of `tune`, `train` and `advise`, which comes before there is a record.
pub const TUNING_FOLDER: &str = "tuning";
pub const GAMES_FILE: &str = "games.csv";
pub const SCRIPTS_FOLDER: &str = "scripts";
/// What bots printed before they forfeited.
pub const FORFEITS_FOLDER: &str = "forfeits";
/// What `analyse` found, if it was run.
pub const ANALYSIS_FOLDER: &str = "analysis";
/// The key to the aliases of `report --anonymous`. It stays when the results beside it are replaced.
pub const NAMES_FILE: &str = "names.csv";

// What is derived from the record.
pub const PAIRINGS_FILE: &str = "pairings.csv";
pub const STANDINGS_FILE: &str = "standings.csv";
pub const ANALYSIS_FILE: &str = "analysis.csv";
pub const PDN_FILE: &str = "games.pdn";
pub const WON_ENDINGS_FILE: &str = "won_endings.csv";
pub const COST_FILE: &str = "cost.csv";
pub const POSITIONS_FILE: &str = "positions.csv";
pub const CHARTS_FOLDER: &str = "charts";
pub const TABLES_FOLDER: &str = "tables";
pub const PAGE_FILE: &str = "report.html";
pub const GRADES_FILE: &str = "grades.csv";
pub const UPLOAD_FILE: &str = "upload.csv";
pub const FEEDBACK_FOLDER: &str = "feedback";
