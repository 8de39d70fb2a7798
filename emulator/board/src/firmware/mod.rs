//! What an ELF file says about its firmware: variables, functions and source lines.

mod dwarf;
mod stabs;
mod variables;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use breadbox_avr::{Call, Image, Symbol};
use dwarf::Dwarf;
use object::{Object, ObjectSection};
pub(crate) use variables::Variables;

use crate::files;

/// Where compilers and Arduino cores are installed.
const TOOL_FOLDERS: [&str; 4] = [".arduino15", "Arduino15", ".platformio", ".pio"];
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/share", "/usr/lib", "/usr/include"];

/// A line of source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub file: Arc<Path>,
    pub number: u32,
}

impl Line {
    /// Whether it is in a file that is here, and is not the toolchain's.
    pub fn is_own(&self) -> bool {
        let is_tools = self.file.iter().any(|folder| TOOL_FOLDERS.iter().any(|tool| folder == *tool));
        !is_tools && !SYSTEM_FOLDERS.iter().any(|folder| self.file.starts_with(folder)) && self.file.is_file()
    }

    /// From the working directory, if it is under that.
    pub fn shown_path(&self) -> PathBuf {
        self.file.strip_prefix(files::full(Path::new("."))).unwrap_or(&self.file).to_owned()
    }
}

/// A place in a function, which may have been inlined into the next frame's.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub function: String,
    pub line: Option<Line>,
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.function)?;
        self.line.iter().try_for_each(|line| write!(formatter, " at {}:{}", line.shown_path().display(), line.number))
    }
}

/// A HEX file gives an empty one.
#[derive(Debug, Default)]
pub(crate) struct DebugInfo {
    pub variables: Variables,
    /// In order of their addresses.
    functions: Vec<Symbol>,
    /// Its lines are read only when they are needed, which keeps starting quick.
    elf: Vec<u8>,
}

impl DebugInfo {
    pub fn of(image: &Image, file: &[u8]) -> Self {
        let mut functions: Vec<Symbol> = image.symbols().iter().filter(|symbol| !symbol.in_ram).cloned().collect();
        functions.sort_by_key(|symbol| symbol.address);
        let elf = if Image::is_elf(file) { file.to_vec() } else { Vec::new() };
        Self { variables: Variables::of(image.symbols()), functions, elf }
    }

    pub fn is_empty(&self) -> bool {
        self.elf.is_empty()
    }

    /// The function that holds a byte address of the flash.
    pub fn function_at(&self, address: u32) -> Option<&Symbol> {
        let before = &self.functions[..self.functions.partition_point(|symbol| symbol.address <= address)];
        before.last().filter(|symbol| address - symbol.address < symbol.size)
    }

    pub fn source_map(&self) -> SourceMap<'_> {
        let file = object::File::parse(self.elf.as_slice()).ok();
        let section =
            |name: &str| file.as_ref().and_then(|file| file.section_by_name(name)?.data().ok()).unwrap_or_default();
        let starts = stabs::lines(section(".stab"), section(".stabstr"));
        let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([u32::MAX]);
        let run = |((start, line), next): (&(u32, Line), u32)| {
            let function = self.function_at(*start)?;
            Some((*start..next.min(function.address.saturating_add(function.size)), line.clone()))
        };
        SourceMap {
            debug_info: self,
            dwarf: Dwarf::read(section),
            stabs: starts.iter().zip(ends).filter_map(run).collect(),
        }
    }

    /// The frames from an address outwards. Of the `calls`, those are taken that lead to the frame before.
    pub fn backtrace(&self, address: Option<u32>, calls: &[Call]) -> Vec<Frame> {
        let mut addresses = Vec::from_iter(address);
        for call in calls {
            let entry = addresses.last().map(|&inner| self.function_at(inner).map(|function| function.address));
            let fits =
                entry.is_none_or(|entry| entry.is_some() && call.target.is_none_or(|target| Some(target) == entry));
            addresses.extend(fits.then_some(call.address));
        }
        let map = self.source_map();
        addresses.into_iter().flat_map(|address| map.frames(address)).collect()
    }
}

/// From addresses to source. avr-gcc writes DWARF, except that Debian's writes STABS for a plain `-g`.
pub(crate) struct SourceMap<'a> {
    debug_info: &'a DebugInfo,
    dwarf: Option<Dwarf<'a>>,
    /// In order of their addresses.
    stabs: Vec<(Range<u32>, Line)>,
}

impl SourceMap<'_> {
    /// The innermost first. There are none if nothing is known of the address.
    pub fn frames(&self, address: u32) -> Vec<Frame> {
        let Some(function) = self.debug_info.function_at(address) else { return Vec::new() };
        let mut frames = self.dwarf.iter().flat_map(|dwarf| dwarf.frames(address)).collect::<Vec<Frame>>();
        if frames.is_empty() {
            let stab = self.stabs.get(self.stabs.partition_point(|(range, _)| range.end <= address));
            let line = stab.filter(|(range, _)| range.contains(&address)).map(|(_, line)| line.clone());
            frames.push(Frame { function: String::new(), line });
        }
        for frame in frames.iter_mut().filter(|frame| frame.function.is_empty()) {
            frame.function = readable(&function.name);
        }
        frames
    }

    /// Each run of code with its line.
    pub fn lines(&self) -> Vec<(Range<u32>, Line)> {
        let mut lines = self.dwarf.as_ref().map(Dwarf::lines).unwrap_or_default();
        lines.extend(self.stabs.iter().cloned());
        // The lines of a function that the linker dropped are left at address 0.
        lines.retain(|(range, _)| !range.is_empty() && self.debug_info.function_at(range.start).is_some());
        lines
    }
}

/// A name as the source has it, from the linker's.
fn readable(linked: &str) -> String {
    // The compiler adds suffixes such as `.lto_priv.12` to names that it makes local.
    let linked = linked.split('.').next().unwrap_or_default();
    let demangled =
        cpp_demangle::Symbol::new(linked).ok().filter(|_| linked.starts_with("_Z")).and_then(|it| it.demangle().ok());
    demangled.map_or(linked.to_owned(), |name| name.replace("(anonymous namespace)::", ""))
}
