//! A CSV file that grows by whole rows, and that a spreadsheet can open safely.

use std::fmt::{Display, Write};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use csv::{ByteRecord, ReaderBuilder, Writer, WriterBuilder};

use crate::space::{Genome, Space, Value};

pub struct Table {
    path: PathBuf,
    writer: Writer<File>,
    cell: String,
}

impl Table {
    /// Opens or starts the file, with a column for each parameter after the named ones.
    /// It is cut off before the first row that `keep` refuses, or that was left half written.
    pub fn open(path: &Path, columns: &[&str], space: &Space, keep: impl FnMut(&ByteRecord) -> bool) -> Result<Self> {
        let open = || {
            let file = File::options().read(true).append(true).create(true).open(path)?;
            let length = length_to_keep(&file, keep)?;
            file.set_len(length)?;
            let mut writer = WriterBuilder::new().flexible(true).from_writer(file);
            if length == 0 {
                let params = space.params().iter().map(|param| format!("param.{}", param.name));
                writer.write_record(columns.iter().map(|&name| name.to_owned()).chain(params))?;
                writer.flush()?;
            }
            anyhow::Ok(writer)
        };
        let writer = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: path.to_owned(), writer, cell: String::new() })
    }

    /// Hands a row to the system, so that it outlives this process. `None` is an empty cell.
    pub fn append(&mut self, cells: &[Option<Value>], genome: &Genome) -> Result<()> {
        let mut write = || {
            for value in cells.iter().map(Option::as_ref).chain(genome.values().iter().map(Some)) {
                self.cell.clear();
                value.map(|value| write!(self.cell, "{}", Inert(value))).transpose()?;
                self.writer.write_field(&self.cell)?;
            }
            self.writer.write_record(None::<&[u8]>)?;
            anyhow::Ok(self.writer.flush()?)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Makes the rows so far outlive a loss of power.
    pub fn sync(&self) -> Result<()> {
        self.writer.get_ref().sync_data().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn length_to_keep(mut file: &File, mut keep: impl FnMut(&ByteRecord) -> bool) -> Result<u64> {
    let mut last = [b'\n'];
    let length = file.seek(SeekFrom::End(0))?;
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        file.rewind()?;
    }
    // No cell holds a line break, so each line is a row.
    let mut builder = ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).terminator(csv::Terminator::Any(b'\n')).from_reader(file);
    let (mut row, mut kept) = (ByteRecord::new(), 0);
    while reader.read_byte_record(&mut row)? {
        let end = reader.position().byte();
        if end == length && last != [b'\n'] || kept > 0 && !keep(&row) {
            break;
        }
        kept = end;
    }
    Ok(kept)
}

/// A value that no spreadsheet takes for a formula.
struct Inert<'a>(&'a Value);

impl Display for Inert<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            Value::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t') => {
                write!(f, "'{text}")
            }
            value => value.fmt(f),
        }
    }
}
