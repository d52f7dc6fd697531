//! Has shader assets follow their edits.
//!
//! Bevy throws a pipeline away as soon as its shader changes, and draws without it until the new one is compiled. It
//! offers no way to put the old one back. So the frame waits for the compiler, and the window keeps the last picture.

use std::borrow::Cow;
use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;

use bevy::app::{App, Plugin};
use bevy::asset::{AssetEvent, AssetId, AssetServer, Assets};
use bevy::ecs::message::{MessageCursor, Messages};
use bevy::ecs::world::World;
use bevy::render::RenderApp;
use bevy::render::render_resource::{CachedPipelineState as State, PipelineCache};
// Bevy 0.20 has no GLSL. The glob in `text_mut` hides this in 0.19.
#[allow(unused_imports)]
use bevy::shader::Source::Wgsl as Glsl;
use bevy::shader::{Shader, Source};

use crate::engine;

/// A frame waits for the compiler at most this many milliseconds.
const PATIENCE: u32 = 10_000;

pub struct Shaders;

impl Plugin for Shaders {
    fn build(&self, _: &mut App) {}

    /// The renderer's world is there by now, and has not yet moved to its own thread.
    fn finish(&self, app: &mut App) {
        let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
        let Some(mut extract) = renderer.take_extract() else { return };
        let mut follower = Follower::default();
        // Only here are both worlds at hand, and it is where Bevy takes in the shaders that have changed.
        renderer.set_extract(move |game, renderer| {
            let work = renderer.get_resource().and_then(|cache| follower.before_extraction(game, cache));
            extract(game, renderer);
            if let Some((work, mut cache)) = work.zip(renderer.get_resource_mut::<PipelineCache>()) {
                follower.after_extraction(work, game, &mut cache);
            }
        });
    }
}

#[derive(Default)]
struct Follower {
    /// `None` until the first frame.
    events: Option<MessageCursor<AssetEvent<Shader>>>,
    /// By its path, each shader that the host was told of.
    known: HashMap<String, Known>,
    /// Whether the last frame has put a text back, which Bevy takes in during this one.
    has_put_back: bool,
}

struct Known {
    id: AssetId<Shader>,
    text: String,
    /// The last text that was loaded or has compiled. It is another while nothing draws with the shader.
    good: String,
    /// How many pipelines there were when `text` was last tried again.
    tried_with: usize,
}

struct Work {
    /// For each pipeline, whether it was queued before Bevy took in the shaders.
    was_queued: Vec<bool>,
    trial: Option<Trial>,
}

/// A text that is to be compiled.
struct Trial {
    path: String,
    /// If not, the host has been told that nothing drew with it.
    is_awaited: bool,
}

impl Follower {
    fn before_extraction(&mut self, game: &mut World, cache: &PipelineCache) -> Option<Work> {
        self.tell_of_loaded(game);
        let has_put_back = std::mem::take(&mut self.has_put_back);
        let trial = self.take_new_text(game).or_else(|| self.try_again(game, cache));
        (trial.is_some() || has_put_back).then(|| Work { was_queued: queued(cache).collect(), trial })
    }

    fn take_new_text(&mut self, game: &mut World) -> Option<Trial> {
        let (path, text) = engine::take_shader()?;
        let known = self.known.get_mut(&path)?;
        let Some(text) = text else {
            let server = game.get_resource::<AssetServer>()?;
            server.reload(server.get_path(known.id)?.into_owned());
            return None;
        };
        (known.text, known.tried_with) = (text, 0);
        give_text(game, known);
        Some(Trial { path, is_awaited: true })
    }

    /// An edit mostly arrives before the first pipeline that uses it, since it is there when the game starts.
    fn try_again(&mut self, game: &mut World, cache: &PipelineCache) -> Option<Trial> {
        let count = cache.pipelines().count();
        let is_due = |known: &Known| known.tried_with != count && known.text != known.good;
        let (path, known) = self.known.iter_mut().find(|(_, known)| is_due(known))?;
        cache.waiting_pipelines().next().is_none().then(|| {
            known.tried_with = count;
            give_text(game, known);
            Trial { path: path.clone(), is_awaited: false }
        })
    }

