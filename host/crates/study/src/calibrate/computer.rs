//! This computer: its processor's name, how much of it the program gets, and a hand-over between two threads.

use std::env::consts::ARCH;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam::channel::bounded;
use shakmaty::{Chess, Position};
use sysinfo::{CpuRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Systems count a program's time in ticks of up to 16 ms.
const SHORTEST_WATCH: Duration = Duration::from_millis(500);
const MOST_HAND_OVERS: usize = 1_000_000;

pub fn processor() -> String {
    let brand = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        Some(system.cpus().first()?.brand().split_whitespace().collect::<Vec<_>>().join(" "))
    });
    brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| format!("an unnamed {ARCH} processor"))
}

/// Does some work, and gives the share of its wall time in which the program ran.
pub fn with_share<T>(work: impl FnOnce() -> T) -> (T, Option<f64>) {
    let (before, start) = (processor_time(), Instant::now());
    let (done, wall) = (work(), start.elapsed());
    let used = processor_time().zip(before).map(|(after, before)| after.saturating_sub(before));
    (done, used.filter(|_| wall >= SHORTEST_WATCH).map(|used| used.div_duration_f64(wall).min(1.0)))
}

fn processor_time() -> Option<Duration> {
    let (mut system, us) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let time = ProcessRefreshKind::nothing().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[us]), false, time);
    Some(Duration::from_millis(system.process(us)?.accumulated_cpu_time()))
}

/// The median time in which a position goes to a waiting thread and an answer comes back, over about `duration`.
pub fn hand_over_us(duration: Duration) -> Result<f64> {
    let ((ask, questions), (answer, answers)) = (bounded::<Chess>(1), bounded(1));
    let helper = move || questions.iter().try_for_each(|position| answer.send(position.us()));
    thread::Builder::new().spawn(helper).context("cannot start a thread")?;
    let (position, start, mut times) = (Chess::default(), Instant::now(), Vec::new());
    while times.is_empty() || (start.elapsed() < duration && times.len() < MOST_HAND_OVERS) {
        let sent = Instant::now();
        ask.send(position.clone())?;
        answers.recv()?;
        times.push(sent.elapsed());
    }
    times.sort_unstable();
    Ok(1e6 * times[times.len() / 2].as_secs_f64())
}
