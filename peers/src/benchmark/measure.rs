//! Times contenders in turn, round after round, and prints how each compares with the first.

use crate::fixture::Fixture;
use cuda_runtime_sys::{cudaSetDevice, cudaStreamSynchronize};
use std::ffi::c_void;
use std::sync::Barrier;
use std::time::Instant;

/// Takes the fixture and a number of repetitions, and returns non-zero if any call failed.
pub type Work = unsafe extern "C" fn(*const c_void, usize) -> u32;

#[cfg_attr(not(feature = "cuda"), allow(dead_code))]
pub enum Unit {
    Nanoseconds,
    /// Gigabytes a second, for work that moves the fixture's bytes this many times.
    Bandwidth(usize),
}

pub struct Row {
    pub name: &'static str,
    pub unit: Unit,
    /// Repetitions in one timing.
    pub times: usize,
    pub threads: usize,
    pub contenders: Vec<(&'static str, Work)>,
}

const ROUNDS: usize = 101;

impl Row {
    /// Seconds for one repetition.
    fn time(&self, work: Work, fixture: &Fixture) -> f64 {
        let start = Barrier::new(self.threads);
        let time_one_thread = || unsafe {
            cudaSetDevice(0).result().unwrap();
            start.wait();
            let began = Instant::now();
            assert_eq!(work((&raw const *fixture).cast(), self.times), 0, "a call failed in {}", self.name);
            cudaStreamSynchronize(fixture.stream).result().unwrap();
            began.elapsed().as_secs_f64() / self.times as f64
        };
        if self.threads == 1 {
            return time_one_thread();
        }
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|_| scope.spawn(time_one_thread)).collect();
            quartiles(threads.into_iter().map(|thread| thread.join().unwrap()).collect())[1]
        })
    }

    pub fn run(&self, fixture: &Fixture) {
        let count = self.contenders.len();
        let mut samples = vec![vec![]; count];
        // Round 0 warms up. Each round starts with another contender, so that none always follows the same one.
        for round in 0..=ROUNDS {
            for index in (0..count).map(|turn| (turn + round) % count) {
                let seconds = self.time(self.contenders[index].1, fixture);
                samples[index].extend((round > 0).then(|| match self.unit {
                    Unit::Nanoseconds => seconds * 1e9,
                    Unit::Bandwidth(passes) => (passes * fixture.bytes) as f64 / seconds / 1e9,
                }));
            }
        }
        let unit = if let Unit::Nanoseconds = self.unit { "ns" } else { "GB/s" };
        println!(
            "{}{}",
            self.name,
            if self.threads > 1 { format!(", {} threads", self.threads) } else { String::new() }
        );
        for (index, (name, _)) in self.contenders.iter().enumerate() {
            let [low, median, high] = quartiles(samples[index].clone());
            print!("  {name:<22}{median:>10.2} {unit:<4} [{low:.2}, {high:.2}]");
            if index > 0 {
                let [low, ratio, high] =
                    quartiles(samples[index].iter().zip(&samples[0]).map(|(own, c)| own / c).collect());
                print!(
                    "  {ratio:.3} x [{low:.3}, {high:.3}]{}",
                    if (low..=high).contains(&1.0) { " within the spread" } else { "" }
                );
            }
            println!();
        }
    }
}

fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[(values.len() - 1) * quarter / 4])
}
