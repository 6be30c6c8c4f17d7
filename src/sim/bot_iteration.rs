//! Fast iteration over all bots, for the systems whose cost grows with the bot count.

use std::ops::Range;

use bevy::{
    ecs::query::{IterQueryData, QueryItem},
    prelude::*,
    tasks::{ComputeTaskPool, TaskPool},
};

use super::IsBot;
use crate::map::Team;

/// The number of bots in one parallel task.
pub(super) const BATCH_SIZE: usize = 4096;

/// The smallest cost at which work is split over threads. One unit is a `smart-random` decision.
pub(super) const MIN_PARALLEL_COST: usize = 4 * BATCH_SIZE;

/// Whether work of this estimated `cost` is faster on several threads.
#[inline]
pub(super) fn should_parallelize(cost: usize) -> bool {
    cost >= MIN_PARALLEL_COST && rayon::current_num_threads() > 1
}

/// Calls `visit` for every bot, in unspecified order, and in parallel if there are enough bots.
#[inline]
pub(super) fn par_for_each_bot<D: IterQueryData>(
    bots: &mut Query<D, IsBot>,
    visit: impl Fn(QueryItem<D>) + Send + Sync + Clone,
) {
    if should_parallelize(bots.count()) {
        ComputeTaskPool::get_or_init(TaskPool::default);
        bots.par_iter_mut().for_each(visit);
    } else {
        for_each_bot(bots, visit);
    }
}

/// Calls `visit` for every bot, on this thread.
///
/// Bevy's `fold` compiles to a tight loop for each table, whereas a `for` loop over a query checks
/// for the end of the table at every item.
#[inline]
pub(super) fn for_each_bot<D: IterQueryData>(
    bots: &mut Query<D, IsBot>,
    mut visit: impl FnMut(QueryItem<D>),
) {
    bots.iter_mut().fold(
        (),
        #[inline(always)]
        |(), bot| visit(bot),
    );
}

/// Splits a table's `Team` column into maximal runs of one team, and yields each run's team and rows.
#[inline]
pub(super) fn chunk_by_team(teams: &[Team]) -> impl Iterator<Item = (Team, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let team = *teams.get(start)?;
        let rows = start..start + count_leading(&teams[start..], team);
        start = rows.end;
        Some((team, rows))
    })
}

/// The length of the prefix of `teams` that equals `team`. Compares 64 items at a time without
/// branching, which the compiler vectorizes.
#[inline]
fn count_leading(teams: &[Team], team: Team) -> usize {
    const CHUNK_SIZE: usize = 64;
    let is_uniform =
        |chunk: &&[Team; CHUNK_SIZE]| chunk.iter().fold(true, |all_equal, &item| all_equal & (item == team));
    let (chunks, _) = teams.as_chunks();
    let chunked_count = CHUNK_SIZE * chunks.iter().take_while(is_uniform).count();
    chunked_count + teams[chunked_count..].iter().take_while(|&&item| item == team).count()
}
