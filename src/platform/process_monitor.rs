//! Measures another process from outside, so that the process needs no cooperation.

use std::time::Duration;

#[cfg(not(target_family = "wasm"))]
pub(super) use native::ProcessMonitor;
#[cfg(target_family = "wasm")]
pub(super) use web::ProcessMonitor;

/// What a process has used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ResourceUsage {
    /// The resident set size.
    pub(crate) memory_bytes: u64,
    /// The sum over all threads, since the process started.
    pub(crate) cpu_time: Duration,
}

#[cfg(not(target_family = "wasm"))]
mod native {
    use std::io;

    use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, Signal, System};

    use super::{Duration, ResourceUsage};

    pub(in crate::platform) struct ProcessMonitor {
        system: System,
        process_id: Pid,
    }

    impl ProcessMonitor {
        pub(in crate::platform) fn new(process_id: u32) -> io::Result<Self> {
            let system = System::new().map_err(io::Error::other)?;
            Ok(Self { system, process_id: Pid::from_u32(process_id) })
        }

        pub(in crate::platform) fn measure_usage(&mut self) -> Option<ResourceUsage> {
            let process = self.refresh_process()?;
            let cpu_time = Duration::from_millis(process.accumulated_cpu_time());
            Some(ResourceUsage { memory_bytes: process.memory(), cpu_time })
        }

        pub(in crate::platform) fn interrupt(&mut self) {
            if let Some(process) = self.refresh_process() {
                process.kill_with(Signal::Interrupt);
            }
        }

        fn refresh_process(&mut self) -> Option<&Process> {
            let kind = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
            self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[self.process_id]), true, kind);
            self.system.process(self.process_id)
        }
    }
}

/// A page has no processes, but the command line is compiled for the web too.
#[cfg(target_family = "wasm")]
mod web {
    pub(in crate::platform) struct ProcessMonitor;

    impl ProcessMonitor {
        pub(in crate::platform) fn new(_process_id: u32) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub(in crate::platform) fn measure_usage(&mut self) -> Option<super::ResourceUsage> {
            None
        }

        pub(in crate::platform) fn interrupt(&mut self) {}
    }
}
