//! Supervised child processes, which exchange JSON messages with their parent on standard input and output.
//!
//! A message from the child is a record separator, a JSON text and a line feed, as in RFC 7464. The parent
//! copies any other output to its own standard output, so a `println!` in the child cannot corrupt a message.

use std::{
    io::{self, BufRead, BufReader, Write},
    process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};

use super::process_monitor::{ProcessMonitor, ResourceUsage};

const RECORD_SEPARATOR: u8 = 0x1e;

/// The number of unread lines at which the child's writes start to block.
const MAX_QUEUED_LINES: usize = 64;

/// The result of [`SupervisedProcess::poll_event`].
pub(crate) enum ProcessEvent<M> {
    Message(M),
    /// The child wrote a line that has no message.
    Output,
    /// The child wrote nothing within the timeout.
    Timeout,
    Exited(ExitStatus),
}

/// A child process that is killed when this handle is dropped.
pub(crate) struct SupervisedProcess {
    child: Child,
    stdin: ChildStdin,
    lines: Receiver<Vec<u8>>,
    monitor: ProcessMonitor,
}

impl SupervisedProcess {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let stdin = child.stdin.take().expect("standard input is piped");
        let stdout = child.stdout.take().expect("standard output is piped");
        let (sender, lines) = mpsc::sync_channel(MAX_QUEUED_LINES);
        let process = Self { monitor: ProcessMonitor::new(child.id())?, child, stdin, lines };
        std::thread::Builder::new().spawn(move || forward_lines(stdout, &sender))?;
        Ok(process)
    }

    /// Writes `message` to the child as one line of JSON. If the child has exited, the next
    /// [`Self::poll_event`] reports that.
    pub(crate) fn send_message(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        match self.stdin.write_all(&line) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }

    /// Waits up to `timeout` for the child's next line. Every line is reported before the exit.
    pub(crate) fn poll_event<M: DeserializeOwned>(
        &mut self,
        timeout: Duration,
    ) -> io::Result<ProcessEvent<M>> {
        let line = match self.lines.recv_timeout(timeout) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => return Ok(ProcessEvent::Timeout),
            Err(RecvTimeoutError::Disconnected) => return Ok(ProcessEvent::Exited(self.child.wait()?)),
        };
        let separator_index = line.iter().rposition(|&byte| byte == RECORD_SEPARATOR);
        let (output, record) = line.split_at(separator_index.unwrap_or(line.len()));
        if !output.is_empty() {
            // The reader of standard output, such as `head`, may have closed the pipe.
            _ = io::stdout().write_all(output);
        }
        match record.split_first() {
            // A record without a line feed was cut off by the child's exit.
            Some((_, json)) if json.ends_with(b"\n") => {
                Ok(ProcessEvent::Message(serde_json::from_slice(json)?))
            }
            _ => Ok(ProcessEvent::Output),
        }
    }

    /// Returns the child's memory and CPU time, or `None` if the child has exited.
    pub(crate) fn measure_usage(&mut self) -> Option<ResourceUsage> {
        self.monitor.measure_usage()
    }

    /// Sends SIGINT to the child. On Windows this does nothing: Ctrl-C reaches every process of the console.
    pub(crate) fn interrupt(&mut self) {
        self.monitor.interrupt();
    }
}

impl Drop for SupervisedProcess {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Sends each line of `stdout`, with its line feed, until the child exits or the receiver is dropped.
fn forward_lines(stdout: ChildStdout, sender: &SyncSender<Vec<u8>>) {
    let mut reader = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let byte_count = reader.read_until(b'\n', &mut line).unwrap_or(0);
        if byte_count == 0 || sender.send(line).is_err() {
            return;
        }
    }
}

/// In the child: writes `message` to the parent. Fails if the parent has exited.
pub(crate) fn send_to_parent(message: &impl Serialize) -> io::Result<()> {
    let mut record = vec![RECORD_SEPARATOR];
    serde_json::to_writer(&mut record, message)?;
    record.push(b'\n');
    io::stdout().write_all(&record)
}

/// In the child: waits for the parent's next message. Returns `None` once the parent has closed the pipe.
pub(crate) fn receive_from_parent<M: DeserializeOwned>() -> io::Result<Option<M>> {
    let mut line = String::new();
    if io::stdin().read_line(&mut line)? == 0 {
        return Ok(None);
    }
    Ok(Some(serde_json::from_str(&line)?))
}
