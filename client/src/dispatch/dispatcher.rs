//! The loop that finds replicas, hands them work and notices their loss.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use perfectplay_proto::wire;
use perfectplay_solver::{Method, Refusal, RefusalCode};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinSet;
use tokio::time::{self, Instant, MissedTickBehavior};
use tonic::Status;

use super::in_flight::{Batch, InFlight};
use super::link::{Event, LONGEST_SILENCE, Link, LinkId, Loss, Replica};
use crate::Error;
use crate::net::{Backoff, Route, Target};

const TICK: Duration = Duration::from_millis(50);
/// How often names are resolved and proxies probed, while work waits for a replica.
const DISCOVERY_INTERVAL: Duration = Duration::from_secs(1);
/// How long the first costly work waits for all replicas to be found, so that it reaches them all.
const DISCOVERY_WAIT: Duration = Duration::from_millis(300);
/// How long nothing is sent after a stream breaks. Others may have broken with it, and a delivery
/// that went from one to the next would be blamed for them all.
const RESEND_DELAY: Duration = Duration::from_millis(100);
/// A gap this long between ticks means that this process was stopped, as by Ctrl-Z.
const OWN_PAUSE: Duration = Duration::from_secs(1);

type Lookup = Result<Vec<Arc<Route>>, Error>;

/// What is known of one route.
struct RouteState {
    route: Arc<Route>,
    target: usize,
    backoff: Backoff,
    /// When to open streams on it next; never, once it has refused the credentials.
    next_probe: Option<Instant>,
}

struct Dispatcher {
    targets: Arc<[Target]>,
    method: Method,
    retry_for: Duration,
    in_flight: InFlight,
    links: BTreeMap<LinkId, Link>,
    links_opened: u64,
    routes: HashMap<String, RouteState>,
    events: UnboundedSender<Event>,
    lookups: JoinSet<(usize, Lookup)>,
    next_lookup: Instant,
    discovery_ends: Option<Instant>,
    /// When a replica last answered, or work came while there was none.
    last_progress: Instant,
    /// Why the last attempt failed. The loss of a stream that had worked is no failed attempt.
    last_error: Option<Error>,
    last_awake: Instant,
    resend_at: Instant,
}

/// Answers every batch, until the sender is gone.
pub(crate) async fn run(
    targets: Arc<[Target]>,
    method: Method,
    retry_for: Duration,
    mut batches: UnboundedReceiver<Batch>,
) {
    let (events, mut incoming) = mpsc::unbounded_channel();
    let mut dispatcher = Dispatcher {
        targets,
        method,
        retry_for,
        in_flight: InFlight::default(),
        links: BTreeMap::new(),
        links_opened: 0,
        routes: HashMap::new(),
        events,
        lookups: JoinSet::new(),
        next_lookup: Instant::now(),
        discovery_ends: None,
        last_progress: Instant::now(),
        last_error: None,
        last_awake: Instant::now(),
        resend_at: Instant::now(),
    };
    let mut ticks = time::interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut has_sender = true;
    let refusal = loop {
        tokio::select! {
            Some(event) = incoming.recv() => dispatcher.handle(event),
            Some(Ok((target, routes))) = dispatcher.lookups.join_next() => {
                dispatcher.update_routes(target, routes);
            }
            batch = batches.recv(), if has_sender => match batch {
                Some(batch) => dispatcher.accept(batch),
                None => has_sender = false,
            },
            _ = ticks.tick(), if !dispatcher.in_flight.is_empty() => {}
        }
        if !has_sender && dispatcher.in_flight.is_empty() {
            return;
        }
        dispatcher.discount_own_pause();
        dispatcher.drop_silent_links();
        dispatcher.assign();
        if let Some(refusal) = dispatcher.reason_to_give_up() {
            break refusal;
        }
        dispatcher.discover();
    };
    std::mem::take(&mut dispatcher.in_flight).refuse_all(&refusal);
    drop(dispatcher);
    while let Some(batch) = batches.recv().await {
        batch.refuse(&refusal);
    }
}

