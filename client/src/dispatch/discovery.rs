//! Keeps track of the addresses behind the servers' names, and of when to try each.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::Instant;

use crate::Error;
use crate::net::{Backoff, Route, Target};

/// How often names are resolved and proxies probed, while work waits for a replica.
const INTERVAL: Duration = Duration::from_secs(1);

type Lookup = Result<Vec<Arc<Route>>, Error>;

/// What is known of one route.
struct RouteState {
    route: Arc<Route>,
    target: usize,
    backoff: Backoff,
    /// When to open links on it next; never, once it has refused the credentials.
    next_probe: Option<Instant>,
    /// It worked the last time, or has yet to have its first try.
    is_promising: bool,
}

impl RouteState {
    fn is_due(&self) -> bool {
        self.next_probe.is_some_and(|next| next <= Instant::now())
    }

    fn probe_after(&mut self, wait: Duration) {
        if let Some(next_probe) = &mut self.next_probe {
            *next_probe = Instant::now() + wait;
        }
    }
}

pub(super) struct Discovery {
    targets: Arc<[Target]>,
    /// By name.
    routes: HashMap<String, RouteState>,
    lookups: JoinSet<(usize, Lookup)>,
    next_lookup: Instant,
    rounds_of_lookups: u64,
}

impl Discovery {
    pub(super) fn new(targets: Arc<[Target]>) -> Self {
        Self {
            targets,
            routes: HashMap::new(),
            lookups: JoinSet::new(),
            next_lookup: Instant::now(),
            rounds_of_lookups: 0,
        }
    }

    pub(super) fn may_have_many_replicas(&self) -> bool {
        !matches!(*self.targets, [Target::Embedded(_)])
    }

    /// Whether a name is being resolved, or a route is about to be probed.
    pub(super) fn is_looking(&self) -> bool {
        !self.lookups.is_empty() || self.routes.values().any(RouteState::is_due)
    }

    /// Whether some server is owed a try before the work is given up. Addresses that appear later
    /// are not, or a name that keeps changing could put that off for ever.
    pub(super) fn has_promising_route(&self) -> bool {
        let is_first_lookup_running = self.rounds_of_lookups == 1 && !self.lookups.is_empty();
        let is_owed = |state: &RouteState| state.is_promising && state.next_probe.is_some();
        is_first_lookup_running || self.routes.values().any(is_owed)
    }

    pub(super) fn is_refused_everywhere(&self) -> bool {
        self.routes.values().all(|state| state.next_probe.is_none())
    }

    pub(super) fn start_lookups_if_due(&mut self) {
        if Instant::now() < self.next_lookup || !self.lookups.is_empty() {
            return;
        }
        self.next_lookup = Instant::now() + INTERVAL;
        self.rounds_of_lookups += 1;
        for target in 0..self.targets.len() {
            let targets = Arc::clone(&self.targets);
            self.lookups.spawn(async move { (target, targets[target].routes().await) });
        }
    }

    /// Waits for a lookup to end, if one is running, and takes in the routes that it has found.
    pub(super) async fn finish_lookup(&mut self) -> Option<Result<(), Error>> {
        let (target, lookup) = self.lookups.join_next().await?.ok()?;
        Some(lookup.map(|routes| self.replace_routes(target, routes)))
    }

    fn replace_routes(&mut self, target: usize, routes: Vec<Arc<Route>>) {
        self.routes.retain(|name, state| {
            state.target != target || routes.iter().any(|route| route.name == *name)
        });
        for route in routes {
            self.routes.entry(route.name.clone()).or_insert(RouteState {
                route,
                target,
                backoff: Backoff::default(),
                next_probe: Some(Instant::now()),
                is_promising: self.rounds_of_lookups == 1,
            });
        }
    }

    /// The routes on which links should be opened now.
    pub(super) fn take_due_routes(&mut self) -> Vec<Arc<Route>> {
        let mut due = Vec::new();
        for state in self.routes.values_mut().filter(|state| state.is_due()) {
            state.probe_after(INTERVAL);
            due.push(Arc::clone(&state.route));
        }
        due
    }

    /// A route with one replica may be a proxy with more, so it is probed again at once.
    pub(super) fn note_replica(&mut self, route: &Route) {
        if let Some(state) = self.routes.get_mut(&route.name) {
            state.probe_after(Duration::ZERO);
        }
    }

    pub(super) fn note_reply(&mut self, route: &Route) {
        if let Some(state) = self.routes.get_mut(&route.name) {
            state.backoff = Backoff::default();
        }
    }

    pub(super) fn note_loss(&mut self, route: &Route, error: &Error, had_worked: bool) {
        let Some(state) = self.routes.get_mut(&route.name) else { return };
        state.is_promising = had_worked;
        if error.is_final() {
            state.next_probe = None;
        } else {
            let wait = state.backoff.next_wait();
            state.probe_after(wait);
        }
    }
}
