//! Background tasks, whose results the GUI polls.

use std::{
    sync::{Mutex, mpsc},
    time::Duration,
};

use super::backend;

/// A handle that receives the results of a background task. Dropping it does not cancel the task.
pub(crate) struct BackgroundTask<T> {
    /// The mutex makes the handle `Sync`, as a Bevy resource must be.
    receiver: Mutex<mpsc::Receiver<T>>,
}

impl<T: Send + 'static> BackgroundTask<T> {
    /// Runs `task`, which has one result, on a new thread.
    pub(crate) fn spawn(task: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::spawn_streaming(|send_result| send_result(task()))
    }

    /// Runs `task` on the shared thread pool. This suits tasks that are spawned many times a second.
    pub(crate) fn spawn_in_pool(task: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        backend::spawn_in_pool(move || _ = sender.send(task()));
        Self { receiver: Mutex::new(receiver) }
    }

    /// Runs `task` on a new thread, and passes it a callback that sends any number of results.
    pub(crate) fn spawn_streaming(task: impl FnOnce(&(dyn Fn(T) + Sync)) + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        backend::spawn(move || task(&|result| _ = sender.send(result)));
        Self { receiver: Mutex::new(receiver) }
    }

    /// The next result, or `None` if none arrives within `timeout`.
    pub(crate) fn receive_with_timeout(&self, timeout: Duration) -> Option<T> {
        let receiver = self.receiver.lock().ok()?;
        backend::receive_with_timeout(&receiver, timeout)
    }

    /// The latest result since the previous poll. Sets `task` to `None` once the task has finished.
    pub(crate) fn poll_latest(task: &mut Option<Self>) -> Option<T> {
        let receiver = task.as_mut()?.receiver.get_mut().ok()?;
        let mut latest = None;
        loop {
            match receiver.try_recv() {
                Ok(result) => latest = Some(result),
                Err(mpsc::TryRecvError::Empty) => return latest,
                Err(mpsc::TryRecvError::Disconnected) => break,
            }
        }
        *task = None;
        latest
    }
}
