// Every thread runs these kernels on one shared memory, so they take pointers and have no heap and no statics.
// ../kernels.ts says what each does.
export * from './bits';
export * from './buckets';
export * from './columns';
export * from './edits';
export * from './json-strings';
export * from './lz4';
export * from './packing';
export * from './phrases';
export * from './postings';
export * from './scores';
export * from './terms';
export * from './totals';
export * from './vectors';
export * from './words';
