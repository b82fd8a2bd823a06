//! A map and a set in sorted vectors. Every user's build compiles this crate, and each use of std's maps with another
//! type costs rustc several times as much.

#![cfg_attr(not(feature = "bindgen"), allow(dead_code))]

use std::borrow::Borrow;
use std::cmp::Ordering;

/// A binary search of `length` places, compiled only once, whatever the type of the keys.
pub fn search(length: usize, compare: &dyn Fn(usize) -> Ordering) -> Result<usize, usize> {
    let (mut start, mut end) = (0, length);
    while start < end {
        let middle = (start + end) / 2;
        match compare(middle) {
            Ordering::Less => start = middle + 1,
            Ordering::Equal => return Ok(middle),
            Ordering::Greater => end = middle,
        }
    }
    Err(start)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map<K, V>(Vec<(K, V)>);

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<K: Ord, V> Map<K, V> {
    fn place<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        let pairs = self.0.as_slice();
        search(pairs.len(), &|place| pairs[place].0.borrow().cmp(key))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.0[self.place(key).ok()?].1)
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.place(key).is_ok()
    }

    pub fn insert(&mut self, key: K, value: V) {
        match self.place(&key) {
            Ok(place) => self.0[place].1 = value,
            Err(place) => self.0.insert(place, (key, value)),
        }
    }

    /// The key's value, which becomes `first` if there is none yet.
    pub fn get_or_insert(&mut self, key: K, first: V) -> &mut V {
        let place = self.place(&key);
        if let Err(place) = place {
            self.0.insert(place, (key, first));
        }
        let (Ok(place) | Err(place)) = place;
        &mut self.0[place].1
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        Some(self.0.remove(self.place(key).ok()?).1)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    pub fn into_pairs(self) -> Vec<(K, V)> {
        self.0
    }
}

impl<K, V> std::ops::Deref for Map<K, V> {
    type Target = [(K, V)];

    fn deref(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<K: Ord, V> std::ops::Index<&K> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut map = Self::default();
        map.extend(pairs);
        map
    }
}

impl<K: Ord, V> Extend<(K, V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        for (key, value) in pairs {
            self.insert(key, value);
        }
    }
}

#[derive(Debug, Default)]
pub struct Set<T>(Vec<T>);

impl<T: Ord> Set<T> {
    pub const fn new() -> Self {
        Self(vec![])
    }

    /// Whether it is new.
    pub fn insert(&mut self, value: T) -> bool {
        let Err(place) = search(self.0.len(), &|place| self.0[place].cmp(&value)) else { return false };
        self.0.insert(place, value);
        true
    }
}

impl<T> std::ops::Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut set = Self::new();
        for value in values {
            set.insert(value);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn search_agrees_with_std() {
        let values = [1, 3, 5, 7, 9, 11];
        for length in 0..=values.len() {
            for wanted in 0..=12 {
                let found = super::search(length, &|place| values[place].cmp(&wanted));
                assert_eq!(found, values[..length].binary_search(&wanted), "{wanted} in the first {length}");
            }
        }
    }
}
