export function varintAt(at: usize): u64 {
  let value: u64 = 0;
  let shift: u64 = 0;
  do {
    value |= (<u64>(load<u8>(at) & 0x7f)) << shift;
    shift += 7;
  } while (load<i8>(at++) < 0);
  return value;
}

export function afterVarint(at: usize): usize {
  while (load<i8>(at) < 0) at++;
  return at + 1;
}
