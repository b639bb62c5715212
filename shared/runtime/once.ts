/** Makes the value when it is first asked for. If that throws, the next call tries again. */
export function once<Value>(create: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= create());
}
