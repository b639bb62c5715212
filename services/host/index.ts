// The package's whole API. Its declarations are published alone, so its types may refer to no other file.
import { startEmbedded } from './embedded.js';

export interface StartOptions {
  /** Node settings by their dotted names, as `pleiad -E` takes them. */
  readonly settings?: Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;
}

export interface PleiadNode {
  /** The REST API, such as `http://127.0.0.1:40123`. Empty if the node lacks the gateway role. */
  readonly url: string;
  /** The gRPC API, as `host:port`. */
  readonly grpcAddress: string;
  /** Finishes the requests under way, then lets go of everything, so that the process can exit. */
  stop(): Promise<void>;
}

/**
 * Starts a node in this process. Unless `settings` say otherwise it listens on free ports, logs nothing, and keeps its
 * data in a temporary folder that `stop` removes. It reads no setting from the environment.
 */
export function start(options: StartOptions = {}): Promise<PleiadNode> {
  return startEmbedded(options);
}
