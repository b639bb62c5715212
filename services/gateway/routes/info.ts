import type { Route } from '../route.js';

/** Typed clients require these of a reply. They describe a Java build, which Pleiad is not. */
const NO_JAVA_BUILD = {
  build_flavor: 'default',
  build_type: 'unknown',
  build_hash: 'unknown',
  build_date: '1970-01-01T00:00:00.000Z',
  build_snapshot: false,
  lucene_version: '0.0.0',
  minimum_wire_compatibility_version: '0.0.0',
  minimum_index_compatibility_version: '0.0.0',
};

/** Clients choose their dialect by `version.number`, so it is that of an Elasticsearch, and Pleiad's own is beside it. */
export function infoRoute(reportedVersion: string): Route {
  return {
    endpoints: ['GET /', 'HEAD /'],
    prepare() {
      return ({ view }) =>
        Promise.resolve({
          json: {
            name: view.localNode.name,
            cluster_name: view.state.clusterName,
            cluster_uuid: view.state.clusterUuid || '_na_',
            version: { number: reportedVersion, pleiad: view.localNode.version, ...NO_JAVA_BUILD },
            tagline: 'You Know, for Search',
          },
        });
    },
  };
}
