//! Intel HEX. Each line is `:`, then in hexadecimal a length, an address, a type, data and a checksum.

use super::{Image, ImageError};

// The types of record.
const DATA: u8 = 0;
const END: u8 = 1;
const SEGMENT_BASE: u8 = 2;
const SEGMENT_START: u8 = 3;
const LINEAR_BASE: u8 = 4;
const LINEAR_START: u8 = 5;

/// The bytes of a record besides its data: the length, the address, the type and the checksum.
const OVERHEAD: usize = 5;
/// Ctrl-Z, with which DOS editors end a file.
const DOS_END_OF_FILE: char = '\x1a';

/// Reads the records of a HEX file.
pub(super) fn parse(text: &str) -> Result<Image, ImageError> {
    let mut image = Image::default();
    // What the last base record adds to each address.
    let mut base = 0_u32;
    let mut has_ended = false;
    let mut last_line = None;
    for (line, number) in text.lines().zip(1..) {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == DOS_END_OF_FILE);
        if line.is_empty() {
            continue;
        }
        if last_line.is_none() && !line.starts_with(':') {
            let help = "give the .hex or .elf file that the compiler wrote";
            return Err(ImageError { line: Some(number), cause: "this is neither Intel HEX nor ELF".into(), help });
        }
        last_line = Some(number);

        let damaged = |cause: String| ImageError::damaged(Some(number), cause);
        let record = decode_record(line).map_err(damaged)?;
        let offset = u16::from_be_bytes([record[1], record[2]]);
        let kind = record[3];
        let data = &record[4..record.len() - 1];
        // Files that were joined, such as a sketch and a bootloader, go on after an end record.
        has_ended = kind == END;
        match (kind, data) {
            (DATA, _) => image.add(base.wrapping_add(offset.into()), data, Some(number))?,
            (END, []) => base = 0,
            (SEGMENT_BASE, &[high, low]) => base = u32::from(u16::from_be_bytes([high, low])) << 4,
            (LINEAR_BASE, &[high, low]) => base = u32::from(u16::from_be_bytes([high, low])) << 16,
            // The chip starts at its reset vector, whatever the file says.
            (SEGMENT_START | LINEAR_START, [_, _, _, _]) => {}
            (END..=LINEAR_START, _) => {
                return Err(damaged(format!("a record of type {kind:02X} cannot hold {} bytes", data.len())));
            }
            _ => return Err(damaged(format!("there is no record type {kind:02X}"))),
        }
    }

    if last_line.is_none() {
        return Err(ImageError::damaged(None, "the file is empty"));
    }
    if !has_ended {
        return Err(ImageError::damaged(last_line, "the file is cut short: it has no end record"));
    }
    Ok(image)
}

/// The bytes of one record, with its length and checksum verified.
fn decode_record(line: &str) -> Result<Vec<u8>, String> {
    let digits = line.strip_prefix(':').ok_or("a record must start with `:`")?;
    let mut nibbles = Vec::with_capacity(digits.len());
    for digit in digits.chars() {
        let nibble = digit.to_digit(16).ok_or_else(|| format!("{digit:?} is not a hexadecimal digit"))?;
        nibbles.push(nibble as u8);
    }
    let bytes: Vec<u8> = nibbles.chunks_exact(2).map(|pair| pair[0] << 4 | pair[1]).collect();

    let data_length = usize::from(bytes.first().copied().unwrap_or(0));
    let expected = 2 * (data_length + OVERHEAD);
    if nibbles.len() != expected {
        return Err(format!("the record has {} digits, but its length field calls for {expected}", nibbles.len()));
    }
    let sum = bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte));
    if sum != 0 {
        let stated = bytes[bytes.len() - 1];
        let correct = stated.wrapping_sub(sum);
        return Err(format!("the record's checksum is {stated:02X}, but its bytes give {correct:02X}"));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use crate::chip::ATMEGA328P;
    use crate::image::{Image, ImageError};

    /// Why a HEX file cannot be put into an ATmega328P.
    fn refusal(text: &str) -> ImageError {
        Image::from_hex(text).and_then(|image| image.check_fits(&ATMEGA328P)).unwrap_err()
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
            let error = refusal(&format!("{good}{rest}"));
            assert_eq!(error.line, Some(2), "{rest}");
            assert!(error.cause.contains(cause), "{rest}: {error}");
        }
    }

    #[test]
    fn a_contradiction_is_found_behind_a_shorter_record() {
        let error = refusal(":0400000001020304F2\n:0100010002FC\n:0100030005F7\n:00000001FF");
        assert_eq!(error.line, Some(3));
        assert_eq!(error.cause, "address 0x0003 is given two different values");
    }

    #[test]
    fn a_file_with_no_program_is_refused() {
        assert!(refusal("void setup() {}").cause.contains("neither"));
        assert!(refusal("\n").cause.contains("empty"));
        assert!(refusal(":00000001FF").cause.contains("no program"));
    }
}
