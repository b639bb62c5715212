import { availableParallelism, constants, cpus, totalmem } from 'node:os';
import { Bench, type Section } from './bench.js';
import { Server } from './client/server.js';
import { reportFailure } from './failure.js';
import { parseOptions, select, usage } from './options.js';
import { queryClasses } from './queries/classes.js';
import { progress } from './report.js';
import { allocation } from './sections/allocation.js';
import { disk } from './sections/disk.js';
import { failover } from './sections/failover.js';
import { ingest } from './sections/ingest.js';
import { load, workloads } from './sections/load.js';
import { mixed } from './sections/mixed.js';
import { replica } from './sections/replica.js';
import { roles } from './sections/roles.js';
import { saturation } from './sections/saturation.js';
import { scale } from './sections/scale.js';
import { search } from './sections/search.js';
import { startup } from './sections/startup.js';

const sections: readonly Section[] = [
  startup,
  load,
  ingest,
  search,
  disk,
  roles,
  mixed,
  replica,
  scale,
  failover,
  saturation,
  allocation,
];

function help(): string {
  const lists = Object.entries({ Sections: sections, Workloads: workloads, Classes: queryClasses });
  const names = lists.map(([kind, entries]) => `${kind}: ${entries.map(({ name }) => name).join(', ')}`);
  return [usage(), '', ...names].join('\n');
}

function describeMachine(): string {
  const memoryGib = Math.round(totalmem() / 2 ** 30);
  return `${availableParallelism()} cores of ${cpus().at(0)?.model}, ${memoryGib} GiB, Node ${process.version}`;
}

async function main(args: string[]): Promise<void> {
  if (args.includes('--help')) return console.log(help());
  const options = parseOptions(args, process.env);
  const chosen = select('section', sections, options.sections).filter(
    ({ name, onRequest }) => !onRequest || options.sections.includes(name),
  );
  // A misspelt name should stop the run now, not minutes into it.
  select('workload', workloads, options.workloads);
  select('class', queryClasses, options.classes);

  const bench = new Bench(options, options.peerUrl && (await Server.connect('peer', options.peerUrl)));
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => void bench.close().then(() => process.exit(128 + constants.signals[signal])));
  }
  console.log(describeMachine());
  try {
    for (const section of chosen) await section.run(bench);
    progress('Done');
  } finally {
    await bench.close();
  }
}

await main(process.argv.slice(2)).catch(reportFailure);
