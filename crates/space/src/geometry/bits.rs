//! Sifting by bit masks, since a branch for each item is mispredicted too often.

/// The indices of the bits that are set, lowest first.
#[inline]
pub(crate) fn set_bits(bits: impl Into<u128>) -> impl Iterator<Item = usize> {
    let mut bits: u128 = bits.into();
    std::iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// The indices of the items that pass a test.
#[inline]
pub(crate) fn passing<T>(items: &[T], test: impl Fn(&T) -> bool) -> impl Iterator<Item = usize> {
    let (mut first, mut tested, mut bits) = (0, 0, 0_u64);
    std::iter::from_fn(move || {
        while bits == 0 && tested < items.len() {
            (first, tested) = (tested, items.len().min(tested + u64::BITS as usize));
            bits = items[first..tested].iter().rev().fold(0, |bits, item| bits << 1 | u64::from(test(item)));
        }
        let index = (bits != 0).then_some(first + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}
