//! The numbers of things, and a map from them whose copies share all that neither has changed.

use std::marker::PhantomData;
use std::sync::Arc;

/// The number of a `T`. A function pointer has every trait that is derived, which spares `T` from having them.
pub type Id<T> = Tagged<fn() -> T>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tagged<Tag>(u32, PhantomData<Tag>);

impl<T> Id<T> {
    /// Nothing has this number.
    pub const NONE: Id<T> = Tagged(u32::MAX, PhantomData);

    pub(super) fn at(index: usize) -> Id<T> {
        Tagged(index as u32, PhantomData)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Copying a map takes a step for each page, and changing a shared one copies only that page.
const PAGE: usize = 256;

#[derive(Debug)]
pub struct IdMap<T, V> {
    pages: Vec<Arc<[Option<V>]>>,
    keys: PhantomData<Id<T>>,
}

impl<T, V: Clone> IdMap<T, V> {
    #[inline]
    pub fn get(&self, id: &Id<T>) -> Option<&V> {
        self.pages.get(id.index() / PAGE)?.get(id.index() % PAGE)?.as_ref()
    }

    pub fn contains_key(&self, id: &Id<T>) -> bool {
        self.get(id).is_some()
    }

    pub fn insert(&mut self, id: Id<T>, value: V) -> Option<V> {
        self.slot(id).replace(value)
    }

    pub fn remove(&mut self, id: Id<T>) -> Option<V> {
        self.slot(id).take()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &V)> {
        self.on_pages(0..self.pages.len())
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    /// What it holds, but for much of what it shares with `other`.
    pub fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Id<T>, &'a V)> {
        let is_shared = |page: usize| other.pages.get(page).is_some_and(|other| Arc::ptr_eq(other, &self.pages[page]));
        self.on_pages((0..self.pages.len()).filter(move |page| !is_shared(*page)))
    }

    fn on_pages(&self, pages: impl Iterator<Item = usize>) -> impl Iterator<Item = (Id<T>, &V)> {
        let slots = pages.flat_map(|page| (page * PAGE..).zip(self.pages[page].iter()));
        slots.filter_map(|(index, slot)| Some((Id::at(index), slot.as_ref()?)))
    }

    fn slot(&mut self, id: Id<T>) -> &mut Option<V> {
        let (page, place) = (id.index() / PAGE, id.index() % PAGE);
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, Arc::default);
        }
        let page = &mut self.pages[page];
        if page.len() <= place {
            *page = (0..(place + 1).next_power_of_two()).map(|place| page.get(place).cloned().flatten()).collect();
        }
        &mut Arc::make_mut(page)[place]
    }
}

impl<T, V> Clone for IdMap<T, V> {
    fn clone(&self) -> Self {
        IdMap { pages: self.pages.clone(), keys: PhantomData }
    }
}

impl<T, V> Default for IdMap<T, V> {
    fn default() -> Self {
        IdMap { pages: Vec::new(), keys: PhantomData }
    }
}

impl<T, V: Clone + PartialEq> PartialEq for IdMap<T, V> {
    fn eq(&self, other: &Self) -> bool {
        self.beside(other).eq(other.beside(self))
    }
}
