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
