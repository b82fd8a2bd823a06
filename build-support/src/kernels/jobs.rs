//! Runs compilers in parallel, within the limit that Cargo sets for the whole build.

use crate::error::{Result, error};
use crate::{cargo, files};
use jobserver::Client;
use std::process::Command;
use std::sync::{LazyLock, mpsc};

// SAFETY: Cargo opened the descriptors that its variable names, and nothing in a build script closes them.
static JOB_SERVER: LazyLock<Option<Client>> = LazyLock::new(|| unsafe { Client::from_env() });

enum Event {
    Token(jobserver::Acquired),
    Finished(Result<std::process::Output>),
}

/// Starts no more commands after a failure, and reports every failure whole.
pub fn run_all(commands: Vec<Command>) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let token_sender = sender.clone();
    // A thread waits for the tokens, so that this one can go on with the slot that the script already has.
    let helper = JOB_SERVER.clone().and_then(|client| {
        let forward =
            move |token: std::io::Result<_>| drop(token.map(|token| token_sender.send(Event::Token(token))));
        client.into_helper_thread(forward).ok()
    });
    helper.iter().for_each(|helper| (1..commands.len()).for_each(|_| helper.request_token()));

    let (mut waiting, mut running, mut tokens, mut failures) = (commands.into_iter(), 0, vec![], vec![]);
    loop {
        while running <= tokens.len()
            && failures.is_empty()
            && let Some(mut command) = waiting.next()
        {
            let sender = sender.clone();
            std::thread::spawn(move || sender.send(Event::Finished(files::run(&mut command))));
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
                match result {
                    Ok(output) => cargo::warn(&String::from_utf8_lossy(&output.stderr)),
                    Err(failure) => failures.push(failure.0),
                }
            }
        }
    }
}
