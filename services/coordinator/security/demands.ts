import { IndexSelector } from '#proto/v1/common.js';
import { hasDateMath, resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { isWildcard } from '#shared/cluster/names/index-names.js';
import { splitRemoteName } from '#shared/cluster/names/remote-names.js';
import type { Access } from '#shared/security/access/access.js';
import type { ClusterRight, IndexRight } from '#shared/security/access/privileges.js';

/** The words that rules are written in. Each throws a 403 unless the caller has what it asks for. */
export class Demands {
  constructor(
    readonly access: Access,
    private readonly nowMs: number,
  ) {}

  cluster(right: ClusterRight): void {
    this.access.require(right);
  }

  /** Names must be the caller's. Wildcards are narrowed to what is, when they come to be expanded. */
  selecting(right: IndexRight, given: IndexSelector | undefined): IndexSelector {
    const selector = { ...(given ?? IndexSelector.create()), within: this.access.scopeOf(right) };
    const isNarrowed = (expression: string): boolean =>
      splitRemoteName(expression) === undefined && (isWildcard(expression) || selector.ignoreUnavailable === true);
    this.whole(
      right,
      selector.expressions.filter((expression) => !isNarrowed(expression)),
    );
    return selector;
  }

  /** For expressions that cannot be narrowed: all that they could ever match must be the caller's. */
  whole(right: IndexRight, expressions: readonly string[]): void {
    this.access.requireOn(right, this.widest(expressions));
  }

  /** An alias or a copy gives documents another name, which must not let the caller do more with them. */
  renaming(sources: readonly string[], names: readonly string[]): void {
    this.whole('manage', [...sources, ...names]);
    for (const right of ['read', 'write'] as const) {
      const allows = this.access.allowing(right);
      if (this.widest(names).some(allows)) this.whole(right, sources);
    }
  }

  /** Leaves out exclusions, which only take away. */
  private widest(expressions: readonly string[]): string[] {
    return expressions
      .filter((expression) => !expression.startsWith('-'))
      .map((expression) => {
        const [cluster, index = expression] = splitRemoteName(expression) ?? [];
        if (cluster === undefined) return index === '_all' ? '*' : resolveDateMath(index, this.nowMs);
        // A remote cluster does date math by its own clock.
        return `${cluster}:${index === '_all' || hasDateMath(index) ? '*' : index}`;
      });
  }
}
