import { createRequire } from 'node:module';

/** Most indices need no stemmer, dictionary or pattern engine, so each is loaded by the first text that does. */
export function lazyLibrary<Library>(name: string): () => Library {
  return once(() => createRequire(import.meta.url)(name) as Library);
}

export function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
