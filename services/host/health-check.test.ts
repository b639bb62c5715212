import { execFile } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { Authority } from '../../test/harness/certificates.js';
import { freePort } from '../../test/harness/free-port.js';
import { pleiadScript, startNodeProcess } from '../../test/harness/node-process.js';

async function startNode(settings) {
  const node = await startNodeProcess(settings);
  onTestFinished(() => node.dispose());
  return node;
}

/** With the settings in the environment, as in a container. */
function health(settings) {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [pleiadScript(), 'health'], { env: settings }, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, output: stdout + stderr }),
    );
  });
}

const failure = (reason) => ({ code: 1, output: expect.stringMatching(RegExp(`^pleiad: .*${reason}.*\n$`)) });

test('passes on a node with a password and TLS, whatever name its certificate has', async () => {
  const authority = await Authority.create();
  onTestFinished(() => authority.dispose());
  const { certificate, key } = await authority.issue('DNS:search.example');
  const tls = { 'security.transport.ssl.certificate': certificate, 'security.transport.ssl.key': key };
  const node = await startNode({ ...tls, 'security.password': 'a long one' });
  expect(await health(node.settings)).toEqual({ code: 0, output: 'serving\n' });
});

test('fails in one line on a node that has no leader, and on a port that is not gRPC', async () => {
  const port = await freePort();
  const { settings } = await startNode({
    'transport.port': port,
    'discovery.seed_hosts': `127.0.0.1:${port}`,
    'cluster.initial_master_nodes': 'node,absent,missing',
  });
  expect(await health(settings)).toEqual(failure('has no leader'));
  expect(await health({ 'transport.port': settings['http.port'] })).toEqual(failure('no answer'));
});
