//! Finds the loops of a graph of blocks, since WebAssembly has nested loops and no `goto`.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Block, Code, Exit};

const MOST_DEPTH: usize = 24;

/// Blocks in an order in which every jump goes forwards, or to an entry of a loop around it.
pub(crate) enum Piece {
    Block(Block),
    /// Its entries, and its body.
    Loop(Vec<Block>, Vec<Piece>),
}

impl Piece {
    pub(crate) fn entries(&self) -> &[Block] {
        match self {
            Self::Block(block) => std::slice::from_ref(block),
            Self::Loop(entries, _) => entries,
        }
    }
}

fn successors(code: &Code, block: Block) -> impl DoubleEndedIterator<Item = Block> {
    match code.blocks[block.0].1 {
        Exit::Jump(next) => [Some(next), None],
        Exit::Branch(_, yes, no) => [Some(yes), Some(no)],
        Exit::Done | Exit::Fail(_) => [None; 2],
    }
    .into_iter()
    .flatten()
}

/// Nothing if the loops are nested too deeply.
pub(crate) fn nest(code: &Code) -> Option<Vec<Piece>> {
    nest_within(code, &(0..code.blocks.len()).map(Block).collect(), &[Block(0)], MOST_DEPTH)
}

/// The pieces of the blocks in `all`, leaving out the jumps to its `entries`.
fn nest_within(
    code: &Code,
    all: &BTreeSet<Block>,
    entries: &[Block],
    depth: usize,
) -> Option<Vec<Piece>> {
    let next =
        |block| successors(code, block).filter(|to| all.contains(to) && !entries.contains(to));
    // Kosaraju's method: one search for the order in which blocks finish, and one against the jumps.
    let (mut finished, mut sources) = (Vec::new(), BTreeMap::<Block, Vec<Block>>::new());
    let mut stack = Vec::from_iter(entries.iter().map(|&entry| (entry, next(entry))));
    while let Some((block, rest)) = stack.last_mut() {
        match rest.next_back() {
            Some(to) => {
                let known = sources.entry(to).or_default();
                known.push(*block);
                if known.len() == 1 {
                    stack.push((to, next(to)));
                }
            }
            None => finished.extend(stack.pop().map(|(block, _)| block)),
        }
    }
    let sources_of = |block: &Block| sources.get(block).into_iter().flatten().copied();
    let (mut placed, mut pieces) = (BTreeSet::new(), Vec::new());
    for &first in finished.iter().rev() {
        let (mut members, mut unseen) = (BTreeSet::new(), vec![first]);
        while let Some(block) = unseen.pop() {
            if placed.insert(block) {
                members.insert(block);
                unseen.extend(sources_of(&block));
            }
        }
        if members.len() > 1 || members.len() == 1 && next(first).any(|to| to == first) {
            let is_entry = |block: &Block| sources_of(block).any(|from| !members.contains(&from));
            let inner = Vec::from_iter(members.iter().copied().filter(is_entry));
            let body = nest_within(code, &members, &inner, depth.checked_sub(1)?)?;
            pieces.push(Piece::Loop(inner, body));
        } else {
            pieces.extend(members.into_iter().map(Piece::Block));
        }
    }
    Some(pieces)
}
