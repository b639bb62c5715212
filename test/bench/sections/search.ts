import type { Bench, Section } from '../bench.js';
import { prepareSearches } from '../queries/prepare.js';
import { raceSearches } from '../queries/race.js';

export const search: Section = {
  name: 'search',
  async run(bench: Bench): Promise<void> {
    const servers = await bench.servers();
    await raceSearches('Searches a second', servers, await prepareSearches(bench, servers), bench.options);
  },
};
