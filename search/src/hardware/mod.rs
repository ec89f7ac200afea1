//! Host processors, links and chips in simulated time.
//!
//! With one job at a time the three take turns, and time is a running sum ([`single`]). With more they
//! overlap, and time is a queue of events ([`cluster`]).

pub(crate) mod cluster;
mod events;
mod meter;
pub(crate) mod single;

use chipsim::evaluation::{Evaluation, Network};
use chipsim::{Frame, LinkError, Port, Request, Simulator};
use cluster::Cluster;
use corosensei::stack::DefaultStack;
pub(crate) use meter::{Costs, Meter};

use crate::{Handoff, Limits, Machine, Part, SearchError, SimTime, Statistics, Trace};

/// Why a line of the search unwinds without a score.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A limit was reached.
    Stopped,
    /// A cutoff above has made the line needless.
    Cancelled,
    Failed(Box<SearchError>),
}

impl<E: Into<LinkError>> From<E> for Halt {
    fn from(error: E) -> Halt {
        Halt::Failed(Box::new(error.into().into()))
    }
}

/// What a machine keeps of its chips from one search to the next.
pub(crate) struct Chips {
    port: Option<Port>,
    /// The network that the port's chip holds.
    network: Option<Network>,
    simulator: Simulator,
    /// Stacks for the strands of a parallel search. Mapping thousands anew would delay every `stop`.
    stacks: Vec<DefaultStack>,
}

/// The jobs that a machine can have out at once.
pub(crate) fn job_slots(machine: &Machine) -> usize {
    match machine.search.handoff {
        Handoff::Plies => (machine.chip.count * machine.chip.queue_depth) as usize,
        Handoff::Moves => 1,
        Handoff::None => 0,
    }
}

impl Chips {
    pub fn new(machine: &Machine, simulator: Simulator) -> Result<Chips, LinkError> {
        let port =
            (job_slots(machine) == 1).then(|| Port::new(machine.chip_settings(), simulator)).transpose()?;
        Ok(Chips { port, network: None, simulator, stacks: Vec::new() })
    }

    /// Makes the next search load its network whole, as a new machine's would.
    pub fn forget(&mut self) {
        self.network = None;
    }

    /// The frames that the port's chip needs. A network is large, so one that the chip holds is not sent
    /// again, but for the first frame, which clears the chip's memory.
    fn frames_needed(&mut self, evaluation: &Evaluation) -> usize {
        let held = self.network.take();
        let Evaluation::Net(network) = evaluation else { return usize::MAX };
        self.network = Some(network.clone());
        if held.is_some_and(|held| held.is(network)) { 1 } else { usize::MAX }
    }
}

/// The hardware during one search.
pub(crate) struct Hardware {
    pub meter: Meter,
    pub cluster: Option<Cluster>,
    chips: Chips,
    chip_count: u64,
}

impl Hardware {
    /// Starts the clock, and loads the evaluation into the chips.
    pub fn start(
        machine: &Machine,
        chips: Chips,
        evaluation: &Evaluation,
        limits: &Limits,
        trace: Option<Trace>,
    ) -> Result<Hardware, LinkError> {
        let meter = Meter::new(machine, limits, trace);
        let mut hardware = Hardware { meter, cluster: None, chips, chip_count: machine.units(Part::Chip) };
        let frames = Request::load(evaluation).map(|request| request.encode());
        let needed = hardware.chips.frames_needed(evaluation);
        if let Some(port) = &mut hardware.chips.port {
            port.watch(limits.interrupt.clone())?;
            for frame in frames.take(needed) {
                single::cross(&mut hardware.meter, &frame, "table frame");
                port.send(frame)?;
            }
        } else if job_slots(machine) > 1 {
            let frames: Vec<Frame> = frames.collect();
            hardware.cluster =
                Some(Cluster::new(machine, hardware.chips.simulator, &frames, &mut hardware.meter)?);
        }
        Ok(hardware)
    }

    pub fn stacks(&mut self) -> &mut Vec<DefaultStack> {
        &mut self.chips.stacks
    }

    /// Stops every chip at the present moment. `work` is what the host has done and not yet spent time on.
    pub fn stop(&mut self, work: SimTime) -> Result<(), LinkError> {
        match &mut self.cluster {
            Some(cluster) => cluster.stop(&mut self.meter, work),
            None => single::work(&mut self.meter, work),
        }
        self.read_counters()
    }

    /// Brings the statistics up to date with the chips' counters.
    pub fn read_counters(&mut self) -> Result<(), LinkError> {
        if let Some(port) = &mut self.chips.port {
            self.meter.statistics.chips += &port.take_counters()?;
        }
        self.cluster.as_mut().map_or(Ok(()), |cluster| cluster.count_cancelled_work(&mut self.meter))
    }

    pub fn statistics(&self) -> Statistics {
        let mut statistics = self.meter.statistics.clone();
        statistics.elapsed = self.meter.now;
        match &self.cluster {
            Some(cluster) => cluster.leave_out_the_future(self.meter.now, &mut statistics),
            None => {
                statistics.chip_waiting_for_link = statistics.link_busy * self.chip_count;
                statistics.chip_waiting_for_host = statistics.host_busy * self.chip_count;
            }
        }
        statistics
    }

    pub fn into_parts(self) -> (Chips, Option<Trace>) {
        (self.chips, self.meter.trace)
    }
}
