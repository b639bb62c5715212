import type { Bench, Section } from '../bench.js';
import { ensureLoaded } from '../client/bulk.js';
import { Server } from '../client/server.js';
import type { Corpus, CorpusSource } from '../corpora/corpus.js';
import { logs } from '../corpora/logs.js';
import { text } from '../corpora/text.js';
import { printTable, progress, summaryCells, summaryHead } from '../report.js';
import { diskBytes } from '../resources.js';
import { summarize } from '../rounds.js';

const sources: readonly CorpusSource<unknown>[] = [text, logs];

export const disk: Section = {
  name: 'disk',
  async run(bench: Bench): Promise<void> {
    const { peer } = bench;
    const rows: string[][] = [];
    for (const source of sources) {
      progress(`Disk: ${source.name}`);
      const corpus = bench.corpus(source);
      const sizes = [await dataFolderBytes(bench, corpus)];
      if (peer) sizes.push(await storeBytes(peer, corpus));
      rows.push([source.name, ...summaryCells(summarize(sizes.map((bytes) => [bytes / 1e6])), 1)]);
    }
    const head = summaryHead(peer ? [{ name: 'Pleiad' }, peer] : [{ name: 'Pleiad' }]);
    printTable('Disk after a flush, MB (less is better)', ['', ...head], rows);
  },
};

/** All that a node keeps on disk when it holds this corpus alone. */
async function dataFolderBytes(bench: Bench, corpus: Corpus): Promise<number> {
  const node = await bench.startNode({ 'node.ballast.size': '0b' });
  await ensureLoaded(await Server.connect('Pleiad', new URL(node.url)), corpus);
  const bytes = diskBytes(node);
  await node.dispose();
  return bytes;
}

/** The peer's folder is not ours to read, so it is asked for the size of the index's files. */
async function storeBytes(peer: Server, corpus: Corpus): Promise<number> {
  await ensureLoaded(peer, corpus);
  return peer.storeBytes(corpus.source.name);
}
