import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { Lane } from './lanes.js';

/** The metadata in which a link's caller shows its token. */
export const TOKEN_HEADER = 'x-pleiad-peer';

/** A `node` may make any call, in any user's name. A `remote` cluster may only search. */
export type PeerKind = 'node' | 'remote';

export interface PeerRequirements {
  readonly clusterSecret?: string;
  /** The cluster secret, unless it is given. */
  readonly remoteSecret?: string;
  /** Whether a peer also needs a certificate from a trusted authority. */
  readonly needsCertificate?: boolean;
}

export interface PeerEvidence {
  readonly token: string | undefined;
  readonly hasTrustedCertificate: boolean;
}

/**
 * Who may open a link to this node, and what it shows when it opens one. A secret never travels, only a token made from
 * it for one kind of peer: so a remote cluster's seed, whoever runs it, learns nothing that would make it a node here.
 */
export class PeerTrust {
  private readonly tokens: Readonly<Record<PeerKind, string | undefined>>;
  private readonly needsCertificate: boolean;

  constructor({ clusterSecret, remoteSecret = clusterSecret, needsCertificate = false }: PeerRequirements = {}) {
    this.tokens = { node: tokenOf(clusterSecret, 'node'), remote: tokenOf(remoteSecret, 'remote') };
    this.needsCertificate = needsCertificate;
  }

  tokenFor(lane: Lane): string | undefined {
    return this.tokens[lane === 'remote' ? 'remote' : 'node'];
  }

  judge({ token = '', hasTrustedCertificate }: PeerEvidence): { kind: PeerKind } | { refusal: string } {
    if (this.needsCertificate && !hasTrustedCertificate) {
      return { refusal: 'takes links only with a certificate from [security.transport.ssl.certificate_authorities]' };
    }
    const { node, remote } = this.tokens;
    if (remote !== undefined && isSame(token, remote)) return { kind: 'remote' };
    if (node === undefined || isSame(token, node)) return { kind: 'node' };
    return { refusal: 'takes links only with its own [security.cluster_secret] or [security.remote_secret]' };
  }
}

function tokenOf(secret: string | undefined, kind: PeerKind): string | undefined {
  if (secret === undefined) return undefined;
  return createHmac('sha256', secret).update(`pleiad link 1 ${kind}`).digest('base64url');
}

/** In constant time. Hashing first makes the lengths equal. */
function isSame(given: string, expected: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(given), hash(expected));
}
