//! The signal that something which pages show has changed.

use tokio::sync::watch;

/// It says nothing of what has changed: each page's stream looks for itself. Clones share it.
#[derive(Clone, Default)]
pub struct News(watch::Sender<()>);

impl News {
    pub fn announce(&self) {
        self.0.send_replace(());
    }

    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.0.subscribe()
    }

    pub fn has_listeners(&self) -> bool {
        self.0.receiver_count() > 0
    }
}
