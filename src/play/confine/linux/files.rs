//! The Landlock rules. They also keep a process from looking into any other through `/proc`.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, RulesetStatus, make_bitflags, path_beneath_rules,
};

const VERSION: ABI = ABI::V1;

pub fn ruleset(
    readable: &[PathBuf],
    scratch: Option<&Path>,
) -> Result<RulesetCreated, RulesetError> {
    let in_scratch = make_bitflags!(AccessFs::{
        ReadFile | ReadDir | WriteFile | MakeReg | MakeDir | RemoveFile | RemoveDir
    });
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules(scratch, in_scratch))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile))
}

/// Holds the calling thread to the rules. Only now is `/proc/self` the right process's folder.
pub fn restrict(ruleset: RulesetCreated) -> io::Result<()> {
    let own = path_beneath_rules(["/proc/self"], AccessFs::ReadFile | AccessFs::ReadDir);
    match ruleset.add_rules(own).and_then(RulesetCreated::restrict_self) {
        Ok(status) if status.ruleset == RulesetStatus::FullyEnforced => Ok(()),
        _ => Err(io::Error::from_raw_os_error(libc::EOPNOTSUPP)),
    }
}