impl Dispatcher {
    fn accept(&mut self, batch: Batch) {
        if self.in_flight.is_empty() {
            self.last_progress = Instant::now();
            self.last_error.take_if(|error| !error.is_final());
        }
        self.in_flight.add(batch);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Opened(id, replica) => self.add_replica(id, replica),
            Event::Lost(id, loss) => self.lose(id, loss),
            Event::Reply(id, reply) => {
                let Some(link) = self.links.get_mut(&id) else { return };
                (link.last_heard, self.last_progress) = (Instant::now(), Instant::now());
                link.has_answered = true;
                self.last_error.take_if(|error| !error.is_final());
                if let Some(state) = self.routes.get_mut(&link.route.name) {
                    state.backoff = Backoff::default();
                }
                let read = wire::read_results(&reply, |position, outcome| {
                    let sent_on = self.in_flight.record(position, outcome);
                    if let Some(link) = sent_on.and_then(|sent_on| self.links.get_mut(&sent_on)) {
                        link.unload();
                    }
                });
                if let Err(malformed) = read {
                    self.lose(id, Loss::of(&self.links[&id].route, &malformed.into()));
                }
            }
        }
    }

    fn add_replica(&mut self, id: LinkId, replica: Replica) {
        let is_known = self
            .links
            .values()
            .filter_map(|link| link.replica.as_ref())
            .any(|known| known.name == replica.name);
        if is_known {
            self.links.remove(&id);
        } else if let Some(link) = self.links.get_mut(&id) {
            tracing::debug!(server = link.route.name, replica = replica.name, "found a replica");
            link.replica = Some(replica);
            // Where there was one, there may be more.
            if let Some(RouteState { next_probe: Some(next_probe), .. }) =
                self.routes.get_mut(&link.route.name)
            {
                *next_probe = Instant::now();
            }
        }
    }

    fn lose(&mut self, id: LinkId, Loss { error, is_orderly }: Loss) {
        let Some(link) = self.links.remove(&id) else { return };
        if link.is_busy() {
            tracing::info!(%error, "lost a replica with work in flight; resending");
            self.resend_at = Instant::now() + RESEND_DELAY;
        }
        self.in_flight.take_back(id, (!is_orderly).then(|| error.to_string()).as_deref());
        if let Some(state) = self.routes.get_mut(&link.route.name) {
            let wait = state.backoff.next_wait();
            state.next_probe =
                state.next_probe.filter(|_| !error.is_final()).map(|_| Instant::now() + wait);
        }
        if link.has_answered && !error.is_final() {
            self.last_error.take_if(|error| !error.is_final());
        } else {
            self.note(error);
        }
    }

    fn note(&mut self, error: Error) {
        self.last_error = self.last_error.take().filter(Error::is_final).or(Some(error));
    }

    fn discount_own_pause(&mut self) {
        let now = Instant::now();
        if now - std::mem::replace(&mut self.last_awake, now) > OWN_PAUSE {
            self.last_progress = now;
            self.links.values_mut().for_each(|link| link.last_heard = now);
        }
    }

    fn drop_silent_links(&mut self) {
        let is_silent = |link: &Link| link.is_busy() && link.last_heard.elapsed() > LONGEST_SILENCE;
        while let Some((&id, link)) = self.links.iter().find(|(_, link)| is_silent(link)) {
            let loss = Loss::of(
                &link.route,
                &Status::unknown(format!("no heartbeat for {LONGEST_SILENCE:?}")),
            );
            self.lose(id, loss);
        }
    }

    fn assign(&mut self) {
        while let Some(next) = self.in_flight.peek() {
            if Instant::now() < self.resend_at || (next.is_costly && self.is_discovering()) {
                return;
            }
            let able = self
                .links
                .iter_mut()
                .filter_map(|(&id, link)| Some((link.fullness(next.must_go_alone)?, id, link)));
            let Some((_, id, link)) = able.min_by_key(|&(fullness, ..)| fullness) else { return };
            self.in_flight
                .assign_to(id, self.method)
                .into_iter()
                .for_each(|message| link.send(message, next.must_go_alone));
        }
    }

    fn is_discovering(&mut self) -> bool {
        let now = Instant::now();
        let is_due = |state: &RouteState| state.next_probe.is_some_and(|next| next <= now);
        let is_looking =
            !self.lookups.is_empty() || self.is_opening() || self.routes.values().any(is_due);
        self.may_have_many()
            && is_looking
            && now < *self.discovery_ends.get_or_insert(now + DISCOVERY_WAIT)
    }

    fn may_have_many(&self) -> bool {
        !matches!(*self.targets, [Target::Embedded(_)])
    }

    fn is_opening(&self) -> bool {
        self.links.values().any(|link| link.replica.is_none())
    }

    /// Looks for more replicas, if work is waiting for one.
    fn discover(&mut self) {
        if self.in_flight.peek().is_none() || !(self.may_have_many() || self.links.is_empty()) {
            return;
        }
        let now = Instant::now();
        if now >= self.next_lookup && self.lookups.is_empty() {
            self.next_lookup = now + DISCOVERY_INTERVAL;
            for target in 0..self.targets.len() {
                let targets = Arc::clone(&self.targets);
                self.lookups.spawn(async move { (target, targets[target].routes().await) });
            }
        }
        for state in self
            .routes
            .values_mut()
            .filter(|state| state.next_probe.is_some_and(|next| next <= now))
        {
            let on_route =
                || self.links.values().filter(|link| link.route.name == state.route.name);
            let known = on_route().filter(|link| link.replica.is_some()).count();
            let opening = on_route().count() - known;
            state.next_probe = Some(now + DISCOVERY_INTERVAL);
            // A proxy that takes turns must give one of these to a replica that is new, if it has
            // one.
            for _ in opening..=known {
                self.links_opened += 1;
                let id = LinkId(self.links_opened);
                self.links
                    .insert(id, Link::open(id, Arc::clone(&state.route), self.events.clone()));
            }
        }
    }

    fn update_routes(&mut self, target: usize, routes: Lookup) {
        let routes = match routes {
            Ok(routes) => routes,
            Err(error) => return self.note(error),
        };
        self.routes.retain(|name, state| {
            state.target != target || routes.iter().any(|route| route.name == *name)
        });
        for route in routes {
            let state = || RouteState {
                route: Arc::clone(&route),
                target,
                backoff: Backoff::default(),
                next_probe: Some(Instant::now()),
            };
            self.routes.entry(route.name.clone()).or_insert_with(state);
        }
    }

    fn reason_to_give_up(&self) -> Option<Refusal> {
        let error = self.last_error.as_ref().filter(|_| !self.in_flight.is_empty())?;
        let cause = if self.links.values().any(|link| link.replica.is_some()) {
            return None;
        } else if self.routes.values().all(|state| state.next_probe.is_none()) && error.is_final() {
            error.to_string()
        } else if self.last_progress.elapsed() >= self.retry_for {
            format!("no replica answered for {:?} (--retry-for): {error}", self.retry_for)
        } else {
            return None;
        };
        Some(Refusal::new(RefusalCode::Unsolved, cause))
    }
}
