import type { CorpusSource } from './corpus.js';
import { type LogLine, logs } from './logs.js';

/** The requests of `logs` as a web server writes them: one line each, in the combined format. */
export const accessLog: CorpusSource<{ message: string }> = {
  name: 'access-log',
  version: logs.version,
  mappings: {
    properties: {
      '@timestamp': { type: 'date' },
      clientip: { type: 'ip' },
      ...Object.fromEntries(
        ['ident', 'auth', 'verb', 'request', 'httpversion', 'referrer'].map((name) => [name, { type: 'keyword' }]),
      ),
      response: { type: 'short' },
      bytes: { type: 'long' },
      agent: { type: 'text' },
    },
  },
  *generate(fraction) {
    for (const line of logs.generate(fraction)) yield { message: combinedFormat(line) };
  },
};

function combinedFormat(line: LogLine): string {
  const [, day, month, year, time] = new Date(line['@timestamp']).toUTCString().split(' ');
  const request = `"${line.method} ${line.path} HTTP/1.1" ${line.status} ${line.bytes}`;
  return `${line.client_ip} - - [${day}/${month}/${year}:${time} +0000] ${request} "-" "${line.user_agent}"`;
}
