import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';
import { startCluster } from '../harness/process-cluster.js';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b> &amp; </script>';
const SIGHTINGS = [
  { star: 'Alcyone', site: 'north', seen: '2024-01-05', note: 'a bright blue giant' },
  { star: 'Alcyone', site: 'south', seen: '2024-01-05', note: 'bright through thin cloud' },
  { star: 'Maia', site: 'north', seen: '2024-02-10', note: 'bright, in its nebula' },
  { star: 'Merope', site: 'north', seen: '2024-03-15', note: 'faint' },
];

let browser, cluster, page, problems;

async function open(url, place, options = {}) {
  page = await browser.newPage(options);
  page.setDefaultTimeout(60_000);
  problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && problems.push(message.text()),
  );
  page.on('request', (request) => request.url().startsWith(url) || problems.push(`asked ${request.url()}`));
  return page.goto(`${url}/_console#/${place}`);
}

const visit = (place) => open(cluster.http.url, place);
const textsOf = (selector) => expect.poll(() => page.locator(selector).allTextContents());

async function send(script) {
  await page.getByLabel('Requests').fill(script);
  await page.keyboard.press('Control+Enter');
}

beforeAll(async () => {
  const found = execFileSync('which', [process.env.CHROMIUM || 'chromium'], { encoding: 'utf8' });
  browser = await chromium.launch({ executablePath: found.trim() });
  cluster = await startCluster({
    discovery: 'seed_hosts',
    nodes: { atlas: 'master', alcyone: 'gateway,coordinator,data', maia: 'data' },
  });
  await cluster.http.ok('PUT', '/sightings', { settings: { number_of_shards: 2 } });
  await cluster.http.ok(
    'POST',
    '/sightings/_bulk?refresh',
    SIGHTINGS.flatMap((each) => [{ index: {} }, each]),
  );
});

afterEach(async () => {
  await page.close();
  expect(problems).toEqual([]);
});

afterAll(() => Promise.all([browser?.close(), cluster?.dispose()]));

describe('search', () => {
  test('is reached from the list of indices, and shows the latest first', async () => {
    await visit('indices');
    await textsOf('tbody td:nth-child(5)').toEqual(['4']);
    await page.getByRole('link', { name: 'sightings' }).click();
    await textsOf('[role=status] b').toEqual(['4 documents']);
    expect(await page.locator('.hit').first().textContent()).toContain('Merope');
  });

  test('highlights, and is narrowed by a facet and by a bar of the histogram', async () => {
    await visit('search?index=sightings');
    await page.getByLabel('Query').fill('bright');
    await page.keyboard.press('Enter');
    await textsOf('mark').toEqual(['bright', 'bright', 'bright']);
    await textsOf('[aria-label="site.keyword"] a').toEqual(['north2', 'south1']);

    await page.getByTitle('north').click();
    await textsOf('[role=status] b').toEqual(['2 documents']);
    await page.locator('.bars a').last().click();
    await textsOf('[role=status] b').toEqual(['1 document']);
    expect(await page.locator('.hit').textContent()).toContain('Maia');

    await page.goBack();
    await textsOf('.chip').toEqual(['site.keyword: north']);
    await page.locator('.chip').click();
    await textsOf('[role=status] b').toEqual(['3 documents']);
  });

  test('turns pages', async () => {
    const lines = Array.from({ length: 23 }, (_, number) => [{ index: {} }, { number }]);
    await cluster.http.ok('POST', '/numbers/_bulk?refresh', lines.flat());
    await visit('search?index=numbers');
    await page.getByRole('link', { name: 'Next' }).click();
    await textsOf('.pager > *').toEqual(['Previous', '21 to 23']);
    expect(await page.locator('.hit').count()).toBe(3);
    await cluster.http.ok('DELETE', '/numbers');
  });

  test('gives the reason of a refusal', async () => {
    await visit('search?index=nowhere');
    await textsOf('[role=alert]').toEqual(['no such index [nowhere]']);
  });

  test('shows markup as text: in values, names, ids, highlights and facets', async () => {
    const source = `{"text": ${JSON.stringify(`comet ${MARKUP}`)}, "<i>name</i>": 9007199254740993}`;
    for (const id of ['<u>1</u>', '<u>2</u>']) {
      await cluster.http.ok('PUT', `/markup/_doc/${encodeURIComponent(id)}?refresh`, source);
    }
    await visit('search?index=markup&q=comet');
    await page.getByText('markup / <u>1</u>').click();
    await textsOf('.hit:first-child dt').toEqual(['text', '<i>name</i>']);
    await textsOf('.hit:first-child dd').toEqual([`comet ${MARKUP}`, '9007199254740993']);
    await textsOf('mark').toEqual(['comet', 'comet']);
    await textsOf('.facet span').toEqual([`comet ${MARKUP}`]);
    await textsOf('.json-string').toEqual([JSON.stringify(`comet ${MARKUP}`)]);
    expect(await page.locator('.results').locator('img, b, i, u, script').count()).toBe(0);
    await cluster.http.ok('DELETE', '/markup');
  });
});