    fn after_extraction(&mut self, Work { was_queued, trial }: Work, game: &mut World, cache: &mut PipelineCache) {
        let thrown_away: Vec<bool> = queued(cache).zip(was_queued).map(|(is, was)| is && !was).collect();
        let outcome = compile(cache, &thrown_away);
        let Some(Trial { path, is_awaited }) = trial else { return };
        let Some(known) = self.known.get_mut(&path) else { return };
        let (mut refusal, mut is_compiled) = (None, outcome == Ok(true));
        if let Err(fault) = outcome {
            let tried = std::mem::replace(&mut known.text, known.good.clone());
            // This copy lacks the definitions that Bevy adds, unless it imports them. It serves only for this frame.
            if let Some(shader) = give_text(game, known) {
                cache.set_shader(known.id, shader.clone());
            }
            is_compiled = compile(cache, &thrown_away) == Ok(true);
            self.has_put_back = true;
            if is_compiled {
                // A host that hears of the old text sends its edits again, and then awaits the reason.
                refusal = Some(fault).filter(|_| is_awaited);
            } else {
                // The edit is not to blame.
                known.text = tried;
                give_text(game, known);
            }
        }
        if is_compiled {
            known.good.clone_from(&known.text);
        }
        if is_awaited || is_compiled {
            engine::report_shader((path, known.text.clone(), refusal, is_compiled));
        }
    }

    fn tell_of_loaded(&mut self, game: &World) {
        let (Some(assets), Some(events)) = (game.get_resource::<Assets<Shader>>(), game.get_resource::<Messages<_>>())
        else {
            return;
        };
        let mut ids: Vec<AssetId<Shader>> = assets.ids().take_while(|_| self.events.is_none()).collect();
        for event in self.events.get_or_insert_default().read(events) {
            if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event {
                ids.push(*id);
            }
        }
        for (id, shader) in ids.into_iter().filter_map(|id| Some((id, assets.get(id)?))) {
            if shader.path.starts_with("embedded://bevy_") || matches!(shader.source, Source::SpirV(_)) {
                continue;
            }
            let text = shader.source.as_str();
            if self.known.get(&shader.path).is_none_or(|known| known.id != id || known.text != text) {
                let known = Known { id, text: text.to_owned(), good: text.to_owned(), tried_with: 0 };
                self.known.insert(shader.path.clone(), known);
                engine::report_shader((shader.path.clone(), text.to_owned(), None, false));
            }
        }
    }
}

/// Gives an asset its known text, unless the game has dropped it. Bevy would tell the renderer only a frame later.
fn give_text<'a>(game: &'a mut World, known: &Known) -> Option<&'a Shader> {
    game.write_message(AssetEvent::Modified { id: known.id });
    let shader = game.get_resource_mut::<Assets<Shader>>()?.into_inner().get_mut_untracked(known.id)?;
    *text_mut(&mut shader.source)? = known.text.clone().into();
    Some(shader)
}

#[allow(unreachable_patterns, reason = "in Bevy 0.20, `Glsl` is `Wgsl`")]
fn text_mut(source: &mut Source) -> Option<&mut Cow<'static, str>> {
    use Source::*;
    match source {
        Wgsl(text) | Wesl(text) | Glsl(text, ..) => Some(text),
        SpirV(_) => None,
    }
}

fn queued(cache: &PipelineCache) -> impl Iterator<Item = bool> {
    cache.pipelines().map(|pipeline| matches!(pipeline.state, State::Queued))
}

/// Waits for the `chosen` pipelines. Says whether there are any, and all were ready in time.
fn compile(cache: &mut PipelineCache, chosen: &[bool]) -> Result<bool, String> {
    for _ in 0..PATIENCE {
        cache.process_queue();
        let mut is_ready = true;
        for (pipeline, _) in cache.pipelines().zip(chosen).filter(|(_, is_chosen)| **is_chosen) {
            match &pipeline.state {
                State::Ok(_) => {}
                State::Err(error) => return Err(describe(error)),
                State::Queued | State::Creating(_) => is_ready = false,
            }
        }
        // In a web page, which cannot sleep, Bevy compiles at once.
        if is_ready {
            return Ok(chosen.contains(&true));
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(false)
}

/// The innermost cause, on one line. Some errors quote the source, in lines that a bar or a corner sets off.
fn describe(error: &dyn Error) -> String {
    let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string();
    let is_quoted = |line: &&str| {
        let rest = line.trim_start_matches(|it: char| it.is_whitespace() || it.is_ascii_digit());
        rest.starts_with(['|', '│', '┌', '╭', '╰', '·']) || rest.starts_with("-->")
    };
    cause.lines().filter(|line| !is_quoted(line)).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
