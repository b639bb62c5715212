// In the loops of aggregations, row `i` has the f64 `values[at[i]]`, where `at` is of u16, and ids and buckets are i32.

export function valueAt(values: usize, at: usize, row: u32): f64 {
  return load<f64>(values + ((<usize>load<u16>(at + (row << 1))) << 3));
}

// Each addition to a bucket waits for the one before, and where buckets are few, one has most of the rows.
// Those are added up in four stripes that take turns, and are joined at the end.
const STRIPED_ROWS_PER_BUCKET: u32 = 6;

export function isStriped(count: u32, bucketLimit: u32): bool {
  return bucketLimit <= count / STRIPED_ROWS_PER_BUCKET;
}
