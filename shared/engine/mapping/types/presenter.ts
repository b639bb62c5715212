import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import type { FieldType, ValueOptions } from '../field-type.js';

type Named = Pick<FieldType, 'name' | 'type'>;

export function refuseFormat({ name, type }: Named, { format }: ValueOptions): void {
  if (format !== undefined) throw illegalArgument(`Field [${name}] of type [${type}] doesn't support formats.`);
}

/** For a type that has one way to show a value. */
export function plainPresenter(
  field: Named,
  present: (value: Json) => Json | undefined,
): NonNullable<FieldType['presenter']> {
  return (options) => {
    refuseFormat(field, options);
    return present;
  };
}
