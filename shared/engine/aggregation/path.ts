/** Splits the last step of a path, such as `prices.max` or `load[99.9]`, into a name and what it asks of that. */
export function splitFigure(step: string): [name: string, figure: string | undefined] {
  const parts = /^([^[]*)\[(.*)\]$/s.exec(step) ?? /^(.*)\.([^.]*)$/s.exec(step);
  return parts === null ? [step, undefined] : [parts[1], parts[2]];
}
