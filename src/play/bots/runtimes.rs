//! What all the Python and Java bots of a job share. Each part is set up when it is first needed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Result, bail};

use super::java::Java;
use super::python::Python;
use super::{BotOrder, PreparedBot};
use crate::confine::Policy;
use crate::remote::{HelperFailed, ScratchFolder};
use crate::{Host, Who};

/// Something that is made once, or why it cannot be.
type Shared<T> = OnceLock<Result<T, String>>;

#[derive(Default)]
pub struct Runtimes {
    scratch: Shared<Arc<ScratchFolder>>,
    /// How many folders have been made in it.
    folders: AtomicUsize,
    python: Shared<Python>,
    java: Shared<Java>,
    prepared: Mutex<HashMap<BotOrder, Arc<PreparedBot>>>,
}

impl Runtimes {
    pub fn prepare(
        &self,
        order: BotOrder,
        host: &Host,
        policy: &Policy,
    ) -> Result<Arc<PreparedBot>> {
        if let Some(known) = self.prepared().get(&order) {
            return Ok(known.clone());
        }
        let scratch = shared(&self.scratch, || Ok(ScratchFolder::new(host.supervisor()?)?.into()))?;
        let new_folder = || -> PathBuf {
            scratch.path().join(self.folders.fetch_add(1, Ordering::Relaxed).to_string())
        };
        let (files, launch) = match &order.who {
            Who::Python { file, project } => {
                let source = Python::read(file, project.as_deref(), policy)?;
                let python = shared(&self.python, || Python::find(host, &new_folder()))?;
                python.prepare(source, order.memory, &new_folder(), policy)?
            }
            Who::Java(project) => {
                let source = Java::read(project, &order, host, policy)?;
                let java = shared(&self.java, || Java::find(host, &new_folder()))?;
                java.prepare(source, &order, &new_folder(), policy)?
            }
            other => bail!("`{other}` is neither a Python nor a Java bot"),
        };
        let bot = Arc::new(PreparedBot { files, launch, _scratch: scratch.clone() });
        Ok(self.prepared().entry(order).or_insert(bot).clone())
    }

    fn prepared(&self) -> MutexGuard<'_, HashMap<BotOrder, Arc<PreparedBot>>> {
        self.prepared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the system lacks is never a bot's fault.
fn shared<T>(cell: &Shared<T>, make: impl FnOnce() -> Result<T>) -> Result<&T, HelperFailed> {
    let made = cell.get_or_init(|| make().map_err(|error| format!("{error:#}")));
    made.as_ref().map_err(|cause| HelperFailed(cause.clone()))
}
