import { LRUCache } from 'lru-cache';
import { HashScheme, SecretHash } from '#proto/internal/accounts.js';
import type { Identity } from '#proto/internal/link.js';
import type { ClusterView } from '../../cluster/cluster-view.js';
import { PleiadError } from '../../errors/error.js';
import type { Clock } from '../../runtime/runtime.js';
import { ADMINISTRATOR } from './accounts.js';
import { unauthenticated } from './errors.js';
import { isSecretOf, quickHash } from './secrets.js';

const REMEMBERED_MAX = 10_000;
const STATE_WAIT_MS = 5000;
/** Fits no password, and takes as long to say so as a user's own: the time does not tell who exists. */
const NOBODY = SecretHash.create({ scheme: HashScheme.SCRYPT });

/** Finds out whose an `Authorization` is. Whether they are still let in is for `accessOf` to say. */
export class Authenticator {
  private readonly administrator: SecretHash;
  /** Checks that are under way or have passed. The stored hash is in the key, so a new password finds none. */
  private readonly checks = new LRUCache<string, Promise<boolean>>({ max: REMEMBERED_MAX });

  constructor(
    private readonly view: ClusterView,
    private readonly clock: Clock,
    administratorPassword: string,
  ) {
    this.administrator = quickHash(administratorPassword);
  }

  async identify(authorization: string | undefined): Promise<Identity> {
    if (!authorization) throw unauthenticated('missing authentication credentials');
    const [, scheme = '', encoded = ''] = /^(basic|apikey) +(\S+)$/i.exec(authorization) ?? [];
    const [, name, secret = ''] = /^([^:]+):(.*)$/s.exec(Buffer.from(encoded, 'base64').toString()) ?? [];
    if (name === undefined)
      throw unauthenticated('credentials are [Basic] or [ApiKey], then the base64 of [name:secret]');
    return scheme.toLowerCase() === 'basic' ? this.byPassword(name, secret) : this.byApiKey(name, secret);
  }

  private async byPassword(user: string, password: string): Promise<Identity> {
    const isRight =
      user === ADMINISTRATOR.name ? isSecretOf(this.administrator, password) : this.checkStored(user, password);
    if (await isRight) return { user };
    throw unauthenticated(`unable to authenticate user [${user}]`);
  }

  private async checkStored(user: string, password: string): Promise<boolean> {
    await this.awaitAccounts();
    const hash = this.view.state.users.get(user)?.password ?? NOBODY;
    const key = quickHash(password, hash.digest).digest.toString('base64');
    const check = this.checks.get(key) ?? isSecretOf(hash, password);
    this.checks.set(key, check);
    let isRight = false;
    try {
      return (isRight = await check);
    } finally {
      if (!isRight) this.checks.delete(key);
    }
  }

  private async byApiKey(id: string, given: string): Promise<Identity> {
    await this.awaitAccounts();
    const { key, secret } = this.view.state.apiKeys.get(id) ?? {};
    if (key === undefined || secret === undefined || !(await isSecretOf(secret, given))) {
      throw unauthenticated('unable to authenticate the API key');
    }
    if (this.clock.now() >= (key.expirationMs ?? Infinity)) throw unauthenticated('the API key has expired');
    return { user: key.owner, apiKeyId: id };
  }

  /** A client that is told its credentials are wrong does not try again, as it does after a 503. */
  private async awaitAccounts(): Promise<void> {
    if (this.view.state.version > 0 || (await this.view.until(({ version }) => version > 0, STATE_WAIT_MS))) return;
    throw new PleiadError(503, 'security_exception', 'the node has not learnt the users of its cluster yet');
  }
}
