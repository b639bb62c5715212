import assert from 'node:assert/strict';

/** A write, a flush and a search, which between them need the worker threads, RocksDB and the kernels. Then the console. */
export async function exercise(url) {
  const send = async (method, path, body) => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const reply = await response.json();
    assert.ok(response.ok, `${method} ${path}: ${JSON.stringify(reply)}`);
    return reply;
  };
  await send('PUT', '/stars/_doc/1?refresh=true', { name: 'Alcyone of the Pleiades' });
  await send('POST', '/stars/_flush');
  const { hits } = await send('POST', '/stars/_search', { query: { match: { name: 'alcyone' } } });
  assert.equal(hits.hits[0]._id, '1');
  assert.match(await (await fetch(`${url}/_console`)).text(), /<title>Pleiad/);
}
