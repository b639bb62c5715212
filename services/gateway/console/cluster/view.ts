import { live } from '../page/live.js';
import type { View } from '../page/place.js';
import { shardMap } from './shard-map.js';
import { surveyCluster } from './survey.js';
import { Tiles } from './tiles.js';

export const clusterView: View = {
  name: 'cluster',
  title: 'Cluster',
  open(_params, signal) {
    const tiles = new Tiles();
    return live(signal, async () => {
      const survey = await surveyCluster(signal);
      return [tiles.draw(survey), ...shardMap(survey)];
    });
  },
};
