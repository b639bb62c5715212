// What every segment records of each document, beside its mapped fields.

/** Bare terms. */
export const ID = '_id';
/** Bare terms, for the documents that were given one. */
export const ROUTING = '_routing';

// Columns.
export const SEQ_NO = '_seq_no';
export const PRIMARY_TERM = '_primary_term';
export const VERSION = '_version';

/** Not recorded, as it is the same for all of a shard. */
export const INDEX = '_index';

// A nested document follows its parent, after any earlier ones of that parent. It has no id, and these instead.
/** A bare term. */
export const NESTED_PATH = '_nested_path';
/** A column: how many documents back its parent is. */
export const NESTED_PARENT = '_nested_parent';
/** A column: its place among the objects of its path in its parent. */
export const NESTED_OFFSET = '_nested_offset';
/** Among the root's stored fields: each of theirs, as `[distance from the root, field, value]`. */
export const NESTED_STORED = '_nested_stored';
