import type { Node } from '#proto/internal/state.js';
import { ipOf } from '#shared/cluster/node-selector.js';
import { indexSettings } from '#shared/cluster/state.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { indexAllocationSettings } from '#shared/settings/index-settings.js';
import type { Setting, Settings } from '#shared/settings/setting.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import type { Allocation } from '../allocation.js';
import { type Decider, no, type Subject, type Verdict, yes } from '../decider.js';

const KINDS = ['require', 'include', 'exclude'] as const;
type Kind = (typeof KINDS)[number];

interface NodeFilter {
  readonly refusal: Verdict;
  admits(node: Node): boolean;
}

const PASSES = yes(() => 'node passes include/exclude/require filters');
const compiled = new WeakMap<Settings, NodeFilter[]>();

/** Keeps copies on, or off, the nodes with certain names, addresses or attributes. */
export const filter: Decider = { name: 'filter', canAllocate: check, canRemain: check };

function check({ index }: Subject, node: Node, allocation: Allocation): Verdict {
  return filterRefusing(node, indexSettings(index), allocation.settings)?.refusal ?? PASSES;
}

export function filterRefusing(node: Node, ofIndex: Settings, ofCluster: Settings): NodeFilter | undefined {
  const refuses = (nodeFilter: NodeFilter): boolean => !nodeFilter.admits(node);
  return (
    filtersIn(ofIndex, indexAllocationSettings).find(refuses) ?? filtersIn(ofCluster, allocationSettings).find(refuses)
  );
}

function filtersIn(settings: Settings, scope: Record<Kind, Setting<string[]>>): NodeFilter[] {
  let filters = compiled.get(settings);
  if (filters === undefined) {
    filters = KINDS.flatMap((kind) => compile(kind, scope[kind], settings) ?? []);
    compiled.set(settings, filters);
  }
  return filters;
}

function compile(kind: Kind, setting: Setting<string[]>, settings: Settings): NodeFilter | undefined {
  const terms = [...settings.under(setting.key)].flatMap(([attribute, value]) =>
    setting.parse(value).map((pattern) => ({ attribute, pattern, matches: wildcardMatcher(pattern) })),
  );
  if (terms.length === 0) return undefined;
  const why = (): string => {
    const listed = terms.map(({ attribute, pattern }) => `${attribute}:"${pattern}"`);
    const verb = kind === 'exclude' ? 'matches' : 'does not match';
    const joined = listed.join(kind === 'require' ? ' AND ' : ' OR ');
    return `node ${verb} setting [${setting.key.slice(0, -1)}] filters [${joined}]`;
  };
  return {
    refusal: no(why),
    admits(node) {
      const met = terms.filter(({ attribute, matches }) => valuesOf(node, attribute).some(matches)).length;
      if (kind === 'require') return met === terms.length;
      return kind === 'include' ? met > 0 : met === 0;
    },
  };
}

function valuesOf(node: Node, attribute: string): string[] {
  switch (attribute) {
    case '_id':
      return [node.id];
    case '_name':
      return [node.name];
    case '_publish_ip':
      return [ipOf(node)];
    case '_ip':
    case '_host':
    case '_host_ip':
      return [node.host, ipOf(node)];
    default: {
      const value = node.attributes.get(attribute);
      return value === undefined ? [] : [value];
    }
  }
}
