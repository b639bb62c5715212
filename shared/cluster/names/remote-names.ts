// `alias:index` names an index of another cluster. No index of this one has a colon in its name.
import type { IndexSelector } from '#proto/v1/common.js';
import { illegalArgument } from '../../errors/common.js';

/** Undefined for a local name. Its date math, as in `<logs-{now/d{yyyy|+02:00}}>`, may have colons. */
export function splitRemoteName(expression: string): [cluster: string, index: string] | undefined {
  const colon = expression.indexOf(':');
  if (colon < 0 || expression.lastIndexOf('<', colon) >= 0) return undefined;
  return [expression.slice(0, colon), expression.slice(colon + 1)];
}

/** An empty alias is this cluster's. */
export function qualifiedName(alias: string | undefined, index: string): string {
  return alias ? `${alias}:${index}` : index;
}

export function namesRemote(selector: IndexSelector | undefined): boolean {
  return selector !== undefined && selector.expressions.some(isRemoteName);
}

export function refuseRemoteNames(selector: IndexSelector | undefined, feature: string): void {
  const name = selector?.expressions.find(isRemoteName);
  if (name !== undefined) throw illegalArgument(`[${name}] is in a remote cluster, which ${feature} does not support`);
}

function isRemoteName(expression: string): boolean {
  return splitRemoteName(expression) !== undefined;
}
