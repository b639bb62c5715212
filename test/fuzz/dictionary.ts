import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Random } from '../bench/random.js';

const FOLDERS = ['shared/engine', 'shared/script/library', 'services/gateway/routes', 'services/ingest/processors'];
const QUOTED_WORD = /(?<=')_?[a-z][a-zA-Z_]{1,40}(?=')/g;

/** The words that the parsers' sources quote. An option or a method is fuzzed from the day that it is written. */
export class Dictionary {
  private readonly files: string[][] = [];
  private readonly filesByWord = new Map<string, string[][]>();

  constructor() {
    const paths = FOLDERS.flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
    );
    for (const path of paths.sort()) if (/(?<!\.test)\.ts$/.test(path)) this.add(readFileSync(path, 'utf8'));
  }

  /** A word from a file that has one of `neighbours`, since a parser names its options in one place. */
  near(random: Random, neighbours: readonly string[]): string {
    const files = this.filesByWord.get(random.pick(neighbours)) ?? this.files;
    return random.pick(random.pick(files));
  }

  private add(source: string): void {
    const words = [...new Set(source.match(QUOTED_WORD))];
    if (words.length > 0) this.files.push(words);
    for (const word of words) this.filesByWord.set(word, [...(this.filesByWord.get(word) ?? []), words]);
  }
}
