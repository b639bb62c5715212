// Writes random secrets for the Compose stack or the Kubernetes manifests, to a new file that only its owner can read.
// Usage: make-secrets.js FILE
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';

const NAMES = ['PLEIAD_PASSWORD', 'PLEIAD_CLUSTER_SECRET', 'PLEIAD_NATS_PASSWORD'];

/** It starts with a letter, or NATS might read it as a number with a unit. */
const newSecret = () => `s${randomBytes(24).toString('hex')}`;

const lines = NAMES.map((name) => `${name}=${newSecret()}\n`);
writeFileSync(process.argv[2], lines.join(''), { mode: 0o600, flag: 'wx' });
