//! Runs one frame of a game for each line of input, and tells what there is.

use std::cell::RefCell;
use std::time::Duration;

use bevy::prelude::*;

/// The name of an entity, and a number if there are several.
#[derive(Component, Clone, Copy, Default, Reflect)]
pub struct Tag(pub &'static str, pub u32);

impl std::fmt::Display for Tag {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.1 == 0 { write!(formatter, "{}", self.0) } else { write!(formatter, "{}{}", self.0, self.1) }
    }
}

pub fn tag(name: &'static str) -> Tag {
    Tag(name, 0)
}

pub fn find(name: &str, world: &mut World) -> Entity {
    world.query::<(Entity, &Tag)>().iter(world).find(|(_, tag)| tag.to_string() == name).unwrap().0
}

pub fn name_of(entity: Entity, world: &World) -> String {
    world.get::<Tag>(entity).map_or("nothing".to_owned(), Tag::to_string)
}

pub struct Console {
    pub app: fn() -> App,
    pub obey: fn(&str, &mut World),
    pub describe: fn(EntityRef, &World) -> Vec<Option<String>>,
    pub resources: fn(&World) -> Vec<(&'static str, String)>,
}

impl Console {
    pub fn frame(&self, order: &str) -> String {
        thread_local!(static APP: RefCell<Option<App>> = const { RefCell::new(None) });
        APP.with_borrow_mut(|app| {
            let app = app.get_or_insert_with(self.app);
            if order == "rest" {
                std::thread::sleep(Duration::from_millis(350));
            }
            (self.obey)(order, app.world_mut());
            app.update();
            let world = app.world();
            let thing = |entity: EntityRef| {
                let state: Vec<String> = (self.describe)(entity, world).into_iter().flatten().collect();
                Some(format!("{}|{}|{}", entity.get::<Tag>()?, entity.id(), state.join(" ")))
            };
            let resources = (self.resources)(world).into_iter().map(|(name, state)| format!("{name}||{state}"));
            world.iter_entities().filter_map(thing).chain(resources).collect::<Vec<_>>().join(";")
        })
    }
}
