import { booleanSetting, secretSetting } from './setting.js';

/** Whoever overhears a token can try guesses at leisure, so a word will not do. */
const SHARED_SECRET_LENGTH_MIN = 16;

export const securitySettings = {
  /** The first user's password. It turns authentication on, for REST and the public gRPC API. */
  password: secretSetting('security.password'),
  /** What nodes show each other. */
  clusterSecret: secretSetting('security.cluster_secret', SHARED_SECRET_LENGTH_MIN),
  /** What clusters show each other. It allows searches and nothing else. */
  remoteSecret: secretSetting('security.remote_secret', SHARED_SECRET_LENGTH_MIN),
  allowUnauthenticated: booleanSetting('security.allow_unauthenticated', false),
};
