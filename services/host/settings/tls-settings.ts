import {
  booleanSetting,
  choiceSetting,
  listSetting,
  secretSetting,
  type Setting,
  textSetting,
} from '#shared/settings/setting.js';

/** Paths of PEM files. */
export type CertificateSettings = {
  readonly certificate: Setting<string>;
  readonly key: Setting<string>;
  readonly keyPassphrase: Setting<string>;
};

function certificateSettings(prefix: string): CertificateSettings {
  return {
    certificate: textSetting(`${prefix}.certificate`, ''),
    key: textSetting(`${prefix}.key`, ''),
    keyPassphrase: secretSetting(`${prefix}.key_passphrase`),
  };
}

export const httpTlsSettings = certificateSettings('security.http.ssl');

export const transportTlsSettings = {
  ...certificateSettings('security.transport.ssl'),
  authorities: listSetting('security.transport.ssl.certificate_authorities'),
  verificationMode: choiceSetting('security.transport.ssl.verification_mode', 'full', ['full', 'certificate']),
  isMutual: booleanSetting('security.transport.ssl.mutual', false),
};

export const natsTlsSettings = {
  ...certificateSettings('nats.ssl'),
  authorities: listSetting('nats.ssl.certificate_authorities'),
  isEnabled: booleanSetting('nats.ssl.enabled', false),
};
