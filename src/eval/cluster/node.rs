//! The far end of a launcher: plays the batches that come on standard input, until that closes.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::io::{Stdin, Stdout};

use super::wire::{Briefing, LONGEST_LINE, Order, Reply, VERSION, send};
use crate::eval::pool::Crew;
use crate::eval::process::{Lines, Watchdog};
use crate::eval::{Bot, Interrupted, Report, Venue, signals};

const HEARTBEAT: Duration = Duration::from_secs(1);

/// Serves a coordinator. `open` makes the bot from the config that it sends.
pub fn serve(open: impl FnOnce(serde_json::Value) -> Result<Arc<Bot>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(async {
        let (mut input, mut output) = (Lines::new(tokio::io::stdin(), LONGEST_LINE), tokio::io::stdout());
        send(&mut output, &Reply::Hello { version: VERSION.to_owned() }).await?;
        let work = async {
            let briefing: Briefing = serde_json::from_str(&input.next().await.context("no coordinator spoke")?)?;
            let bot = open(briefing.source)?;
            let _watchdog = bot.program().map(|_| Watchdog::start()).transpose()?;
            let slots = briefing.jobs.unwrap_or_else(Venue::cores);
            let mut crew = Crew::start(&bot, &Venue::Local { jobs: slots }).await?;
            send(&mut output, &Reply::Ready { slots, rules: bot.rules.clone() }).await?;
            let result = relay(&bot, &mut crew, &mut input, &mut output).await;
            crew.dismiss().await;
            result
        };
        let result = work.await;
        match &result {
            Err(error) if !error.is::<Interrupted>() => send(&mut output, &Reply::Error(format!("{error:#}"))).await?,
            _ => {}
        }
        result
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    result
}

async fn relay(bot: &Bot, crew: &mut Crew, input: &mut Lines<Stdin>, output: &mut Stdout) -> Result<()> {
    let mut interrupt = std::pin::pin!(signals::listen()?);
    let mut heartbeat = tokio::time::interval(HEARTBEAT);
    loop {
        tokio::select! {
            biased;
            () = &mut interrupt => return Err(Interrupted.into()),
            line = input.next() => {
                let Some(line) = line else { return Ok(()) };
                crew.batches.try_send(serde_json::from_str::<Order>(&line)?.into_batch(&bot.space)).ok();
            }
            Some(report) = crew.reports.recv() => match report {
                Report::Played { first, games } => send(output, &Reply::Played { first, games }).await?,
                Report::Fatal(error) => return Err(error),
                Report::Slots(_) | Report::Warning(_) => {}
            },
            _ = heartbeat.tick() => send(output, &Reply::Heartbeat).await?,
        }
    }
}
