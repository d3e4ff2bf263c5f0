//! A cache that can be given a flaw, and the adapter that lets mvm test it in process.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use mvm::testing::{Adapter, AdapterError, Events, Invocation, Reply, json};

const CAPACITY: usize = 2;

/// The variant that `CACHE_VARIANT` names. `plain`, `slow` and `erratic` are correct.
pub fn create() -> CacheAdapter {
    CacheAdapter::new(&std::env::var("CACHE_VARIANT").unwrap_or("plain".into()))
}

type Entry = (i32, String);

/// The system under test.
#[derive(Default)]
struct Cache {
    variant: String,
    /// The least recently used comes first.
    entries: Vec<Entry>,
    evicted: Vec<Entry>,
    coin: u32,
}

impl Cache {
    fn is(&self, variant: &str) -> bool {
        self.variant == variant
    }

    fn position(&self, key: i32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.0 == key)
    }

    fn put(&mut self, key: i32, mut value: String) {
        if let Some(index) = self.position(key) {
            if self.is("update-keeps-age") {
                self.entries[index].1 = value;
                return;
            }
            let (_, old) = self.entries.remove(index);
            if self.is("update-ignored") {
                value = old;
            }
        }
        if self.entries.len() == CAPACITY + usize::from(self.is("one-too-many")) {
            self.evict(usize::from(self.is("evicts-the-newest")));
        }
        self.entries.push((key, value));
    }

    fn get(&mut self, key: i32) -> Option<String> {
        let index = self.position(key)?;
        let value = self.entries[index].1.clone();
        if !self.is("read-keeps-age") {
            self.entries[index..].rotate_left(1);
        }
        Some(value)
    }

    fn remove(&mut self, key: i32) -> bool {
        match self.position(key) {
            Some(index) if self.is("remove-reports-eviction") => self.evict(index),
            Some(_) if self.is("removes-the-oldest") => drop(self.entries.remove(0)),
            Some(index) => drop(self.entries.remove(index)),
            None => return false,
        }
        true
    }

    fn clear(&mut self) {
        self.evicted.append(&mut self.entries);
        match self.variant.as_str() {
            "lost-event" => self.evicted.truncate(1),
            "doubled-event" => self.evicted.extend(self.evicted.last().cloned()),
            "reordered-events" => self.evicted.reverse(),
            _ => {}
        }
    }

    fn shed(&mut self) {
        self.coin = self.coin.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let toss = if self.is("erratic") { self.coin >> 31 } else { 0 };
        self.evict(toss as usize % self.entries.len());
    }

    fn evict(&mut self, index: usize) {
        self.evicted.push(self.entries.remove(index));
    }
}

pub struct CacheAdapter {
    cache: Cache,
    events: Events,
    /// The `slow` variant reports from another thread, some time after the call has returned.
    courier: Option<Sender<Entry>>,
}

impl CacheAdapter {
    pub fn new(variant: &str) -> Self {
        let cache = Cache { variant: variant.into(), ..Cache::default() };
        Self { cache, events: Events::default(), courier: None }
    }
}

fn report(events: &Events, (key, value): Entry) {
    events.raise("Cache.Evicted", [json!(key), json!(value)]);
}

impl Adapter for CacheAdapter {
    fn reset(&mut self, events: Events) -> Result<(), AdapterError> {
        self.cache.entries.clear();
        self.events = events.clone();
        if !self.cache.is("slow") {
            events.synchronous();
            return Ok(());
        }
        let (courier, deliveries) = channel();
        self.courier = Some(courier);
        std::thread::spawn(move || {
            for entry in deliveries {
                std::thread::sleep(Duration::from_millis(1));
                report(&events, entry);
            }
        });
        Ok(())
    }

    fn call(&mut self, call: &Invocation) -> Result<Reply, AdapterError> {
        let cache = &mut self.cache;
        let mut reply = Reply::void();
        match call.action.as_str() {
            "Cache.Put" => cache.put(call.arg(0)?, call.arg(1)?),
            "Cache.TryGet" => {
                let value = cache.get(call.arg(0)?);
                reply = Reply::value(value.is_some()).out(value);
            }
            "Cache.Remove" => reply = Reply::value(cache.remove(call.arg(0)?)),
            "Cache.Keys" => reply = Reply::value(Vec::from_iter(cache.entries.iter().map(|it| it.0))),
            "Cache.Clear" => cache.clear(),
            "Cache.Shed" => cache.shed(),
            _ => return Err(call.unknown()),
        }
        for entry in cache.evicted.drain(..) {
            match &self.courier {
                Some(courier) => courier.send(entry).expect("it runs until the next reset"),
                None => report(&self.events, entry),
            }
        }
        Ok(reply)
    }
}
