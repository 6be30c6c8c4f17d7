//! The game-theoretic value of a position, and the bounds on a match's outcome.

use crate::map::Team;

/// A difference in time is significant only if it is at least this number of ticks.
const MIN_SIGNIFICANT_TICKS: u32 = 15;

/// A difference in time is significant only if it is at least the remaining ticks divided by this.
const MIN_SIGNIFICANT_FRACTION_DIVISOR: u32 = 8;

/// The outcome that a team can guarantee. Later variants are better for the defender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameValue {
    /// The defender is caught after this number of ticks. It prefers a larger number.
    Caught(u32),
    /// The defender is never caught, and never escapes.
    Draw,
    /// The defender escapes through an exit after this number of ticks. It prefers a smaller number.
    Escaped(u32),
}

impl GameValue {
    /// A score that orders the values by the preference of `team`. Higher is better.
    pub fn score_for(self, team: Team) -> i64 {
        const DRAW_SCORE: i64 = 1 << 40;
        let defender_score = match self {
            Self::Caught(ticks) => ticks.into(),
            Self::Draw => DRAW_SCORE,
            Self::Escaped(ticks) => 2 * DRAW_SCORE - i64::from(ticks),
        };
        match team {
            Team::Attacker => -defender_score,
            Team::Defender => defender_score,
        }
    }

    /// Whether this value is worse for `team` than `other`, in its outcome or by a significant time.
    pub(super) fn is_significantly_worse(self, other: Self, team: Team) -> bool {
        if self.score_for(team) >= other.score_for(team) {
            return false;
        }
        match (self, other) {
            (Self::Caught(ticks), Self::Caught(other_ticks))
            | (Self::Escaped(ticks), Self::Escaped(other_ticks)) => {
                let min_difference = ticks.max(other_ticks) / MIN_SIGNIFICANT_FRACTION_DIVISOR;
                ticks.abs_diff(other_ticks) >= MIN_SIGNIFICANT_TICKS.max(min_difference)
            }
            _ => true,
        }
    }

    /// Whether this value has a worse outcome for `team` than `other`, whatever their times.
    pub(super) fn has_worse_outcome(self, other: Self, team: Team) -> bool {
        self.map_duration(|_| 0).score_for(team) < other.map_duration(|_| 0).score_for(team)
    }

    pub(super) fn map_duration(self, convert: impl Fn(u32) -> u32) -> Self {
        match self {
            Self::Caught(duration) => Self::Caught(convert(duration)),
            Self::Draw => Self::Draw,
            Self::Escaped(duration) => Self::Escaped(convert(duration)),
        }
    }

    pub(super) fn ticks_to_capture(self) -> Option<u32> {
        if let Self::Caught(ticks) = self { Some(ticks) } else { None }
    }

    pub(super) fn ticks_to_escape(self) -> Option<u32> {
        if let Self::Escaped(ticks) = self { Some(ticks) } else { None }
    }
}

/// Bounds on the outcome of perfect play from one start, which always hold in real play. A lower bound of
/// `None` means never, and an upper bound of `None` that the team cannot guarantee the event.
///
/// The teams really move simultaneously, so the true value lies between what each team can guarantee when
/// it has to reveal its moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct OutcomeBounds {
    /// Whether each bound is the best that its team can guarantee. Otherwise the game was too large to solve
    /// exactly, and the bounds may be loose.
    pub exact: bool,
    /// The lower bound on the capture tick, which the defender can guarantee.
    pub lasts: Option<u32>,
    /// The upper bound on the capture tick, which the attackers can guarantee.
    pub caught_within: Option<u32>,
    /// The upper bound on the escape tick, which the defender can guarantee.
    pub escapes_within: Option<u32>,
    /// The lower bound on the escape tick, which the attackers can guarantee.
    pub held_until: Option<u32>,
}

impl OutcomeBounds {
    /// `guaranteed_values` is indexed by team.
    pub(super) fn new(guaranteed_values: [GameValue; 2], exact: bool) -> Self {
        Self {
            exact,
            lasts: guaranteed_values[Team::Defender].ticks_to_capture(),
            caught_within: guaranteed_values[Team::Attacker].ticks_to_capture(),
            escapes_within: guaranteed_values[Team::Defender].ticks_to_escape(),
            held_until: guaranteed_values[Team::Attacker].ticks_to_escape(),
        }
    }

    /// The value that `team` can guarantee.
    pub fn get_guaranteed_value(&self, team: Team) -> GameValue {
        let ticks = match team {
            Team::Attacker => (self.caught_within, self.held_until),
            Team::Defender => (self.lasts, self.escapes_within),
        };
        match ticks {
            (Some(capture_tick), _) => GameValue::Caught(capture_tick),
            (None, Some(escape_tick)) => GameValue::Escaped(escape_tick),
            (None, None) => GameValue::Draw,
        }
    }

    /// The team that can force a win in a match that ends after `tick_limit` ticks. `None` if the bounds
    /// are too loose to tell or, if they are exact, if the result depends on guessing the opponent's moves.
    pub fn find_winner(&self, has_exits: bool, tick_limit: u64) -> Option<Team> {
        let is_within_limit = |bound: Option<u32>| bound.is_some_and(|tick| u64::from(tick) <= tick_limit);
        if is_within_limit(self.caught_within) || (has_exits && !is_within_limit(self.held_until)) {
            Some(Team::Attacker)
        } else if is_within_limit(self.escapes_within) || (!has_exits && !is_within_limit(self.lasts)) {
            Some(Team::Defender)
        } else {
            None
        }
    }

    /// Whether play that achieves the guaranteed value of `team` counts as perfect: the bounds are exact,
    /// or the team wins, or no play can guarantee significantly more.
    pub fn identifies_perfect_play(&self, team: Team, has_exits: bool) -> bool {
        let limit = self.get_guaranteed_value(team.opponent());
        self.exact
            || self.find_winner(has_exits, u64::MAX) == Some(team)
            || !self.get_guaranteed_value(team).is_significantly_worse(limit, team)
    }
}
