//! Lines and inlined functions from DWARF. What is damaged counts as missing.

use std::ops::Range;
use std::path::Path;

use addr2line::gimli::{self, EndianSlice, LittleEndian};
use addr2line::{Context, Location};

use super::{Frame, Line, readable};

pub(super) struct Dwarf<'a>(Context<EndianSlice<'a, LittleEndian>>);

fn line(location: Location) -> Option<Line> {
    let file: std::path::PathBuf = Path::new(location.file?).components().collect();
    Some(Line { file: file.into(), number: location.line? })
}

impl<'a> Dwarf<'a> {
    /// `section` gives the contents of a section by its name.
    pub fn read(section: impl Fn(&str) -> &'a [u8]) -> Option<Self> {
        let load = |id: gimli::SectionId| Ok::<_, ()>(EndianSlice::new(section(id.name()), LittleEndian));
        Context::from_dwarf(gimli::Dwarf::load(load).ok()?).ok().map(Self)
    }

    /// The innermost first. A function whose name is not known has an empty one.
    pub fn frames(&self, address: u32) -> Vec<Frame> {
        let Ok(mut frames) = self.0.find_frames(address.into()).skip_all_loads() else { return Vec::new() };
        let frame = |found: addr2line::Frame<_>| Frame {
            function: found.function.and_then(|name| Some(readable(&name.raw_name().ok()?))).unwrap_or_default(),
            line: found.location.and_then(line),
        };
        std::iter::from_fn(|| frames.next().ok()?).map(frame).collect()
    }

    pub fn lines(&self) -> Vec<(Range<u32>, Line)> {
        let found = self.0.find_location_range(0, u32::MAX.into()).into_iter().flatten();
        let run = |(start, length, location): (u64, u64, Location)| {
            Some((start as u32..start.saturating_add(length) as u32, line(location)?))
        };
        found.filter_map(run).collect()
    }
}
