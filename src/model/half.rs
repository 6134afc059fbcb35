//! The two 16-bit number formats of checkpoints.

/// 2¹¹², the ratio of the exponent biases of `f32` and `f16`.
const REBIAS: f32 = f32::from_bits((127 + 112) << 23);
const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;

/// A `bf16` is the upper half of an `f32`.
pub fn from_bf16(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

pub fn from_f16(bits: u16) -> f32 {
    let size = match bits & !SIGN {
        INFINITY => f32::INFINITY,
        size if size > INFINITY => f32::NAN,
        size => f32::from_bits(u32::from(size) << 13) * REBIAS,
    };
    if bits & SIGN == 0 { size } else { -size }
}

/// The nearest `f16`, with ties to even, or `None` if there is no finite one.
pub fn to_f16(value: f32) -> Option<u16> {
    let size = value.abs();
    // Below 2⁻¹⁴ the steps stop shrinking.
    let exponent = ((size.to_bits() >> 23) as i32 - 127).max(-14);
    let steps = (size * 2f32.powi(10 - exponent)).round_ties_even() as i32;
    let bits = (size < 65_520.0).then(|| (((exponent + 14) << 10) + steps) as u16)?;
    Some(if value.is_sign_negative() { bits | SIGN } else { bits })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values() {
        let known = [(0x3c00, 1.0), (0xc000, -2.0), (0x7bff, 65_504.0), (0x0001, 2f32.powi(-24))];
        for (bits, value) in known {
            assert_eq!((from_f16(bits), to_f16(value)), (value, Some(bits)));
        }
        assert_eq!(from_bf16(0xc049), -3.140_625);
        assert_eq!([0x7c00, 0xfc00].map(from_f16), [f32::INFINITY, f32::NEG_INFINITY]);
        assert!(from_f16(0xfe00).is_nan());
        assert_eq!([65_520.0, f32::INFINITY, f32::NAN].map(to_f16), [None; 3]);
    }

    #[test]
    fn every_value_rounds_to_the_nearest_and_ties_go_to_even() {
        for bits in 0..0x7bff_u16 {
            let (low, high) = (from_f16(bits), from_f16(bits + 1));
            let tie = (low + high) / 2.0;
            let rounded = [low, tie.next_down(), tie, tie.next_up()].map(to_f16);
            assert_eq!(rounded, [bits, bits, bits + bits % 2, bits + 1].map(Some));
        }
    }
}
