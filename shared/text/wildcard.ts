/** Tests whole strings against a pattern in which `*` stands for any text. Every other character is itself. */
export function wildcardMatcher(pattern: string): (text: string) => boolean {
  const parts = pattern.split('*');
  if (parts.length === 1) return (text) => text === pattern;
  const prefix = parts[0];
  const suffix = parts[parts.length - 1];
  const inner = parts.slice(1, -1);

  return (text) => {
    if (!text.startsWith(prefix) || !text.endsWith(suffix)) return false;
    // The earliest place for each part leaves the most room for the rest, so nothing is ever tried again.
    let position = prefix.length;
    for (const part of inner) {
      const found = text.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return position <= text.length - suffix.length;
  };
}
