//! Numbers for named things, which stay the same when files are reloaded.

use std::sync::Arc;

use foldhash::fast::FixedState;
use rpds::HashTrieMap;

use super::id::{Id, IdMap};

/// What a thing is known by from one load to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    /// The key of the file that declares it. Empty for a stat, which all files share.
    pub owner: Arc<str>,
    /// Its folded name.
    pub name: String,
}

/// Numbers are never taken back, so state outlives a declaration that has gone missing.
///
/// A copy shares almost everything, so one more name costs little however many there are.
#[derive(Debug)]
pub struct Registry<T> {
    numbers: HashTrieMap<Identity, usize, archery::ArcK, FixedState>,
    identities: IdMap<T, Arc<Identity>>,
    definitions: IdMap<T, Arc<T>>,
}

impl<T> Registry<T> {
    pub fn intern(&mut self, owner: &Arc<str>, name: String) -> Id<T> {
        let identity = Identity { owner: owner.clone(), name };
        self.numbers.get(&identity).map(|&number| Id::at(number)).unwrap_or_else(|| {
            let id = Id::at(self.numbers.size());
            self.numbers.insert_mut(identity.clone(), id.index());
            self.identities.insert(id, Arc::new(identity));
            id
        })
    }

    pub fn find(&self, owner: &Arc<str>, name: &str) -> Option<Id<T>> {
        self.numbers.get(&Identity { owner: owner.clone(), name: name.to_owned() }).map(|&number| Id::at(number))
    }

    pub fn identity(&self, id: Id<T>) -> Option<&Identity> {
        self.identities.get(&id).map(Arc::as_ref)
    }

    /// Its declaration, if a loaded file has one.
    #[inline]
    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.definitions.get(&id).map(Arc::as_ref)
    }

    pub fn define(&mut self, id: Id<T>, definition: T) {
        self.definitions.insert(id, Arc::new(definition));
    }

    /// Everything numbered, declared or not.
    pub fn identities(&self) -> impl Iterator<Item = (Id<T>, &Identity)> {
        self.identities.iter().map(|(id, identity)| (id, &**identity))
    }

    pub fn declared(&self) -> impl Iterator<Item = &T> {
        self.definitions.values().map(Arc::as_ref)
    }

    /// The same numbers, with nothing declared.
    pub fn emptied(&self) -> Registry<T> {
        Registry { numbers: self.numbers.clone(), identities: self.identities.clone(), definitions: IdMap::default() }
    }
}

impl<T> Clone for Registry<T> {
    fn clone(&self) -> Registry<T> {
        Registry { definitions: self.definitions.clone(), ..self.emptied() }
    }
}

impl<T> Default for Registry<T> {
    fn default() -> Registry<T> {
        let numbers = HashTrieMap::new_with_hasher_and_ptr_kind(FixedState::default());
        Registry { numbers, identities: IdMap::default(), definitions: IdMap::default() }
    }
}
