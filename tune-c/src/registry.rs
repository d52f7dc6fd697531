//! The objects that follow files. Those with one file and one layout share its reading, however many they are.

use std::collections::HashMap;
use std::ptr::NonNull;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use tune_runtime::{Changes, Data};

use crate::Handle;
use crate::layout::Layout;
use crate::object::Object;
use crate::reading::{Members, Reading};

/// A path as it was given, and a layout.
type Key = Arc<(String, Layout)>;

struct Source {
    data: Data<Members>,
    /// The version that every object had after the last frame.
    landed: Arc<Members>,
    objects: HashMap<Handle, Object>,
}

#[derive(Default)]
pub struct Registry {
    sources: HashMap<Key, Source>,
    keys: HashMap<Handle, Key>,
    last_handle: Handle,
    /// Those of the last frame.
    pub changes: Changes,
}

pub fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(Mutex::default);
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// # Safety
///
/// As for [`Object::new`], until the handle is released.
pub unsafe fn load(path: &str, layout: Layout, start: NonNull<u8>) -> Result<Handle, String> {
    let key = Arc::new((path.to_owned(), layout));
    let known = registry().sources.get_key_value(&key).map(|(key, source)| (key.clone(), source.data.clone()));
    // Loading can call the program's handler of messages, which may call us, so the registry is not locked for it.
    let (key, data) = match known {
        Some(known) => known,
        None => {
            tune_runtime::start_outside_cargo(path);
            let reading = Reading { layout: key.1.clone(), is_ron: path.to_ascii_lowercase().ends_with(".ron") };
            (key.clone(), Data::load_seed(path, reading).map_err(|error| error.to_string())?)
        }
    };
    let registry = &mut *registry();
    // SAFETY: the caller promises it.
    let mut object = unsafe { Object::new(start, &key.1) };
    let new_source = || Source { landed: data.get(), data, objects: HashMap::new() };
    let source = registry.sources.entry(key.clone()).or_insert_with(new_source);
    object.write(&source.landed);
    registry.last_handle += 1;
    source.objects.insert(registry.last_handle, object);
    registry.keys.insert(registry.last_handle, key);
    Ok(registry.last_handle)
}

/// Writes the new versions. Says whether anything has changed.
pub fn land(changes: Changes) -> bool {
    let mut registry = registry();
    let mut has_changed = changes.any();
    // The program's Rust part may have called `frame()` and taken the report, so each file is looked at.
    for source in registry.sources.values_mut() {
        let members = source.data.get();
        if !Arc::ptr_eq(&members, &source.landed) {
            source.objects.values_mut().for_each(|object| object.write(&members));
            (source.landed, has_changed) = (members, true);
        }
    }
    registry.changes = changes;
    has_changed
}

impl Registry {
    pub fn release(&mut self, handle: Handle) {
        let Some(key) = self.keys.remove(&handle) else { return };
        let Some(source) = self.sources.get_mut(&key) else { return };
        source.objects.remove(&handle);
        if source.objects.is_empty() {
            self.sources.remove(&key);
        }
    }
}
