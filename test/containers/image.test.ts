// The image by itself, as one container that is a whole cluster.
import { GenericContainer, getContainerRuntimeClient, Wait } from 'testcontainers';
import { expect, it, onTestFinished } from 'vitest';
import { HttpClient } from '../harness/http-client.js';

const image = () => new GenericContainer(process.env.PLEIAD_IMAGE);

async function start(container) {
  const started = await container.start();
  onTestFinished(() => started.stop());
  return started;
}

const dockerContainer = async (started) => (await getContainerRuntimeClient()).container.getById(started.getId());

it('does not start without credentials, and says what to set', async () => {
  const container = await dockerContainer(await start(image()));
  expect(await container.wait()).toMatchObject({ StatusCode: 1 });
  expect(String(await container.logs({ stderr: true }))).toMatch(/will not serve .*\[security\.password\]/);
});

it('serves with a password, without root, and stops cleanly', async () => {
  const password = crypto.randomUUID();
  const node = await start(
    image()
      .withEnvironment({ 'security.password': password })
      .withExposedPorts(9200)
      .withWaitStrategy(Wait.forHealthCheck()),
  );
  const authorization = `Basic ${btoa(`elastic:${password}`)}`;
  const http = new HttpClient(`http://${node.getHost()}:${node.getMappedPort(9200)}`, { authorization });
  await http.ok('PUT', '/stars/_doc/1?refresh', { name: 'Alcyone' });
  expect(await http.ok('GET', '/stars/_count?q=alcyone')).toMatchObject({ count: 1 });
  expect((await node.exec(['id', '-u'])).stdout).toBe('1000\n');

  const container = await dockerContainer(node);
  await container.stop({ t: 60 });
  expect((await container.inspect()).State.ExitCode).toBe(0);
});
