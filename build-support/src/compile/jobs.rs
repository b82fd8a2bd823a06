//! Runs work in parallel, within the limit that Cargo sets for the whole build.

use super::places;
use cuda_hip_toolkit::{Result, error};
use jobserver::Client;
use std::sync::{LazyLock, mpsc};

// SAFETY: Cargo opened the descriptors that its variable names, and nothing in a build script closes them.
static JOB_SERVER: LazyLock<Option<Client>> = LazyLock::new(|| unsafe { Client::from_env() });

/// Up to `most` job slots that nothing in the build is using. They go back when they are dropped.
pub fn idle_slots(most: usize) -> Vec<jobserver::Acquired> {
    let take = || JOB_SERVER.as_ref()?.try_acquire().ok()?;
    std::iter::from_fn(take).take(most).collect()
}

enum Event {
    Token(jobserver::Acquired),
    Finished(Result<()>),
}

/// Works on at most `most` items at once. It starts no more after a failure, and reports each different failure whole.
pub fn for_each<T: Send>(items: Vec<T>, most: usize, work: &(dyn Fn(T) -> Result<()> + Sync)) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let token_sender = sender.clone();
    // A thread waits for the tokens, so that this one can go on with the slot that the script already has.
    let helper = JOB_SERVER.clone().and_then(|client| {
        let forward =
            move |token: std::io::Result<_>| drop(token.map(|token| token_sender.send(Event::Token(token))));
        client.into_helper_thread(forward).ok()
    });
    helper.iter().for_each(|helper| (1..items.len().min(most)).for_each(|_| helper.request_token()));

    let (mut waiting, mut running, mut tokens, mut failures) = (items.into_iter(), 0, vec![], vec![]);
    std::thread::scope(|scope| {
        loop {
            while running <= tokens.len()
                && failures.is_empty()
                && let Some(item) = waiting.next()
            {
                let sender = sender.clone();
                scope.spawn(move || {
                    // A job's panic is reported as its result, or the loop would wait for it for ever.
                    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(item)));
                    sender
                        .send(Event::Finished(result.unwrap_or_else(|_| Err(error!("a job panicked")))))
                        .ok();
                });
                running += 1;
            }
            if running == 0 {
                return if failures.is_empty() { Ok(()) } else { Err(error!("{}", failures.join("\n"))) };
            }
            tokens.truncate(running - 1);
            match events.recv().map_err(|cause| error!("lost a compiler's result: {cause}"))? {
                Event::Token(token) => tokens.push(token),
                Event::Finished(result) => {
                    running -= 1;
                    let message = result.err().map(|failure| places::followable(&failure.to_string()));
                    failures.extend(message.filter(|message| !failures.contains(message)));
                }
            }
        }
    })
}
