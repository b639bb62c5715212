// What the tests of snapshots share, whatever their repository is.
import type { HttpClient } from './http-client.js';

/** Documents with text that hardly compresses, so that a few thousand fill several pieces of a repository. */
export async function loadDocuments(http: HttpClient, index: string, from: number, count: number): Promise<void> {
  const lines = Array.from({ length: count }, (_, i) => from + i).flatMap((n) => {
    const words = Array.from({ length: 12 }, (_, word) => (Math.imul(n * 12 + word, 0x9e3779b1) >>> 0).toString(36));
    return [{ index: { _id: String(n) } }, { n, text: words.join(' ') }];
  });
  const { errors } = await http.ok<{ errors: boolean }>('POST', `/${index}/_bulk`, lines);
  if (errors) throw new Error(`some documents were not written to [${index}]`);
}

/** Every document of an index, with its version. */
export async function documentsOf(http: HttpClient, index: string): Promise<object[]> {
  await http.ok('POST', `/${index}/_refresh`);
  const search = { size: 10_000, sort: 'n', version: true };
  const path = `/${index}/_search?filter_path=hits.hits._id,hits.hits._source,hits.hits._version`;
  return (await http.ok<{ hits?: { hits: object[] } }>('POST', path, search)).hits?.hits ?? [];
}
