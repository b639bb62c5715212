/** For an object that crosses threads. The name of an undefined member costs as much to send as any other. */
export function lean<Value extends object>(value: Value): Value {
  const kept: Partial<Value> = {};
  for (const key in value) if (value[key] !== undefined) kept[key] = value[key];
  return kept as Value;
}
