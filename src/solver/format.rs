//! Formats the solver's results as text, for the terminal, the GUI and the HTML reports.

use std::fmt;

use super::{GameValue, Mistake, OutcomeBounds, Resolution};
use crate::{
    map::Team,
    platform::pluralize::format_count,
    sim::{Intent, format_game_time},
};

impl GameValue {
    /// Describes the result for `team` of a move with this value, such as `loses in 3.1 s`.
    pub fn describe_for(self, team: Team) -> String {
        match (team, self) {
            (Team::Defender, Self::Caught(ticks)) => format!("loses in {}", format_game_time(ticks)),
            (Team::Defender, Self::Draw) => "escapes for ever".to_owned(),
            (Team::Defender, Self::Escaped(ticks)) => format!("gets out in {}", format_game_time(ticks)),
            (Team::Attacker, Self::Caught(ticks)) => format!("catches it in {}", format_game_time(ticks)),
            (Team::Attacker, Self::Draw) => "never catches it".to_owned(),
            (Team::Attacker, Self::Escaped(ticks)) => format!("lets it out in {}", format_game_time(ticks)),
        }
    }
}

/// Formats as `tick 212: left loses in 3.1 s; up escapes for ever`.
impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let describe_intent = |intent: Intent| intent.map_or("standing still", Into::into);
        let (played_intent, played_value) = self.played;
        let (best_intent, best_value) = self.best;
        write!(formatter, "tick {}: {}", self.tick, describe_intent(played_intent))?;
        if self.proven_tick > self.tick + 1 {
            write!(formatter, ", or a later move before tick {},", self.proven_tick)?;
        }
        write!(
            formatter,
            " {}; {} {}",
            played_value.describe_for(self.team),
            describe_intent(best_intent),
            best_value.describe_for(self.team)
        )?;
        if !self.is_exact {
            write!(formatter, " (bounds)")?;
        }
        Ok(())
    }
}

impl OutcomeBounds {
    /// A sentence that says which team wins and when, in a match that ends after `tick_limit` ticks.
    pub fn describe(&self, has_exits: bool, tick_limit: u64) -> String {
        match self.find_winner(has_exits, tick_limit) {
            Some(Team::Attacker) => self.describe_attacker_win(tick_limit),
            Some(Team::Defender) => self.describe_defender_win(has_exits, tick_limit),
            None if self.exact => self.describe_guessing_game(has_exits),
            None => self.describe_undecided_result(has_exits),
        }
    }

    fn describe_attacker_win(&self, tick_limit: u64) -> String {
        if let Some(upper_bound) = self.caught_within
            && u64::from(upper_bound) <= tick_limit
        {
            let tick_range = format_tick_range(self.lasts, upper_bound);
            return format!(
                "The attackers win: with the best play on both sides, the defender is caught {tick_range}."
            );
        }
        let qualifier = if self.exact { ", though not be sure to catch it" } else { "" };
        format!("The attackers win when time runs out: they can keep the defender from the exits{qualifier}.")
    }

    fn describe_defender_win(&self, has_exits: bool, tick_limit: u64) -> String {
        if has_exits && let Some(upper_bound) = self.escapes_within {
            let tick_range = format_tick_range(self.held_until, upper_bound);
            return format!("The defender wins: with the best play on both sides, it gets out {tick_range}.");
        }
        let Some(lower_bound) = self.lasts else {
            return "The defender wins: it can escape for ever.".to_owned();
        };
        let qualifier = if self.lasts == self.caught_within { "" } else { "at least " };
        format!(
            "The defender wins on time: it lasts {qualifier}until {}, and the limit is {tick_limit}.",
            format_tick(lower_bound)
        )
    }

