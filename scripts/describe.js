// Writes the descriptors that gRPC reflection serves. Two encoded sets, one after the other, are one set.
import { Buffer } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const buf = require.resolve('@bufbuild/buf/bin/buf');
const OPTIONS = ['--as-file-descriptor-set', '--output', '-'];
const describe = (...input) => execFileSync(buf, ['build', ...input, ...OPTIONS]);

const sets = [
  describe('--path', 'proto/pleiad/v1'),
  describe(require('grpc-health-check').protoPath, '--config', '{"version":"v2"}'),
];
mkdirSync('dist', { recursive: true });
writeFileSync('dist/api.binpb', Buffer.concat(sets));
