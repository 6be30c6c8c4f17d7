//! Branch-free filtering through a `u64` bitmask.

/// The maximum length of the `batch` of [`filter_indices`].
pub(crate) const FILTER_BATCH_SIZE: usize = u64::BITS as usize;

/// The indices of the items of `batch` that satisfy `predicate`, in ascending order.
///
/// Packs the results into a `u64`, then iterates over the set bits. With an unpredictable
/// `predicate`, this avoids a branch misprediction per item.
#[inline(always)]
pub(crate) fn filter_indices<T>(batch: &[T], predicate: impl Fn(&T) -> bool) -> impl Iterator<Item = usize> {
    let mask = batch.iter().rev().fold(0, |mask, item| mask << 1 | u64::from(predicate(item)));
    set_bit_indices(mask)
}

/// The indices of the set bits of `mask`, in ascending order.
#[inline(always)]
pub(crate) fn set_bit_indices(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let index = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(index)
    })
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    proptest! {
        #[test]
        fn filter_indices_matches_iterator_filter(batch in vec(any::<bool>(), 0..=FILTER_BATCH_SIZE)) {
            let expected: Vec<_> = (0..batch.len()).filter(|&index| batch[index]).collect();
            prop_assert_eq!(filter_indices(&batch, |&item| item).collect::<Vec<_>>(), expected);
        }
    }
}
