//! A number as decimal digits: the common ground of all formatting and parsing.

/// The value is `0.digits` times ten to the `point`. The first digit is not zero.
#[derive(Clone, Default)]
pub struct Number {
    pub negative: bool,
    /// ASCII. Empty for zero.
    pub digits: Vec<u8>,
    pub point: i32,
}

/// How many digits to take of a floating-point number. Rounding is to nearest, and exact.
#[derive(Clone, Copy)]
pub enum Precision {
    Digits(usize),
    Decimals(usize),
    /// The fewest that read back as the same `f32`.
    Single,
    Double,
}

/// No `f64` has more digits than this that are not zero.
const EXACT_DIGITS: usize = 1100;

impl Number {
    /// `digits` divided by ten to the `scale`.
    pub fn of_scaled(digits: i128, scale: u32) -> Number {
        let text = digits.unsigned_abs().to_string();
        Number::new(digits < 0, text.bytes(), text.len() as i32 - scale as i32)
    }

    /// The value must be finite.
    pub fn of_real(value: f64, precision: Precision) -> Number {
        let size = value.abs();
        let text = match precision {
            Precision::Digits(digits) => format!("{size:.*e}", digits.clamp(1, EXACT_DIGITS) - 1),
            Precision::Decimals(decimals) => format!("{size:.*}", decimals.min(EXACT_DIGITS)),
            Precision::Single => format!("{:e}", size as f32),
            Precision::Double => format!("{size:e}"),
        };
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let point = digits.find('.').unwrap_or(digits.len()) as i32 + exponent.parse().unwrap_or(0);
        Number::new(value.is_sign_negative(), digits.bytes().filter(u8::is_ascii_digit), point)
    }

    pub fn new(negative: bool, digits: impl Iterator<Item = u8>, point: i32) -> Number {
        let mut digits: Vec<u8> = digits.collect();
        let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
        digits.drain(..zeros);
        Number { negative, digits, point: point - zeros as i32 }
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// Keeps so many digits, rounding halves away from zero, and drops trailing zeros.
    pub fn round(&mut self, kept: i32) {
        let up =
            usize::try_from(kept).is_ok_and(|kept| self.digits.get(kept).is_some_and(|&digit| digit >= b'5'));
        self.digits.truncate(kept.max(0) as usize);
        let dropped = if up { b'9' } else { b'0' };
        while self.digits.pop_if(|digit| *digit == dropped).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(up),
            None if up => {
                self.digits.push(b'1');
                self.point += 1;
            }
            None => self.point = 0,
        }
    }

    /// The digit at an index that counts from the first, and may lie outside those that are held.
    pub fn digit(&self, index: i32) -> char {
        let digit = usize::try_from(index).ok().and_then(|index| self.digits.get(index));
        digit.map_or('0', |&digit| digit.into())
    }

    /// The digits before the point: at least `least`, perhaps in groups of three.
    pub fn whole(&self, least: i32, grouped: bool) -> String {
        let count = if self.is_zero() { least } else { self.point.max(least) };
        let mut text = String::new();
        for place in (0..count).rev() {
            text.push(self.digit(self.point - 1 - place));
            if grouped && place > 0 && place % 3 == 0 {
                text.push(',');
            }
        }
        text
    }

    /// The number with exactly so many decimals, without a sign.
    pub fn fixed(&self, decimals: i32, grouped: bool) -> String {
        let mut text = self.whole(1, grouped);
        text.extend((decimals > 0).then_some('.'));
        text.extend((0..decimals).map(|at| self.digit(self.point + at)));
        text
    }

    /// How many decimals it holds.
    pub fn decimals(&self) -> i32 {
        self.digits.len() as i32 - self.point
    }

    /// The integer nearest to the number times ten to the `scale`; of two, the even one.
    pub fn scaled(&self, scale: i32) -> Option<i128> {
        let end = if self.is_zero() { 0 } else { self.point + scale };
        let digit = |index| i128::from(self.digit(index) as u8 - b'0');
        let whole = (0..end).try_fold(0i128, |sum, index| sum.checked_mul(10)?.checked_add(digit(index)))?;
        let inexact = (end.max(-1) + 1..self.digits.len() as i32).any(|index| digit(index) != 0);
        let up = digit(end) > 5 || (digit(end) == 5 && (inexact || whole % 2 == 1));
        Some(whole.checked_add(up.into())? * if self.negative { -1 } else { 1 })
    }
}
