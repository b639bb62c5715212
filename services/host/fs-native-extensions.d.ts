// The package is held at 1.5, which has no types, because 1.6 crashes Node 20 as it loads.
declare module 'fs-native-extensions' {
  /** Takes an exclusive lock on the open file, unless another descriptor holds one. */
  export function tryLock(fd: number): boolean;
}
