//! The loop that opens links, hands them work, and notices their loss.

use std::collections::BTreeMap;
use std::time::Duration;

use perfectplay_problem::{Method, Refusal, RefusalCode};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::{self, Instant, MissedTickBehavior};
use tokio_util::task::AbortOnDropHandle;
use tonic::Status;

use super::discovery::Discovery;
use super::in_flight::LinkId;
use super::in_flight::{Batch, Cost, InFlight};
use super::link::{Link, LinkEvent, LinkKind, Loss, Replica, Reporter, Results};
use crate::Error;
use crate::net::Cluster;

const TICK: Duration = Duration::from_millis(50);
/// How long the first costly work waits for all replicas to be found, so that it reaches them all.
const DISCOVERY_WAIT: Duration = Duration::from_millis(300);
/// How long nothing is sent after a link breaks. Others may have broken with it, and a delivery
/// that went from one to the next would be blamed for them all.
const RESEND_DELAY: Duration = Duration::from_millis(100);
/// A gap this long between ticks means that this process was stopped, as by Ctrl-Z.
const OWN_PAUSE: Duration = Duration::from_secs(1);

/// Starts a dispatcher, which gives an outcome to every position that is sent to it. Dropping the
/// handle cancels the work.
pub(crate) fn start<K: LinkKind>(
    kind: K,
    cluster: &Cluster,
) -> (UnboundedSender<Batch<K::Answer>>, AbortOnDropHandle<()>) {
    let (sender, batches) = mpsc::unbounded_channel();
    let (events, incoming) = mpsc::unbounded_channel();
    let dispatcher = Dispatcher {
        kind,
        method: cluster.method,
        retry_for: cluster.retry_for,
        in_flight: InFlight::new(),
        discovery: Discovery::new(cluster.targets.clone()),
        links: BTreeMap::new(),
        links_opened: 0,
        events,
        discovery_ends: None,
        last_progress: Instant::now(),
        last_error: None,
        last_awake: Instant::now(),
        resend_at: Instant::now(),
    };
    (sender, AbortOnDropHandle::new(tokio::spawn(dispatcher.run(batches, incoming))))
}

struct Dispatcher<K: LinkKind> {
    kind: K,
    method: Method,
    retry_for: Duration,
    in_flight: InFlight<K::Answer>,
    discovery: Discovery,
    links: BTreeMap<LinkId, Link>,
    links_opened: u64,
    events: UnboundedSender<(LinkId, LinkEvent<K::Answer>)>,
    discovery_ends: Option<Instant>,
    /// When a replica last answered, or work came while there was none.
    last_progress: Instant,
    /// Why the last attempt failed. The loss of a link that had worked is no failed attempt.
    last_error: Option<Error>,
    last_awake: Instant,
    resend_at: Instant,
}

impl<K: LinkKind> Dispatcher<K> {
    async fn run(
        mut self,
        mut batches: UnboundedReceiver<Batch<K::Answer>>,
        mut events: UnboundedReceiver<(LinkId, LinkEvent<K::Answer>)>,
    ) {
        let mut ticks = time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut has_sender = true;
        let refusal = loop {
            tokio::select! {
                Some((link, event)) = events.recv() => match event {
                    LinkEvent::Opened(replica) => self.add_replica(link, replica),
                    LinkEvent::Replied(results) => self.record(link, results),
                    LinkEvent::Lost(loss) => self.lose(link, loss),
                },
                Some(lookup) = self.discovery.finish_lookup() => {
                    if let Err(error) = lookup {
                        self.note_error(error);
                    }
                }
                batch = batches.recv(), if has_sender => match batch {
                    Some(batch) => self.accept(batch),
                    None => has_sender = false,
                },
                _ = ticks.tick(), if !self.in_flight.is_empty() => {}
            }
            if !has_sender && self.in_flight.is_empty() {
                return;
            }
            self.discount_own_pause();
            self.drop_silent_links();
            self.assign();
            if let Some(refusal) = self.reason_to_give_up() {
                break refusal;
            }
            self.open_links();
        };
        self.links.clear();
        self.in_flight.refuse_all(&refusal);
        while let Some(batch) = batches.recv().await {
            batch.refuse(&refusal);
        }
    }

    fn accept(&mut self, batch: Batch<K::Answer>) {
        if self.in_flight.is_empty() {
            self.last_progress = Instant::now();
            self.forget_error();
        }
        self.in_flight.add(batch);
    }

    fn add_replica(&mut self, id: LinkId, replica: Replica) {
        if self.replicas().any(|known| known.name == replica.name) {
            self.links.remove(&id);
            return;
        }
        let Some(link) = self.links.get_mut(&id) else { return };
        tracing::debug!(server = link.route.name, replica = replica.name, "found a replica");
        link.note_open(replica);
        self.discovery.note_replica(&link.route);
        if !K::USES_EVERY_REPLICA {
            self.links.retain(|&other, _| other == id);
        }
    }

    fn replicas(&self) -> impl Iterator<Item = &Replica> {
        self.links.values().filter_map(|link| link.replica.as_ref())
    }

