//! Intel HEX. Each line is `:`, then in hexadecimal a length, an address, a type, data and a checksum.

use super::{Image, ImageError};

const DATA: u8 = 0;
const END: u8 = 1;
const SEGMENT_BASE: u8 = 2;
const SEGMENT_START: u8 = 3;
const LINEAR_BASE: u8 = 4;
const LINEAR_START: u8 = 5;

/// The length, the address, the type and the checksum.
const OVERHEAD: usize = 5;

pub(super) fn parse(text: &str) -> Result<Image, ImageError> {
    let mut image = Image::default();
    let (mut base, mut ended, mut last_line) = (0_u32, false, None);
    // DOS editors end a file with Ctrl-Z.
    let lines = text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\x1a'));
    for (line, number) in lines.zip(1..).filter(|(line, _)| !line.is_empty()) {
        let damaged = |cause: String| ImageError::damaged(Some(number), cause);
        if last_line.replace(number).is_none() && !line.starts_with(':') {
            let help = "give the .hex or .elf file that the compiler wrote";
            return Err(ImageError { line: Some(number), cause: "this is neither Intel HEX nor ELF".into(), help });
        }
        let record = decode(line).map_err(damaged)?;
        let (offset, kind) = (u16::from_be_bytes([record[1], record[2]]), record[3]);
        // Files that were joined, such as a sketch and a bootloader, go on after an end record.
        ended = kind == END;
        match (kind, &record[4..record.len() - 1]) {
            (DATA, data) => image.add(base.wrapping_add(offset.into()), data, Some(number))?,
            (END, []) => base = 0,
            (SEGMENT_BASE, &[high, low]) => base = u32::from(u16::from_be_bytes([high, low])) << 4,
            (LINEAR_BASE, &[high, low]) => base = u32::from(u16::from_be_bytes([high, low])) << 16,
            // The chip starts at its reset vector, whatever the file says.
            (SEGMENT_START | LINEAR_START, [_, _, _, _]) => {}
            (END..=LINEAR_START, data) => {
                return Err(damaged(format!("a record of type {kind:02X} cannot hold {} bytes", data.len())));
            }
            _ => return Err(damaged(format!("there is no record type {kind:02X}"))),
        }
    }
    match last_line {
        None => Err(ImageError::damaged(None, "the file is empty")),
        Some(_) if !ended => Err(ImageError::damaged(last_line, "the file is cut short: it has no end record")),
        Some(_) => Ok(image),
    }
}

/// The bytes of one record, with its length and checksum verified.
fn decode(line: &str) -> Result<Vec<u8>, String> {
    let digits = line.strip_prefix(':').ok_or("a record must start with `:`")?;
    let nibble = |c: char| c.to_digit(16).map(|n| n as u8).ok_or_else(|| format!("{c:?} is not a hexadecimal digit"));
    let nibbles = digits.chars().map(nibble).collect::<Result<Vec<u8>, String>>()?;
    let bytes: Vec<u8> = nibbles.chunks_exact(2).map(|pair| pair[0] << 4 | pair[1]).collect();
    let expected = 2 * (usize::from(bytes.first().copied().unwrap_or(0)) + OVERHEAD);
    if nibbles.len() != expected {
        return Err(format!("the record has {} digits, but its length field calls for {expected}", nibbles.len()));
    }
    let (stated, sum) = (bytes[bytes.len() - 1], bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte)));
    if sum != 0 {
        return Err(format!(
            "the record's checksum is {stated:02X}, but its bytes give {:02X}",
            stated.wrapping_sub(sum)
        ));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use crate::chip::ATMEGA328P;
    use crate::image::Image;

    fn refusal(text: &str) -> (Option<usize>, String) {
        let error = Image::from_hex(text).and_then(|image| image.check_fits(&ATMEGA328P)).unwrap_err();
        (error.line, error.cause)
    }

    #[test]
    fn each_byte_lands_at_its_own_address() {
        let text =
            ":020000021000EC\n:01000400AA51\n:020000040002F8\n:01001000bb34\n\n:00000001FF\n:01000000CC33\n:00000001FF";
        let image = Image::from_hex(text).unwrap();
        let placed: Vec<_> = image.flash().iter().map(|segment| (segment.address, segment.bytes[0])).collect();
        assert_eq!(placed, [(0, 0xcc), (0x1_0004, 0xaa), (0x2_0010, 0xbb)]);
    }

    #[test]
    fn a_damaged_file_is_refused_with_its_line() {
        let good = ":01000000CC33\n";
        for (rest, cause) in [
            (":01000100CC00\n:00000001FF", "checksum is 00, but its bytes give 32"),
            (":01000100CX32\n:00000001FF", "'X' is not a hexadecimal digit"),
            (":02000100CC", "has 10 digits, but its length field calls for 14"),
            (":01000100CC32\n", "cut short"),
            ("01000100CC32\n", "must start with `:`"),
            (":00000006FA\n", "no record type 06"),
            (":01000000CD32\n:00000001FF", "two different values"),
            (":01800000CCB3\n:00000001FF", "needs 32769 bytes of flash, and the ATmega328P has 32768"),
        ] {
            let (line, message) = refusal(&format!("{good}{rest}"));
            assert!(line == Some(2) && message.contains(cause), "{rest}: {line:?} {message}");
        }
        let hidden = ":0400000001020304F2\n:0100010002FC\n:0100030005F7\n:00000001FF";
        assert_eq!(refusal(hidden), (Some(3), "address 0x0003 is given two different values".into()));
        assert!(refusal("void setup() {}").1.contains("neither"));
        assert!(refusal("\n").1.contains("empty"));
        assert!(refusal(":00000001FF").1.contains("no program"));
    }
}
