import type { Route } from '../route.js';

/** Clients choose their dialect by `version.number`, so it is that of the Elasticsearch API that Pleiad speaks. */
const API_VERSION = '8.19.0';

export const info: Route = {
  endpoints: ['GET /', 'HEAD /'],
  prepare() {
    return ({ view }) =>
      Promise.resolve({
        json: {
          name: view.localNode.name,
          cluster_name: view.state.clusterName,
          cluster_uuid: view.state.clusterUuid || '_na_',
          version: { number: API_VERSION, build_flavor: 'default', pleiad: view.localNode.version },
          tagline: 'You Know, for Search',
        },
      });
  },
};