describe('the request editor', () => {
  test('sends the request under the cursor, and keeps long numbers exact', async () => {
    await visit('requests');
    await send(
      'DELETE /sightings\n\nPOST _bulk\n# A comment\n{"index": {"_index": "drafts", "_id": "1"}}\n{"n": 9007199254740993}',
    );
    await textsOf('.reply').toEqual([expect.stringContaining('"result": "created"')]);
    await send('get drafts/_source/1');
    await textsOf('.reply pre').toEqual(['{\n  "n": 9007199254740993\n}']);
    await cluster.http.ok('HEAD', '/sightings');
    await cluster.http.ok('DELETE', '/drafts');
  });

  test('sends the body of a GET, and never makes a write of it', async () => {
    await visit('requests');
    await send('GET /sightings/_count\n{"query": {"match": {"note": "faint"}}}');
    await textsOf('.reply pre').toEqual([expect.stringContaining('"count": 1,')]);
    await send('GET /sightings/_doc/new\n{"star": "Electra"}');
    await textsOf('[role=status]').toEqual(['400 Bad Request']);
    expect((await cluster.http.request('GET', '/sightings/_doc/new')).status).toBe(404);
  });

  test("does not send a link's request until the user does", async () => {
    await visit(`requests?text=${encodeURIComponent('PUT /linked')}`);
    await textsOf('.heading small').toEqual(['PUT /linked']);
    expect((await cluster.http.request('HEAD', '/linked')).status).toBe(404);
    await page.getByRole('button', { name: 'Send' }).click();
    await textsOf('[role=status]').toEqual(['200 OK']);
    await cluster.http.ok('DELETE', '/linked');
  });
});

test("the page's policy lets no string become markup", async () => {
  const response = await visit('requests');
  expect(response.headers()['content-security-policy']).toMatch(/^default-src 'none'; script-src 'sha256-[^ ]+';/);
  await expect(page.evaluate("document.body.innerHTML = '<b>bold</b>'")).rejects.toThrow('TrustedHTML');
  await expect.poll(() => problems.splice(0)).toEqual([expect.stringContaining('TrustedHTML')]);
});

test("behind a password, it works with the browser's credentials and their rights", async () => {
  const node = await startNodeProcess({ 'security.password': 'seven sisters' });
  onTestFinished(() => node.dispose());
  await node.http.ok('PUT', '/stars/_doc/1?refresh', { name: 'Alcyone' });
  await node.http.ok('PUT', '/_security/role/reader', { indices: [{ names: ['stars'], privileges: ['read'] }] });
  await node.http.ok('PUT', '/_security/user/reader', { password: 'only looking', roles: ['reader'] });
  expect((await fetch(`${node.url}/_console`)).status).toBe(401);

  await open(node.url, 'cluster', { httpCredentials: { username: 'elastic', password: 'seven sisters' } });
  await textsOf('[aria-label=node] .copy').toEqual(['0']);
  expect(problems).toEqual([]);
  await page.close();

  await open(node.url, 'search?q=alcyone', { httpCredentials: { username: 'reader', password: 'only looking' } });
  await textsOf('mark').toEqual(['Alcyone']);
  await page.getByRole('link', { name: 'Cluster' }).click();
  await textsOf('[role=alert]').toEqual([expect.stringContaining('monitor')]);
});

test('the map follows the cluster as it loses a node and its master, and says when the gateway is gone', async () => {
  await visit('cluster');
  await textsOf('.health').toEqual(['green']);
  await textsOf('[aria-label=maia] .copy').toEqual(['0', '1']);
  await textsOf('[aria-label=atlas] .elected').toHaveLength(1);

  await cluster.node('maia').kill();
  await textsOf('[aria-label=Unassigned] .copy').toEqual(['0', '1']);
  await textsOf('[aria-label=alcyone] .copy.primary').toEqual(['0', '1']);
  await textsOf('.health').toEqual(['yellow']);

  await cluster.node('atlas').kill();
  await textsOf('.tile small').toContain('no elected master');
  await textsOf('[aria-label=atlas] p').toEqual(['Not answering']);

  await cluster.node('alcyone').kill();
  await textsOf('[role=alert]').toEqual([expect.stringContaining('No answer from 127.0.0.1')]);
  await textsOf('.stale h3').toEqual(['alcyone', 'Unassigned', 'atlas']);
});
