//! What a parent does for its page process while it runs.

use std::io::BufRead;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;

use super::Setup;
use super::wire::{self, Answer, Done, Order, Question, Report};
use crate::error::Result;

/// Each takes a thread. A child that is in order asks for half as many at most.
const MAX_LOOKUPS: usize = 64;

/// Returns when the child has gone.
pub(super) fn attend(
    mut reports: impl BufRead,
    setup: &Setup,
    orders: &Sender<Order>,
    results: &Sender<Result<Done>>,
) {
    let cache = setup.config.crawler.as_ref().map(|crawler| &crawler.cache);
    // Each look-up holds a clone.
    let resolver = Arc::new(setup.config.resolver.clone());
    while let Some(report) = wire::read(&mut reports) {
        match report {
            Report::Changed(changes) => changes.apply_to(&setup.profile),
            Report::Done(done) => drop(results.send(Ok(done))),
            Report::Failed(error) => drop(results.send(Err(error))),
            Report::Cached(entry) => cache.into_iter().for_each(|cache| cache.put(entry.clone())),
            Report::Question(number, Question::Cached(url)) => {
                drop(
                    orders
                        .send(Order::Answer(number, Answer::Cached(cache.and_then(|cache| cache.get(&url))))),
                );
            }
            Report::Question(number, Question::Addresses(name)) => {
                let answer = move |found| Order::Answer(number, Answer::Addresses(found));
                let (may_start, resolver, answers) =
                    (Arc::strong_count(&resolver) <= MAX_LOOKUPS, resolver.clone(), orders.clone());
                let look_up = move || {
                    drop(answers.send(answer(resolver.look_up(&name).map_err(|cause| cause.to_string()))));
                };
                if !(may_start && thread::Builder::new().spawn(look_up).is_ok()) {
                    drop(orders.send(answer(Err("too many look-ups at once".into()))));
                }
            }
        }
    }
}
