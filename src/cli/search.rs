//! What the commands that verify have in common: the limits of the search, and finding ESBMC.

use super::{Error, interrupt, setup};
use clap::{ValueEnum, ValueHint};
use stc::esbmc::{self, Esbmc};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// Who searches and proves
    #[arg(long, default_value = "auto", ignore_case = true)]
    engine: Engine,
    /// Give up on a program after this long, and say UNKNOWN
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    watchdog: Watchdog,
    /// The ESBMC to use [default: STC_ESBMC, then PATH, then the one of `stc setup`]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::ExecutablePath)]
    esbmc: Option<PathBuf>,
    /// Run `stc setup` first if no ESBMC is found
    #[arg(long)]
    install_esbmc: bool,
}

#[derive(clap::Args)]
pub struct Watchdog {
    /// The passes through loops after which a scan counts as hung
    #[arg(long = "watchdog", value_name = "N", default_value_t = stc::simulate::DEFAULT_WATCHDOG, value_parser = count)]
    pub passes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Engine {
    /// Cheap methods first, then the simulator and ESBMC together
    Auto,
    /// ESBMC alone; the simulator only replays
    Esbmc,
}

impl Search {
    /// ESBMC, or why there is none. That is fatal at once only if the command line counts on it.
    pub fn solver(&self) -> Result<Result<Esbmc, esbmc::Error>, Error> {
        interrupt::defer()?;
        let found = match Esbmc::find(self.esbmc.as_deref()) {
            Err(esbmc::Error::NotFound) if self.install_esbmc => setup::install(),
            found => found,
        };
        match found {
            Err(esbmc::Error::NotFound) if self.engine == Engine::Auto => Ok(found),
            found => Ok(Ok(found?)),
        }
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    // A deadline must not overflow the clock.
    const LONGEST: f64 = 1e9;
    let with_unit = || stc::value::parse_duration(text).map(|nanos| nanos as f64 / 1e9);
    let seconds = text.parse::<f64>().ok().or_else(with_unit).filter(|&seconds| seconds > 0.0);
    let duration = seconds.map(|seconds| Duration::from_secs_f64(seconds.min(LONGEST)));
    duration.ok_or("expected a number of seconds above zero, or a duration such as 5m".into())
}

/// Reports write `500,001`, so that is taken too.
pub fn count(text: &str) -> Result<u64, String> {
    let number = text.replace([',', '_'], "").parse().ok().filter(|&number| number > 0);
    let is_well_grouped = |&number: &u64| !text.contains(',') || text == stc::value::grouped(number);
    number.filter(is_well_grouped).ok_or("expected a whole number above zero".into())
}
