//! What can be seen of a component or a resource.
//!
//! A type with `Reflect` is seen whole. Under `--auto` the game declares the fields of its own types, and each field
//! that has `Reflect` is seen. The rest is *hidden*: it can be moved, but not compared.

#![expect(unsafe_code)]

use std::alloc::Layout;
use std::any::TypeId;
use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock, Mutex};

use bevy::ecs::component::ComponentId;
use bevy::ecs::observer::ObservedBy;
use bevy::ecs::prelude::*;
use bevy::ecs::relationship::RelationshipAccessor;
use bevy::ecs::resource::IsResource;
use bevy::platform::collections::HashMap;
use bevy::platform::hash::FixedHasher;
use bevy::reflect::{Reflect, ReflectFromPtr};
use bevy::time::{Fixed, Time};

use crate::locking::lock;
use crate::moving::{Mover, untyped_mover};
use crate::states::StateTest;
use crate::versions::{Cast, cast_of, for_types};

static DECLARED: Mutex<Vec<fn() -> Declaration>> = Mutex::new(Vec::new());
static BY_TYPE: LazyLock<HashMap<TypeId, Declaration>> =
    LazyLock::new(|| lock(&DECLARED).iter().map(|declare| declare()).flat_map(|it| Some((it.whole.ty?, it))).collect());

/// One of the game's own types.
pub struct Declaration {
    /// The type itself, as a field.
    whole: Field,
    /// None for an enum.
    fields: Vec<Field>,
    /// Whether `Entity` is among the types that it is made of.
    names_entities: bool,
    mover: Option<Mover>,
    state_test: Option<StateTest>,
}

impl Declaration {
    /// Takes its five fields.
    pub fn new(
        whole: Field,
        fields: &[Field],
        names_entities: bool,
        mover: Option<Mover>,
        state_test: Option<StateTest>,
    ) -> Self {
        Self { whole, fields: fields.to_vec(), names_entities, mover, state_test }
    }
}

/// Called before `main`.
pub fn declare(declaration: fn() -> Declaration) {
    lock(&DECLARED).push(declaration);
}

/// Those that the game has declared.
pub fn own_types() -> impl Iterator<Item = TypeId> {
    BY_TYPE.keys().copied()
}

/// Those of the game's states.
pub fn state_tests() -> impl Iterator<Item = StateTest> {
    BY_TYPE.values().filter_map(|declared| declared.state_test)
}

#[derive(Clone)]
pub struct Field {
    pub offset: usize,
    pub layout: Layout,
    /// If not, a copy of its bytes is a copy of it.
    pub owns_memory: bool,
    ty: Option<TypeId>,
    cast: Option<Cast>,
    /// Hashes its variant, which is all that can be seen of a hidden enum. It takes an address as [`Self::view`] does.
    pub variant: unsafe fn(*mut u8) -> u64,
}

impl Field {
    fn hidden<T: 'static>(offset: usize) -> Self {
        let (layout, owns_memory) = (Layout::new::<T>(), std::mem::needs_drop::<T>());
        // SAFETY: its caller promises a `T`.
        let variant = |address: *mut u8| FixedHasher.hash_one(std::mem::discriminant(unsafe { &*address.cast::<T>() }));
        Self { offset, layout, owns_memory, ty: Some(TypeId::of::<T>()), cast: None, variant }
    }

    fn seen<T: Reflect>(offset: usize) -> Self {
        Self { cast: Some(Arc::new(|address| address.cast::<T>())), ..Self::hidden::<T>(offset) }
    }

    pub fn is_hidden(&self) -> bool {
        self.cast.is_none()
    }

    /// # Safety
    ///
    /// `address` must be that of a value of this field's type, which nothing else uses meanwhile.
    pub unsafe fn view<'a>(&self, address: *mut u8) -> Option<&'a mut dyn Reflect> {
        // SAFETY: the caller promises that.
        self.cast.as_ref().map(|cast| unsafe { &mut *cast(address) })
    }
}

/// `(&probe).field(offset)` is [`Seen`]'s if the type has `Reflect`, and else [`Hidden`]'s.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    /// The function only gives the type.
    pub fn of<Whole>(_: fn(&Whole) -> &T) -> Self {
        Self(PhantomData)
    }

    /// The same.
    pub fn of_result(_: fn() -> T) -> Self {
        Self(PhantomData)
    }
}

/// See [`Probe`].
pub trait Seen {
    /// Describes the field.
    fn field(&self, offset: usize) -> Field;
}

impl<T: Reflect> Seen for Probe<T> {
    fn field(&self, offset: usize) -> Field {
        Field::seen::<T>(offset)
    }
}

/// See [`Probe`].
pub trait Hidden {
    /// Describes the field.
    fn field(&self, offset: usize) -> Field;
}

impl<T: 'static> Hidden for &Probe<T> {
    fn field(&self, offset: usize) -> Field {
        Field::hidden::<T>(offset)
    }
}

