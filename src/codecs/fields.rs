//! Reads the numbers in a file's headers, never past their end.

/// The bytes not yet read.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub rest: &'a [u8],
    big_endian: bool,
}

impl<'a> Fields<'a> {
    pub fn new(rest: &'a [u8], big_endian: bool) -> Self {
        Self { rest, big_endian }
    }

    pub fn big(rest: &'a [u8]) -> Self {
        Self::new(rest, true)
    }

    pub fn little(rest: &'a [u8]) -> Self {
        Self::new(rest, false)
    }

    /// The fields that start `offset` bytes further on.
    pub fn at(self, offset: usize) -> Self {
        Self { rest: self.rest.get(offset..).unwrap_or_default(), ..self }
    }

    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    /// `length` bytes, or as many as are left.
    pub fn take_up_to(&mut self, length: usize) -> &'a [u8] {
        self.take(length.min(self.rest.len())).unwrap_or_default()
    }

    /// The bytes before the next zero, which is skipped.
    pub fn text(&mut self) -> Option<&'a [u8]> {
        let length = memchr::memchr(0, self.rest)?;
        Some(&self.take(length + 1)?[..length])
    }

    /// An unsigned number of up to eight bytes.
    pub fn number(&mut self, length: usize) -> Option<u64> {
        let bytes = self.take(length)?.iter();
        let push = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        Some(if self.big_endian { bytes.fold(0, push) } else { bytes.rev().fold(0, push) })
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.number(1).map(|number| number as u8)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.number(2).map(|number| number as u16)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.number(4).map(|number| number as u32)
    }
}

/// Reads bits, the highest of each byte first.
pub struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The next `count` bits, at most 24, with zeros past the end; none once all have been read.
    pub fn peek(&self, count: u32) -> Option<u32> {
        let rest = self.bytes.get(self.position / 8..).filter(|rest| !rest.is_empty())?;
        let word = u32::from_be_bytes(std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        Some((word << (self.position % 8)).unbounded_shr(32 - count))
    }

    pub fn skip(&mut self, count: u32) {
        self.position += count as usize;
    }

    pub fn take(&mut self, count: u32) -> Option<u32> {
        self.peek(count).inspect(|_| self.skip(count))
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.take(1).map(|bit| bit == 1)
    }

    pub fn to_byte_boundary(&self) -> u32 {
        (self.position.next_multiple_of(8) - self.position) as u32
    }
}
