//! Launchers for the nodes of a Slurm allocation.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Launcher;

/// A long-lived `srun` step for each node of the allocation that this process is in.
pub fn launchers() -> Result<Vec<Launcher>> {
    let variable = |name: &str| {
        std::env::var(name)
            .with_context(|| format!("--slurm needs an allocation; start tune from sbatch or salloc ({name})"))
    };
    let (nodes, cpus) = (variable("SLURM_JOB_NODELIST")?, variable("SLURM_JOB_CPUS_PER_NODE")?);
    let listing =
        Command::new("scontrol").args(["show", "hostnames", &nodes]).output().context("cannot start `scontrol`")?;
    ensure!(listing.status.success(), "`scontrol show hostnames` failed: {}", String::from_utf8_lossy(&listing.stderr));
    let cpus = cpu_counts(&cpus).with_context(|| format!("cannot read SLURM_JOB_CPUS_PER_NODE={cpus}"))?;
    let launcher = |(node, cpus): (&str, usize)| {
        // Under --overlap a new step need not wait for the CPUs of a frozen one.
        let words = format!("srun -N1 -n1 --exact --overlap --no-kill --export=ALL -c{cpus} -w{node}");
        Launcher { name: node.to_owned(), words: words.split(' ').map(str::to_owned).collect(), jobs: Some(cpus) }
    };
    Ok(String::from_utf8(listing.stdout)?.lines().zip(cpus).map(launcher).collect())
}

/// Slurm writes 72, 72 and 36 as `72(x2),36`.
fn cpu_counts(text: &str) -> Option<Vec<usize>> {
    let mut counts = Vec::new();
    for group in text.split(',') {
        let (cpus, nodes) = group.trim_end_matches(')').split_once("(x").unwrap_or((group, "1"));
        counts.extend(std::iter::repeat_n(cpus.parse::<usize>().ok()?, nodes.parse::<u16>().ok()?.into()));
    }
    Some(counts)
}

#[test]
fn cpu_counts_are_expanded() {
    assert_eq!(cpu_counts("72(x2),36"), Some(vec![72, 72, 36]));
    assert_eq!(cpu_counts("many"), None);
}
