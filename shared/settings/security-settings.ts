import { booleanSetting, secretSetting } from './setting.js';

export const securitySettings = {
  /** The first user's password. It turns authentication on, for REST and the public gRPC API. */
  password: secretSetting('security.password'),
  /** What nodes show each other. */
  clusterSecret: secretSetting('security.cluster_secret'),
  allowUnauthenticated: booleanSetting('security.allow_unauthenticated', false),
};
