//! What the plugins of game engines report, and the orders that the panel gives them.

use tune_agent::message::{Down, Game, SetUp};
use tune_source::Position;

use super::program::Program;
use super::state::Session;
use crate::Project;
use crate::api::events;
use crate::project::Entry;

impl Session {
    /// Says whether the program that is meant has a plugin. With no `process`, all are meant.
    pub fn give_order(&self, process: Option<u32>, name: &str, number: f64) -> bool {
        let is_meant = |program: &&Program| program.game.is_some() && process.is_none_or(|it| it == program.process);
        let meant: Vec<&Program> = self.programs.iter().filter(is_meant).collect();
        meant.iter().for_each(|program| program.link.send(Down::Order { name: name.to_owned(), number }));
        !meant.is_empty()
    }
}

impl Program {
    /// Tells the terminal of each new problem, since the panel may be out of sight.
    pub fn note_game(&mut self, game: Game, project: &Project) {
        let old = self.game.iter().flat_map(|game| &game.set_ups);
        let is_known = |new: &SetUp| old.clone().any(|old| (old.number, &old.note) == (new.number, &new.note));
        for set_up in game.set_ups.iter().filter(|set_up| set_up.is_problem && !is_known(set_up)) {
            self.link.say(&format!(
                "{} in {}: {}",
                self.name_of(set_up, &game.set_ups, project),
                set_up.schedule,
                set_up.note
            ));
        }
        self.game = Some(game);
    }

    pub fn game_status(&self, project: &Project) -> Option<events::Game<'_>> {
        let Game { is_paused, speed, set_ups } = self.game.as_ref()?;
        let set_ups = set_ups.iter().map(|set_up| events::SetUp {
            number: set_up.number,
            name: self.name_of(set_up, set_ups, project),
            schedule: &set_up.schedule,
            on: set_up.is_on,
            note: &set_up.note,
            problem: set_up.is_problem,
        });
        let (program, process) = (&*self.name, self.process);
        Some(events::Game { program, process, paused: *is_paused, speed: *speed, set_ups: set_ups.collect() })
    }

    /// Bevy keeps no names by default. So a system goes by the function of its first literal that no other system
    /// reads, since one that several read is in a helper. Failing that, it goes by its first value.
    fn name_of(&self, set_up: &SetUp, all: &[SetUp], project: &Project) -> String {
        if !set_up.name.is_empty() {
            return set_up.name.clone();
        }
        let entry = |key: &u64| project.entry(self.bindings.id_of_key(*key)?);
        let is_own = |key: &&u64| all.iter().all(|other| other.number == set_up.number || !other.keys.contains(key));
        let is_in_function =
            |entry: &Entry| entry.place.as_ref().is_some_and(|place| place.site().position != Position::Constant);
        let function = set_up.keys.iter().filter(is_own).filter_map(entry).find(is_in_function);
        let first = || Some(format!("What reads {}", set_up.keys.iter().find_map(entry)?.target.name));
        function.map(|entry| entry.target.scope.to_string()).or_else(first).unwrap_or_else(|| "A system".to_owned())
    }
}
