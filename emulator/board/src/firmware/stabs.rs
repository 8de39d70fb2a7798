//! Lines from STABS ("The stabs debug format", appendix F). Damaged information counts as missing.

use std::borrow::Cow;
use std::path::PathBuf;

use super::location::{SourceLine, normalized};

/// `N_UNDF`: the start of a compilation unit. The value is the size of the unit's strings.
const UNIT_HEADER: u8 = 0x00;
/// `N_FUN`: the start of a function. The value is its address.
const FUNCTION: u8 = 0x24;
/// `N_SLINE`: the start of a line. The value is its offset in its function.
const LINE: u8 = 0x44;
/// `N_SO`: the unit's source file, or its folder if the name ends in a slash.
const SOURCE_FILE: u8 = 0x64;
/// `N_SOL`: the included file that the next lines are in.
const INCLUDED_FILE: u8 = 0x84;

/// One entry of the `.stab` section.
struct Stab {
    /// Where the entry's name is among its unit's strings.
    name_offset: u32,
    kind: u8,
    /// The line's number, in a [`LINE`] entry.
    description: u16,
    value: u32,
}

impl Stab {
    fn parse(bytes: &[u8; 12]) -> Self {
        Self {
            name_offset: u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            kind: bytes[4],
            description: u16::from_le_bytes([bytes[6], bytes[7]]),
            value: u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]),
        }
    }
}

/// The byte address at which some code of a line starts. STABS does not say where it ends.
pub(super) struct LineStart {
    pub address: u32,
    pub line: SourceLine,
}

/// Reads the starts of the lines, in order of address, from the sections `.stab` and `.stabstr`.
pub(super) fn line_starts(entries: &[u8], strings: &[u8]) -> Vec<LineStart> {
    let mut unit_strings = 0_usize;
    let mut next_unit_strings = 0_usize;
    let mut folder = PathBuf::new();
    let mut file = None;
    let mut function_address = 0_u32;
    let mut starts = Vec::new();
    let (entries, _remainder) = entries.as_chunks();
    for stab in entries.iter().map(Stab::parse) {
        match stab.kind {
            UNIT_HEADER => {
                unit_strings = next_unit_strings;
                next_unit_strings = unit_strings.saturating_add(stab.value as usize);
            }
            SOURCE_FILE | INCLUDED_FILE => {
                let name = string_at(strings, unit_strings.saturating_add(stab.name_offset as usize));
                if stab.kind == SOURCE_FILE && name.ends_with('/') {
                    folder = PathBuf::from(name.as_ref());
                } else {
                    file = Some(normalized(&folder.join(name.as_ref())));
                }
            }
            FUNCTION => function_address = stab.value,
            LINE => {
                let Some(file) = file.clone() else { continue };
                let line = SourceLine { file, number: stab.description.into() };
                starts.push(LineStart { address: function_address.saturating_add(stab.value), line });
            }
            _ => {}
        }
    }
    starts.sort_by_key(|start| start.address);
    starts
}

/// The string that starts at `offset` and ends before a zero byte.
fn string_at(strings: &[u8], offset: usize) -> Cow<'_, str> {
    let rest = strings.get(offset..).unwrap_or_default();
    let length = rest.iter().position(|&byte| byte == 0).unwrap_or(rest.len());
    String::from_utf8_lossy(&rest[..length])
}
