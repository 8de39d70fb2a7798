//! Lines from STABS ("The stabs debug format", appendix F). What is damaged counts as missing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Line;

const UNIT_HEADER: u8 = 0x00;
const FUNCTION: u8 = 0x24;
const LINE: u8 = 0x44;
const SOURCE_FILE: u8 = 0x64;
const INCLUDED_FILE: u8 = 0x84;

/// Where each run of code starts, with its line, in order of address, from the sections `.stab` and `.stabstr`.
pub(super) fn lines(entries: &[u8], strings: &[u8]) -> Vec<(u32, Line)> {
    let (mut folder, mut file): (PathBuf, Option<Arc<Path>>) = Default::default();
    let (mut unit, mut next_unit, mut function) = (0_usize, 0_usize, 0_u32);
    let mut starts: Vec<(u32, Line)> = Vec::new();
    for &[s0, s1, s2, s3, kind, _, d0, d1, v0, v1, v2, v3] in entries.as_chunks().0 {
        let value = u32::from_le_bytes([v0, v1, v2, v3]);
        let text =
            strings.get(unit.saturating_add(u32::from_le_bytes([s0, s1, s2, s3]) as usize)..).unwrap_or_default();
        let text = String::from_utf8_lossy(text.split(|&byte| byte == 0).next().unwrap_or_default());
        match kind {
            UNIT_HEADER => (unit, next_unit) = (next_unit, next_unit.saturating_add(value as usize)),
            SOURCE_FILE if text.ends_with('/') => folder = text.as_ref().into(),
            SOURCE_FILE | INCLUDED_FILE => {
                file = Some(folder.join(text.as_ref()).components().collect::<PathBuf>().into())
            }
            FUNCTION => function = value,
            LINE => {
                let line = file.clone().map(|file| Line { file, number: u16::from_le_bytes([d0, d1]).into() });
                starts.extend(line.map(|line| (function.saturating_add(value), line)));
            }
            _ => {}
        }
    }
    starts.sort_by_key(|&(start, _)| start);
    starts
}
