//! A player as the user writes it: `WHO[,key=value...]`.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plylab_common::text::{shell, shown};
use plylab_script::Library;

use super::Keys;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    File(PathBuf),
    /// A name to be looked up among the shipped heuristics, which no folder hides. If it is none of
    /// them, it may be a folder's.
    Shipped(String),
    Random,
    Perfect,
    Mcts,
    Human,
    /// A Python file that defines `move`.
    Python {
        file: PathBuf,
        /// Its author's folder, if all of that is the bot's own.
        project: Option<PathBuf>,
    },
    /// A folder, zip or jar with a class that implements `referee.Player`.
    Java(PathBuf),
    /// What follows `tcp://`.
    Tcp(String),
    /// What follows `rmi://`.
    Rmi(String),
    /// A program and its arguments, to be run in `folder`.
    Exec {
        words: Vec<String>,
        folder: PathBuf,
    },
    /// A student who sent nothing that can play. It fails to load, and says why.
    NoEntry {
        sent: PathBuf,
        why: String,
    },
}

impl Who {
    /// The refusal of a command that needs one.
    pub const MCTS_HAS_NO_HEURISTIC: &str = "`mcts` has no heuristic, since it judges a move by \
        random games; give a .rhai or .java file or a shipped heuristic";

    /// A Python bot or a script, as the file's name says.
    pub fn of_file(file: PathBuf) -> Self {
        match file.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("py") && !file.is_dir() => {
                Self::Python { file, project: None }
            }
            _ => Self::File(file),
        }
    }

    /// Files are looked for from `folder`.
    fn parse(text: &str, folder: &Path) -> Result<Self> {
        let path = folder.join(text);
        Ok(if text.is_empty() {
            bail!("a player needs a script, a shipped heuristic or an address before its keys")
        } else if let Some(address) = after_prefix(text, "tcp://") {
            Self::Tcp(address.into())
        } else if let Some(address) = after_prefix(text, "rmi://") {
            Self::Rmi(address.into())
        } else if let Some(project) = after_prefix(text, "java:").map(str::trim) {
            ensure!(!project.is_empty(), "java: needs a folder, a zip or a jar");
            Self::Java(folder.join(project))
        } else if text.contains("://") {
            bail!("`{text}` is not an address that can be played; use tcp:// or rmi://")
        } else if path.is_file() || text.contains(['.', '/', '\\']) {
            Self::of_file(path)
        } else {
            match text.to_lowercase().as_str() {
                "random" => Self::Random,
                "perfect" => Self::Perfect,
                "mcts" if !may_hold_entries(&path) => Self::Mcts,
                "human" => Self::Human,
                // A folder's name must keep its capitals.
                _ if path.is_dir() => Self::Shipped(text.into()),
                name => Self::Shipped(name.into()),
            }
        })
    }

    /// The folder below `base` that it names, if it names one.
    pub fn folder(&self, base: &Path, library: Library) -> Option<PathBuf> {
        let path = match self {
            Self::File(path) => path.clone(),
            Self::Shipped(name) if !library.has(name) => base.join(name),
            _ => return None,
        };
        path.is_dir().then_some(path)
    }

    /// The file or the project that it is.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Python { file: path, .. } | Self::Java(path) => Some(path),
            _ => None,
        }
    }

    /// The file that it is, or those that its command may name.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Exec { words, folder } => words.iter().map(|word| folder.join(word)).collect(),
            _ => Vec::from_iter(self.path().map(Into::into)),
        }
    }

    /// Whether it is a program with a search of its own, here or on another machine.
    pub fn is_bot(&self) -> bool {
        matches!(
            self,
            Self::Python { .. } | Self::Java(_) | Self::Tcp(_) | Self::Rmi(_) | Self::Exec { .. }
        )
    }

    /// Whether it is a bot that somebody else has started.
    pub fn is_address(&self) -> bool {
        matches!(self, Self::Tcp(_) | Self::Rmi(_))
    }

    /// `referee.Player` has no way to tell a bot its time.
    pub fn is_told_its_time(&self) -> bool {
        !matches!(self, Self::Java(_) | Self::Rmi(_))
    }

    pub fn is_script(&self) -> bool {
        matches!(self, Self::File(_) | Self::Shipped(_))
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) | Self::Python { file, .. } | Self::NoEntry { sent: file, .. } => {
                shown(file).display().fmt(f)
            }
            Self::Java(project) => write!(f, "java:{}", shown(project).display()),
            Self::Shipped(name) => f.write_str(name),
            Self::Random => f.write_str("random"),
            Self::Perfect => f.write_str("perfect"),
            Self::Mcts => f.write_str("mcts"),
            Self::Human => f.write_str("human"),
            Self::Tcp(address) => write!(f, "tcp://{address}"),
            Self::Rmi(address) => write!(f, "rmi://{address}"),
            Self::Exec { words, .. } => write!(f, "exec:{}", shell::join(words)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSpec {
    pub who: Who,
    /// The player's own keys, before it inherits any.
    pub keys: Keys,
}

impl PlayerSpec {
    /// A player on the command line.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_in(text, Path::new(""))
    }

    /// A player whose files are relative to `folder`.
    pub fn parse_in(text: &str, folder: &Path) -> Result<Self> {
        let (who, keys) = split(text, folder).with_context(|| format!("bad player `{text}`"))?;
        let keys = parse_keys(keys).with_context(|| format!("bad player `{text}`"))?;
        Ok(Self { who, keys })
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.who.fmt(f)?;
        self.keys.pairs().try_for_each(|(key, value)| write!(f, ",{key}={value}"))
    }
}

