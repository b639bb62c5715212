import { illegalArgument } from '../errors/common.js';

/** Where another cluster serves its REST API. */
export interface RemoteHost {
  readonly isSecure: boolean;
  /** As a URL has it: in lower case, and an IPv6 address in brackets. */
  readonly hostname: string;
  readonly port: number;
  /** Empty, or with a slash at its start and none at its end. */
  readonly pathPrefix: string;
}

const FORM = /^https?:\/\/(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)(?:\/[^?#]*)?$/i;

/** The text is not quoted in the error, since it may hold a password. */
export function parseRemoteHost(text: string): RemoteHost {
  const [, port] = FORM.exec(text) ?? [];
  if (port === undefined || !URL.canParse(text)) {
    throw illegalArgument('[host] must be of the form [scheme]://[host]:[port](/[pathPrefix])?');
  }
  const { protocol, hostname, pathname } = new URL(text);
  return { isSecure: protocol === 'https:', hostname, port: Number(port), pathPrefix: pathname.replace(/\/$/, '') };
}
