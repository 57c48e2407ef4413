//! One pass: lists the positions and their moves, settles them, and stores them.

use parking_lot::Mutex;

use super::edges::{Edge, Predecessors, Successors};
use super::graph::{Column, KeyIndex, Keys};
use super::settle::{Best, settle};
use crate::depth_first::LOOKUP_STEPS;
use crate::values::TableView;
use crate::{Finish, Game, Lease, Move, NextMove, NoValue, Parts, Sequel, Side, Stop};

/// Larger passes of one game take turns. Smaller ones never wait, and little is lost if two overlap.
const LARGE_PASS: usize = 2_000;
const NODE_STEPS: usize = 40;

/// The finish of the state with the key `first`. The game's moves leave at most one state.
pub(crate) fn solve<G: Game>(
    game: &mut G,
    table: &mut TableView,
    large_pass: &Mutex<()>,
    first: &[u8],
) -> Result<Finish, G::Error> {
    game.fuel().spend(LOOKUP_STEPS + first.len())?;
    table.pause_if_due(game.fuel())?;
    let (mut turn, older_calls) = (None, game.call_count());
    loop {
        if let Some(known) = table.get(first, i64::MIN) {
            return Ok(Finish::unpack(known));
        }
        let mut pass = Pass::new(&table.lend(0)?, first)?;
        let most = if turn.is_some() { usize::MAX } else { LARGE_PASS };
        let is_whole = pass.list(game, table, most).map_err(|error| {
            let mut path = Parts::default();
            path.push(pass.keys.get(pass.best.items.len()));
            let hint = format!(
                "play can reach over {} positions, and with repeats all are listed",
                pass.keys.len()
            );
            game.explain(error, &path, Some(hint))
        });
        game.stop_calls(older_calls..game.call_count());
        if is_whole? {
            return Ok(pass.settle_and_store(game, table)?);
        }
        drop(pass);
        turn = Some(game.fuel().allowance().lock(large_pass)?);
    }
}

struct Pass {
    keys: Keys,
    index: KeyIndex,
    /// For each position whose moves are listed: the best of those that leave the pass, and how many
    /// do not.
    best: Column<Best>,
    open: Column<u32>,
    edges: Successors,
}

impl Pass {
    fn new(lease: &Lease, first: &[u8]) -> Result<Self, Stop> {
        let (mut keys, mut index) = (Keys::new(lease), KeyIndex::new(lease.clone()));
        index.add(&mut keys, first)?;
        let (best, open) = (Column::new(lease.clone()), Column::new(lease.clone()));
        Ok(Self { keys, index, best, open, edges: Successors::new(lease.clone()) })
    }

    /// Returns whether all positions are listed. It gives up once there are more than `most`.
    fn list<G: Game>(
        &mut self,
        game: &mut G,
        table: &mut TableView,
        most: usize,
    ) -> Result<bool, G::Error> {
        let (stuck, mut found) = (Finish::at_once(game.play().stuck()), Move::default());
        while self.best.items.len() < self.keys.len() {
            let (mut best, mut open, mut has_moves) = (Best::NONE, 0_u32, false);
            game.fuel().count(NODE_STEPS);
            game.start_moves(self.keys.get(self.best.items.len()), Side::Left)?;
            loop {
                table.pause_if_due(game.fuel())?;
                match game.next_move(&mut found)? {
                    NextMove::Found => has_moves = true,
                    NextMove::NoMore => break,
                    NextMove::Paused => continue,
                }
                game.fuel().count(2 * LOOKUP_STEPS);
                match self.follow(&found, table, stuck)? {
                    Some(reply) => _ = best.offer(reply.before(found.sequel, found.cost)?),
                    None => open += 1,
                }
                if self.keys.len() > most {
                    return Ok(false);
                }
            }
            if !has_moves {
                best.offer(stuck);
            }
            self.open.extend(&[open])?;
            self.best.extend(&[best])?;
        }
        Ok(true)
    }

    /// The finish after a move, if that is known. Otherwise the move becomes an edge.
    #[inline]
    fn follow(
        &mut self,
        found: &Move,
        table: &mut TableView,
        stuck: Finish,
    ) -> Result<Option<Finish>, Stop> {
        if !found.branches.is_empty() {
            return Err(NoValue::Chance.into());
        }
        let Some(key) = found.parts.iter().next() else { return Ok(Some(stuck)) };
        let node = match self.index.find(&self.keys, key) {
            Some(node) => node,
            None if let Some(known) = table.get(key, i64::MIN) => {
                return Ok(Some(Finish::unpack(known)));
            }
            None => self.index.add(&mut self.keys, key)?,
        };
        self.edges.push(Edge {
            node,
            is_again: found.sequel == Sequel::Again,
            cost: found.cost,
        })?;
        Ok(None)
    }

    /// Each stage frees what the next does not need.
    fn settle_and_store(self, game: &impl Game, table: &mut TableView) -> Result<Finish, Stop> {
        let (Self { keys, index, mut best, mut open, edges }, fuel) = (self, game.fuel());
        drop(index);
        let predecessors = Predecessors::of(edges, &open.items, table, fuel)?;
        settle(&mut best.items, &mut open.items, &predecessors, table, fuel)?;
        drop((predecessors, open));
        for (node, best) in best.items.iter().enumerate() {
            fuel.count(NODE_STEPS);
            table.insert(keys.get(node), best.get().pack())?;
            table.pause_if_due(fuel)?;
        }
        Ok(best.items[0].get())
    }
}