pub struct Shape {
    pub id: ComponentId,
    pub fields: Vec<Field>,
    /// Whether the game has declared it.
    pub is_own: bool,
    pub is_mutable: bool,
    pub is_relationship: bool,
    /// Whether Bevy keeps it up to date by itself, as it does `Children`.
    pub is_derived: bool,
    pub may_name_entities: bool,
    /// Whether it may keep an `Entity` where that cannot be found.
    pub may_hide_entities: bool,
    /// `None` if it cannot be moved to another entity.
    pub mover: Option<Mover>,
}

impl Shape {
    pub fn is_plain(&self) -> bool {
        self.fields.iter().all(|field| !field.owns_memory)
    }

    /// Those of its fields in the value at `address`.
    pub fn addresses(&self, address: *mut u8) -> impl Iterator<Item = *mut u8> {
        self.fields.iter().map(move |field| address.wrapping_add(field.offset))
    }

    pub fn has_hidden_fields(&self) -> bool {
        self.fields.iter().any(Field::is_hidden)
    }
}

/// Those of one world.
pub struct Shapes {
    known: HashMap<ComponentId, Arc<Shape>>,
    declared: &'static HashMap<TypeId, Declaration>,
}

impl Default for Shapes {
    fn default() -> Self {
        Self { known: HashMap::new(), declared: &BY_TYPE }
    }
}

impl Shapes {
    pub fn of(&mut self, id: ComponentId, world: &World) -> Arc<Shape> {
        if let Some(shape) = self.known.get(&id) {
            return shape.clone();
        }
        let shape = Arc::new(self.describe(id, world));
        self.known.insert(id, shape.clone());
        shape
    }

    fn describe(&self, id: ComponentId, world: &World) -> Shape {
        let info = world.components().get_info(id).expect("it is in this world");
        let ty = info.type_id();
        let declared = ty.and_then(|ty| self.declared.get(&ty));
        let whole = declared.map(|declared| declared.whole.clone()).unwrap_or_else(|| {
            let cast = ty.and_then(|ty| registered(ty, world).or_else(|| common(ty)));
            Field { offset: 0, layout: info.layout(), owns_memory: info.drop().is_some(), ty, cast, variant: |_| 0 }
        });
        let fields = self.fields_of(whole);
        // With no declarations at all, any type may be the game's.
        let names_entities = declared.map_or(self.declared.is_empty(), |declared| declared.names_entities);
        let relationship = info.relationship_accessor();
        Shape {
            id,
            is_own: declared.is_some(),
            is_mutable: info.mutable(),
            is_relationship: relationship.is_some(),
            is_derived: matches!(relationship, Some(RelationshipAccessor::RelationshipTarget { .. }))
                || [TypeId::of::<ObservedBy>(), TypeId::of::<IsResource>()].map(Some).contains(&ty),
            may_name_entities: names_entities,
            may_hide_entities: names_entities && fields.iter().any(|field| field.is_hidden() && field.owns_memory),
            mover: declared.and_then(|declared| declared.mover).or_else(|| untyped_mover(info)),
            fields,
        }
    }

    pub fn fields_of(&self, whole: Field) -> Vec<Field> {
        let mut fields = Vec::new();
        match whole.ty.and_then(|ty| self.declared.get(&ty)).filter(|declared| !declared.fields.is_empty()) {
            Some(declared) => declared.fields.iter().for_each(|field| self.flatten(field.clone(), &mut fields)),
            None => self.flatten(whole, &mut fields),
        }
        fields
    }

    /// Adds a field, or in place of a hidden one those that the game has declared for its type.
    fn flatten(&self, field: Field, fields: &mut Vec<Field>) {
        match field.ty.and_then(|ty| self.declared.get(&ty)) {
            Some(declared) if field.is_hidden() && !declared.fields.is_empty() => {
                for inner in &declared.fields {
                    self.flatten(Field { offset: field.offset + inner.offset, ..inner.clone() }, fields);
                }
            }
            _ => fields.extend((field.layout.size() > 0).then_some(field)),
        }
    }
}

fn registered(ty: TypeId, world: &World) -> Option<Cast> {
    cast_of(world.get_resource::<AppTypeRegistry>()?.read().get_type_data::<ReflectFromPtr>(ty)?)
}

/// Without its feature `reflect_auto_register`, Bevy registers none of its types. These are the ones that play changes.
fn common(ty: TypeId) -> Option<Cast> {
    macro_rules! whole {
        ($name:ty) => {
            (&Probe::<$name>(PhantomData)).field(0)
        };
    }
    let fields = for_types!(whole:
        BackgroundColor BorderColor Camera ChildOf ClearColor DirectionalLight ImageNode Node PointLight Projection SpotLight
        Sprite Text Text2d TextColor TextFont TextSpan Transform UiTransform Visibility Window
    );
    fields.into_iter().chain([whole!(Time<Fixed>)]).find(|field| field.ty == Some(ty))?.cast
}

/// Where an entity has a component. It holds until the world next changes, and reading or writing marks no change.
pub fn address_of(entity: Entity, id: ComponentId, world: &mut World) -> Option<*mut u8> {
    let address: *const u8 = world.get_by_id(entity, id)?.as_ptr();
    Some(address.cast_mut())
}
