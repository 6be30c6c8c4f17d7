//! The sorted list behind a `Roster`, tuned to be refilled from a query on every tick.
//!
//! The loops over a query use `fold` and `for_each`, which Bevy compiles to a tight loop for each table.

use crate::{
    map::Team,
    sim::{Bot, BotId},
};

/// The entry of `index_by_id` for a bot that is not in the list.
const ABSENT: u32 = u32::MAX;

/// Bots sorted by team and then by id, with constant-time lookup by id.
#[derive(Clone, Default)]
pub(super) struct SortedBots {
    bots: Vec<Bot>,
    attacker_count: usize,
    /// For each id, the index in `bots`, or [`ABSENT`].
    index_by_id: Vec<u32>,
    /// Whether `bots` is known to be sorted by [`Bot::strategy_key`] too.
    is_sorted_by_strategy: bool,
}

impl SortedBots {
    #[inline]
    pub(super) fn all(&self) -> &[Bot] {
        &self.bots
    }

    #[inline]
    pub(super) fn get_team_bots(&self, team: Team) -> &[Bot] {
        let (attackers, defenders) = self.bots.split_at(self.attacker_count);
        match team {
            Team::Attacker => attackers,
            Team::Defender => defenders,
        }
    }

    #[inline]
    pub(super) fn get(&self, id: BotId) -> Option<&Bot> {
        let index = *self.index_by_id.get(id.index())?;
        self.bots.get(index as usize)
    }

    #[inline]
    pub(super) fn get_index(&self, id: BotId) -> usize {
        self.index_by_id[id.index()] as usize
    }

    #[inline]
    pub(super) fn is_sorted_by_strategy(&self) -> bool {
        self.is_sorted_by_strategy
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&self.bots[..]) + size_of_val(&self.index_by_id[..])
    }

    /// Replaces the contents by `bots`, which may be in any order. `removed_bots` is a hint that
    /// avoids a sort when those bots are the only change of membership.
    #[inline]
    pub(super) fn replace_bots(&mut self, bots: impl Iterator<Item = Bot> + Clone, removed_bots: &[Bot]) {
        if !removed_bots.is_empty() {
            self.remove(removed_bots);
        }
        if !self.try_update_in_place(bots.clone()) {
            self.rebuild(bots);
        }
    }

    /// Removes `removed_bots`, with one block copy for each gap.
    fn remove(&mut self, removed_bots: &[Bot]) {
        let mut gaps = Vec::new();
        for bot in removed_bots {
            if let Some(index) = self.index_by_id.get_mut(bot.id.index())
                && *index != ABSENT
            {
                gaps.push(*index as usize);
                *index = ABSENT;
            }
        }
        gaps.sort_unstable();
        let Some(&first_gap) = gaps.first() else {
            return;
        };

        for (closed_gap_count, &gap) in gaps.iter().enumerate() {
            let block_end = gaps.get(closed_gap_count + 1).copied().unwrap_or(self.bots.len());
            self.bots.copy_within(gap + 1..block_end, gap - closed_gap_count);
        }
        self.bots.truncate(self.bots.len() - gaps.len());
        for (bot, index) in self.bots[first_gap..].iter().zip(first_gap as u32..) {
            self.index_by_id[bot.id.index()] = index;
        }
        self.attacker_count = self.bots.partition_point(|bot| bot.team == Team::Attacker);
    }

    /// Overwrites each listed bot with its new state. Returns false, and leaves the list to be rebuilt,
    /// if any bot was added or removed, or has changed its team or kind.
    #[inline]
    fn try_update_in_place(&mut self, bots: impl Iterator<Item = Bot>) -> bool {
        let listed_bots = &mut self.bots[..];
        let index_by_id = &self.index_by_id[..];
        let mut has_unlisted_bot = false;
        let bot_count = bots.fold(0, |bot_count, bot| {
            let index = index_by_id.get(bot.id.index());
            match index.and_then(|&index| listed_bots.get_mut(index as usize)) {
                Some(listed_bot) if listed_bot.strategy_key() == bot.strategy_key() => *listed_bot = bot,
                _ => has_unlisted_bot = true,
            }
            bot_count + 1
        });
        bot_count == listed_bots.len() && !has_unlisted_bot
    }

    /// Rebuilds the list from `bots` with a counting sort.
    #[inline]
    fn rebuild(&mut self, bots: impl Iterator<Item = Bot> + Clone) {
        // Pass 1: store each bot's team, temporarily, as its entry in `index_by_id`.
        let index_by_id = &mut self.index_by_id;
        index_by_id.fill(ABSENT);
        let attacker_count = bots.clone().fold(0, |attacker_count, Bot { id, team, .. }| {
            if id.index() >= index_by_id.len() {
                index_by_id.resize(id.index() + 1, ABSENT);
            }
            index_by_id[id.index()] = team as u32;
            attacker_count + u32::from(team == Team::Attacker)
        });
        self.attacker_count = attacker_count as usize;

        // Pass 2: in order of id, replace each team by the next free index in that team's section.
        let mut next_index_by_team = [0, attacker_count];
        for entry in index_by_id.iter_mut() {
            if *entry != ABSENT {
                let next_index = &mut next_index_by_team[*entry as usize];
                *entry = *next_index;
                *next_index += 1;
            }
        }

        // Pass 3: write each bot to its index.
        let bot_count = next_index_by_team[Team::Defender] as usize;
        match bots.clone().next() {
            Some(placeholder) => self.bots.resize(bot_count, placeholder),
            None => self.bots.clear(),
        }
        let sorted_bots = &mut self.bots[..];
        let index_by_id = &index_by_id[..];
        bots.for_each(|bot| sorted_bots[index_by_id[bot.id.index()] as usize] = bot);
        self.is_sorted_by_strategy = sorted_bots.is_sorted_by_key(Bot::strategy_key);
    }
}
