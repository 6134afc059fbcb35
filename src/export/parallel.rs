//! Work that is the same for every variant or student, shared among the processor's cores.

use std::num::NonZero;
use std::thread;

/// `work` done on each of `items`, with the results in their order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(cores).max(1));
        let spawn = |share: &'_ [T]| -> Vec<R> { share.iter().map(&work).collect() };
        let workers: Vec<_> = shares.map(|share| scope.spawn(move || spawn(share))).collect();
        let results = workers.into_iter().map(|worker| worker.join());
        results
            .flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
