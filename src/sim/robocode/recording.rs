//! Movement recorded in real battles: a CSV file with a row for each tick.

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use super::practice::{Round, Row, Trigger};
use super::rules::{Area, HALF_ROBOT, MAX_POWER, TOP_SPEED, Vector};
use super::sighting::Blip;

/// Other columns are ignored. Only the last of these may be absent.
const COLUMNS: [&str; 10] = [
    "round",
    "tick",
    "shooter_x",
    "shooter_y",
    "target_x",
    "target_y",
    "target_heading",
    "target_velocity",
    "shot_power",
    "shot_heading",
];

/// Allows for numbers that were rounded when they were written.
const ROUNDING: f64 = 0.01;

/// The rounds of one battle. With `needs_headings`, every shot must say where it was aimed.
pub fn parse(text: &str, field: Vector, needs_headings: bool) -> Result<Vec<Round>> {
    let (mut records, columns) = find_header(text)?;
    let mut rounds = Vec::new();
    let (mut rows, mut latest) = (Vec::new(), None);
    for record in &mut records {
        let record = record?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let line = || format!("line {}", line_number(text, &record));
        let ([round, tick], row) = columns.read(&record, field, needs_headings).with_context(line)?;
        match latest.replace([round, tick]) {
            Some([last_round, last_tick]) if last_round == round => {
                ensure!(
                    tick == last_tick + 1.0,
                    "{}: tick {tick} follows tick {last_tick}; each tick needs one row",
                    line()
                );
            }
            Some([last_round, _]) => {
                ensure!(
                    round > last_round,
                    "{}: round {round} follows round {last_round}; each battle needs its own file, in order",
                    line()
                );
                rounds.push(Round::new(field, &std::mem::take(&mut rows)));
            }
            None => {}
        }
        rows.push(row);
    }
    ensure!(!rows.is_empty(), "there are no rows under the header");
    rounds.push(Round::new(field, &rows));
    // The gun's waves take their power from the shots.
    rounds.retain(|round| round.shots() > 0);
    ensure!(!rounds.is_empty(), "there are no shots; fill in `shot_power` in each tick in which a bullet left");
    Ok(rounds)
}

/// The reader counts a record from the blank lines before it.
fn line_number(text: &str, record: &StringRecord) -> u64 {
    record.position().map_or(0, |start| {
        let blank = text.bytes().skip(start.byte() as usize).take_while(|byte| b"\r\n".contains(byte));
        start.line() + blank.filter(|&byte| byte == b'\n').count() as u64
    })
}

/// The records after the header, which may come under a title and use any of the usual separators.
fn find_header(text: &str) -> Result<(csv::StringRecordsIntoIter<&[u8]>, Columns)> {
    const TITLE_LINES: usize = 10;
    for separator in *b",;\t|" {
        let mut reader = ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
        let mut records = reader.from_reader(text.as_bytes()).into_records();
        let names =
            |record: StringRecord| record.iter().map(|name| name.to_lowercase().replace([' ', '-'], "_")).collect();
        let mut lines = records.by_ref().take(TITLE_LINES).flatten().map(names);
        if let Some(names) = lines.find(|names: &Vec<String>| names.iter().any(|name| COLUMNS.contains(&name.as_str())))
        {
            return Ok((records, Columns::new(&names, separator != b',')?));
        }
    }
    bail!("there is no header; it must name the columns {}", COLUMNS[..COLUMNS.len() - 1].join(", "))
}

struct Columns {
    /// Where each of [`COLUMNS`] is.
    places: [Option<usize>; COLUMNS.len()],
    count: usize,
    decimal_commas: bool,
}

impl Columns {
    fn new(names: &[String], decimal_commas: bool) -> Result<Self> {
        for column in COLUMNS {
            let count = names.iter().filter(|name| *name == column).count();
            ensure!(count > 0 || column == "shot_heading", "the header has no column `{column}`");
            ensure!(count < 2, "the header has the column `{column}` more than once");
        }
        let places = COLUMNS.map(|column| names.iter().position(|name| name == column));
        Ok(Self { places, count: names.len(), decimal_commas })
    }

    fn number(&self, record: &StringRecord, column: usize) -> Result<Option<f64>> {
        let cell = self.places[column].and_then(|place| record.get(place)).unwrap_or_default();
        if ["", "na", "n/a", "nan", "null"].iter().any(|nothing| cell.eq_ignore_ascii_case(nothing)) {
            return Ok(None);
        }
        let number = if self.decimal_commas { cell.replace(',', ".").parse() } else { cell.parse() };
        let number = number.ok().filter(|number: &f64| number.is_finite());
        number.map(Some).with_context(|| format!("`{}` is {cell:?}, which is not a number", COLUMNS[column]))
    }

    /// The round and tick, and the rest of the row.
    fn read(&self, record: &StringRecord, field: Vector, needs_headings: bool) -> Result<([f64; 2], Row)> {
        ensure!(record.iter().skip(self.count).all(str::is_empty), "there are more cells than the header has");
        let mut numbers = [0.0; COLUMNS.len() - 2];
        for (column, number) in numbers.iter_mut().enumerate() {
            *number = self.number(record, column)?.with_context(|| format!("`{}` has no value", COLUMNS[column]))?;
        }
        let [round, tick, shooter_x, shooter_y, target_x, target_y, heading, velocity] = numbers;
        let (shooter, position) = (Vector::new(shooter_x, shooter_y), Vector::new(target_x, target_y));
        let (power, recorded_heading) = (self.number(record, numbers.len())?, self.number(record, numbers.len() + 1)?);

        for (who, at) in [("shooter", shooter), ("target", position)] {
            let (fits, Vector { x: width, y: height }) =
                (Area::inside(field, HALF_ROBOT - ROUNDING).contains(at), field);
            ensure!(
                fits,
                "the {who} at ({}, {}) is not on a field of {width} x {height}; set `width` and `height`",
                at.x,
                at.y
            );
        }
        for angle in [Some(heading), recorded_heading].into_iter().flatten() {
            ensure!(angle.abs() <= std::f64::consts::TAU + ROUNDING, "the heading {angle} is not in radians");
        }
        ensure!(
            velocity.abs() <= TOP_SPEED + ROUNDING,
            "`target_velocity` is {velocity}, but the top speed is {TOP_SPEED}"
        );
        let shot = power.filter(|&power| power != 0.0).map(|power| Trigger { power, recorded_heading });
        if let Some(Trigger { power, .. }) = shot {
            ensure!((0.0..=MAX_POWER).contains(&power), "`shot_power` is {power}, but must be from 0 to {MAX_POWER}");
            ensure!(recorded_heading.is_some() || !needs_headings, "the recorded aim needs this shot's `shot_heading`");
        }
        let target = Blip { position, heading, facing: Vector::towards(heading), velocity };
        Ok(([round, tick], Row { shooter, target, shot }))
    }
}