fn split<'a>(text: &'a str, folder: &Path) -> Result<(Who, &'a str)> {
    // A file's name may hold commas, so the longest prefix that names one wins.
    let ends = std::iter::once(text.len()).chain(text.rmatch_indices(',').map(|(at, _)| at));
    for (file, keys) in ends.map(|end| text.split_at(end)) {
        if folder.join(file).is_file() || file.contains(',') && folder.join(file).is_dir() {
            return Ok((Who::of_file(folder.join(file)), keys));
        }
        let project = after_prefix(file, "java:").filter(|project| !project.is_empty());
        if let Some(project) = project.map(|it| folder.join(it)).filter(|it| it.exists()) {
            return Ok((Who::Java(project), keys));
        }
    }
    let text = text.trim();
    if let Some(rest) = after_prefix(text, "exec").filter(|rest| rest.starts_with([':', ','])) {
        let (keys, command) = rest.split_once(':').context("exec needs `:` and then a command")?;
        return Ok((Who::Exec { words: split_command(command)?, folder: folder.into() }, keys));
    }
    let (who, keys) = text.split_once(',').unwrap_or((text, ""));
    Ok((Who::parse(who.trim(), folder)?, keys))
}

/// Whether it is a folder, other than one of results.
fn may_hold_entries(path: &Path) -> bool {
    path.is_dir() && !path.join("run.json").is_file()
}

fn split_command(command: &str) -> Result<Vec<String>> {
    let words = shell::split(command).context("the command has a quote that is not closed")?;
    ensure!(!words.is_empty(), "exec: needs a command");
    Ok(words)
}

fn parse_keys(text: &str) -> Result<Keys> {
    let (mut keys, mut seen) = (Keys::default(), Vec::new());
    for pair in text.split(',').map(str::trim).filter(|pair| !pair.is_empty()) {
        let (key, value) =
            pair.split_once('=').with_context(|| format!("`{pair}` is not key=value"))?;
        ensure!(!seen.contains(&key.trim()), "`{key}` is given twice");
        seen.push(key.trim());
        keys.set(key, value)?;
    }
    Ok(keys)
}

fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::seeded;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn exec_takes_the_whole_rest_as_its_command() {
        let spec = PlayerSpec::parse("exec,name=x,time=5 s:python3 'my bot.py' a,b=c:d").unwrap();
        let words = ["python3", "my bot.py", "a,b=c:d"].map(String::from).to_vec();
        assert_eq!(spec.who, Who::Exec { words, folder: PathBuf::new() });
        assert_eq!(
            (spec.keys.name.as_deref(), spec.keys.words()),
            (Some("x"), vec!["time=5s".into()])
        );
    }

    #[test]
    fn an_existing_file_keeps_its_commas() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("Doe, J.rhai");
        std::fs::write(&file, "").unwrap();
        let spec = PlayerSpec::parse_in("Doe, J.rhai,depth=3,KING=2", folder.path()).unwrap();
        assert_eq!(
            (spec.who, spec.keys.words().join(" ")),
            (Who::File(file), "depth=3 KING=2".into())
        );
    }

    #[test]
    fn no_folder_hides_a_shipped_heuristic() {
        let (here, library) = (tempfile::tempdir().unwrap(), Library::for_tests());
        let folder_of = |name| {
            PlayerSpec::parse_in(name, here.path()).unwrap().who.folder(here.path(), library)
        };
        for name in library.all().map(|shipped| shipped.name).chain(["Class"]) {
            std::fs::create_dir_all(here.path().join(name)).unwrap();
            assert_eq!(folder_of(name), (name == "Class").then(|| here.path().join(name)));
        }
        assert!(folder_of("./example").is_some());
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("example,depth", "`depth` is not key=value"),
            ("example,depth=0", "from 1 to 1,000"),
            ("example,depth=2,depth=3", "given twice"),
            ("example,time=5", "a number and a unit"),
            ("example,algoritm=fast", "did you mean `algorithm`"),
            ("exec:", "needs a command"),
            ("java:", "needs a folder"),
            ("java:bot,class=a-b", "not the name of a Java class"),
            ("http://localhost", "use tcp:// or rmi://"),
        ] {
            let message = format!("{:#}", PlayerSpec::parse(text).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_limit_of_ones_own_shuts_out_the_others_but_not_the_clock() {
        let common = parse_keys("depth=6,timeout=1s,width=3").unwrap();
        let inherited = parse_keys("time=50ms").unwrap().inherit(&common);
        assert_eq!(inherited.words().join(" "), "time=50ms timeout=1s width=3");
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn whatever_parses_survives_being_written_out(
            text in r"\PC*|(example|Random|bot.py|java:a|exec:a 'b c'|tcp://h:1)(,(depth|time|timeout|shuffle|K)=(3|2ms|no|none))*"
        ) {
            if let Ok(spec) = PlayerSpec::parse(&text) {
                prop_assert_eq!(PlayerSpec::parse(&spec.to_string()).unwrap(), spec);
            }
        }
    }
}