    fn record(&mut self, id: LinkId, results: Results<K::Answer>) {
        let Some(link) = self.links.get_mut(&id) else { return };
        (link.last_heard, self.last_progress) = (Instant::now(), Instant::now());
        link.has_answered = true;
        self.discovery.note_reply(&link.route);
        self.forget_error();
        for (position, outcome) in results {
            if let Some(sent_on) = self.in_flight.record(position, outcome)
                && let Some(link) = self.links.get_mut(&sent_on)
            {
                link.unload();
            }
        }
    }

    fn lose(&mut self, id: LinkId, Loss { error, is_orderly }: Loss) {
        let is_open = self.links.get(&id).is_some_and(|link| link.replica.is_some());
        if is_open && K::LONGEST_SILENCE.is_none() {
            // With no heartbeats to go by, the replica counts as having answered until now.
            self.record(id, Vec::new());
        }
        let Some(link) = self.links.remove(&id) else { return };
        if link.is_busy() {
            tracing::info!(%error, "lost a replica with work in flight; resending");
            self.resend_at = Instant::now() + RESEND_DELAY;
        }
        let blame = if is_orderly { None } else { Some(error.to_string()) };
        self.in_flight.take_back(id, blame.as_deref());
        let had_worked = link.has_answered && !error.is_final();
        self.discovery.note_loss(&link.route, &error, had_worked);
        if had_worked {
            self.forget_error();
        } else {
            self.note_error(error);
        }
    }

    /// Refused credentials say more than any later error, and no success elsewhere undoes them.
    fn is_last_error_final(&self) -> bool {
        self.last_error.as_ref().is_some_and(Error::is_final)
    }

    fn note_error(&mut self, error: Error) {
        if self.last_error.as_ref().is_none_or(|last| error.replaces(last)) {
            self.last_error = Some(error);
        }
    }

    fn forget_error(&mut self) {
        if !self.is_last_error_final() {
            self.last_error = None;
        }
    }

    fn discount_own_pause(&mut self) {
        let now = Instant::now();
        if now - self.last_awake > OWN_PAUSE {
            self.last_progress = now;
            for link in self.links.values_mut() {
                link.last_heard = now;
            }
        }
        self.last_awake = now;
    }

    fn drop_silent_links(&mut self) {
        let Some(longest) = K::LONGEST_SILENCE else { return };
        let is_silent = |link: &Link| link.is_busy() && link.last_heard.elapsed() > longest;
        while let Some((&id, link)) = self.links.iter().find(|(_, link)| is_silent(link)) {
            let status = Status::unknown(format!("no heartbeat for {longest:?}"));
            self.lose(id, Loss::of(&link.route, &status));
        }
    }

    fn assign(&mut self) {
        while let Some(next) = self.in_flight.peek() {
            if Instant::now() < self.resend_at
                || (next.cost == Cost::Costly && self.may_find_more_soon())
            {
                return;
            }
            let able = self
                .links
                .iter_mut()
                .filter_map(|(&id, link)| Some((link.fullness(&next)?, id, link)));
            let Some((_, id, link)) = able.min_by_key(|&(fullness, ..)| fullness) else { return };
            if let Some(message) = self.in_flight.assign_to(id, self.method) {
                link.send(message, next.must_go_alone);
            }
        }
    }

    fn may_find_more_soon(&mut self) -> bool {
        let is_opening = self.links.values().any(|link| link.replica.is_none());
        if !(self.discovery.may_have_many_replicas() && (is_opening || self.discovery.is_looking()))
        {
            return false;
        }
        let now = Instant::now();
        now < *self.discovery_ends.get_or_insert(now + DISCOVERY_WAIT)
    }

    /// Looks for more replicas, if there is work that one could take.
    fn open_links(&mut self) {
        let may_find_one = self.discovery.may_have_many_replicas() || self.links.is_empty();
        let needs_one = K::USES_EVERY_REPLICA || self.replicas().next().is_none();
        let has_work = self.in_flight.peek().is_some()
            || self.links.values().any(|link| link.credit.has_surplus());
        if !(has_work && may_find_one && needs_one) {
            return;
        }
        self.discovery.start_lookups_if_due();
        for route in self.discovery.take_due_routes() {
            let on_route = || self.links.values().filter(|link| link.route.name == route.name);
            let known = on_route().filter(|link| link.replica.is_some()).count();
            let opening = on_route().count() - known;
            // A proxy that takes turns must give one of these to a new replica, if it has one.
            for _ in opening..=known {
                self.links_opened += 1;
                let link = LinkId(self.links_opened);
                let reporter = Reporter { link, events: self.events.clone() };
                self.links.insert(link, Link::open(self.kind.clone(), route.clone(), reporter));
            }
        }
    }

    fn reason_to_give_up(&self) -> Option<Refusal> {
        let may_get_answers =
            self.replicas().next().is_some() || self.discovery.has_promising_route();
        if self.in_flight.is_empty() || may_get_answers {
            return None;
        }
        let error = self.last_error.as_ref()?;
        let cause = if error.is_final() && self.discovery.is_refused_everywhere() {
            error.to_string()
        } else if self.last_progress.elapsed() >= self.retry_for {
            format!("no replica answered for {:?} (--retry-for): {error}", self.retry_for)
        } else {
            return None;
        };
        Some(Refusal::new(RefusalCode::Unsolved, cause))
    }
}