    fn describe_guessing_game(&self, has_exits: bool) -> String {
        match self.lasts {
            Some(lower_bound) if !has_exits => format!(
                "It is a guessing game: the attackers cannot be sure of a capture in time, but with lucky guesses they make one on {}.",
                format_tick(lower_bound)
            ),
            _ => {
                "It is a guessing game: the defender cannot be sure to get out, nor the attackers to stop it."
                    .to_owned()
            }
        }
    }

    fn describe_undecided_result(&self, has_exits: bool) -> String {
        let (lower_bound, subject) = if has_exits {
            (self.held_until, "The attackers can keep the defender from the exits")
        } else {
            (self.lasts, "The defender lasts")
        };
        let sentence = "The result is undecided: the bounds prove a win for neither team.";
        match lower_bound {
            // Every match lasts until tick 1.
            Some(tick @ 2..) => format!("{sentence} {subject} at least until {}.", format_tick(tick)),
            _ => sentence.to_owned(),
        }
    }

    /// A sentence about the defender's prospects in mid-match, with no tick limit.
    pub fn describe_position(&self, has_exits: bool) -> String {
        use GameValue::{Caught, Draw, Escaped};
        let values = [Team::Defender, Team::Attacker].map(|team| self.get_guaranteed_value(team));
        let prospect = match values {
            [Caught(min), Caught(max)] => format!("loses {}", format_time_range(min, max)),
            [Escaped(max), Escaped(min)] => format!("gets out {}", format_time_range(min, max)),
            [Draw, Draw] => Draw.describe_for(Team::Defender),
            [Draw, _] => "is never caught, and may get out".to_owned(),
            [_, Draw] if has_exits => "never gets out, and may be caught".to_owned(),
            _ if self.exact => {
                return "From here it is a guessing game: neither team can be sure to win.".to_owned();
            }
            _ => return "From here the result is undecided: the bounds disagree.".to_owned(),
        };
        format!("With the best play from here, the defender {prospect}.")
    }
}

/// Formats the ticks from `lower_bound` to `upper_bound`, such as `on tick 31 (1.0 s)`.
fn format_tick_range(lower_bound: Option<u32>, upper_bound: u32) -> String {
    match lower_bound {
        Some(lower_bound) if lower_bound == upper_bound => format!("on {}", format_tick(upper_bound)),
        Some(lower_bound @ 2..) => format!("between tick {lower_bound} and {}", format_tick(upper_bound)),
        _ => format!("by {}", format_tick(upper_bound)),
    }
}

/// Formats as `tick 31 (1.0 s)`.
fn format_tick(tick: u32) -> String {
    format!("tick {tick} ({})", format_game_time(tick))
}

/// Formats as `in 1.0 s`, `in 1.0 s to 1.2 s` or, without a useful lower bound, `within 1.2 s`.
fn format_time_range(min_ticks: u32, max_ticks: u32) -> String {
    let [min_time, max_time] = [min_ticks, max_ticks].map(format_game_time);
    if min_time == max_time {
        format!("in {max_time}")
    } else if min_ticks <= 1 {
        format!("within {max_time}")
    } else {
        format!("in {min_time} to {max_time}")
    }
}

impl Resolution {
    /// Describes the state count and the memory use, such as `839 million positions, about 2.3 GB`.
    pub fn describe_size(&self) -> String {
        let state_count = match self.state_count {
            count @ ..1_000_000 => format_count(count, "position", "positions"),
            count => format!("{:.0} million positions", count as f64 / 1e6),
        };
        let memory = match self.estimated_bytes {
            byte_count @ ..1_000_000_000 => format!("{} MB", byte_count.div_ceil(1_000_000)),
            byte_count => format!("{:.1} GB", byte_count as f64 / 1e9),
        };
        format!("{state_count}, about {memory}")
    }

    /// A sentence that says whether this resolution is exact, and if not, why.
    pub fn describe_accuracy(&self) -> &'static str {
        if self.is_exact() {
            "This is exact."
        } else {
            "These are proven bounds: the game is too large to solve exactly at these speeds."
        }
    }
}
