import { expect, it, onTestFinished, vi } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { HttpClient } from '../harness/http-client.js';
import { start } from '../../services/host/index.js';

it('joins the small segments of a shard that has rested for 30 s', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const node = await start();
  onTestFinished(() => node.stop());
  const http = new HttpClient(node.url);
  const sizes = async () => (await http.ok('GET', '/_cat/segments?format=json')).map((row) => row['docs.count']);

  for (const n of [1, 2, 3]) await http.ok('POST', '/stars/_doc?refresh', { n });
  expect(await sizes()).toEqual(['1', '1', '1']);
  await vi.advanceTimersByTimeAsync(30_000);
  await eventually(async () => expect(await sizes()).toEqual(['3']));
});
