// A lint rule that holds the architecture. It judges an import by where it leads, however it is spelt.
import { dirname, join, relative } from 'node:path';

const ROOT = join(import.meta.dirname, '..');

const CLUSTER_CODE = /^(shared\/(cluster|rpc)\/|generated\/pleiad\/internal\/)/;
const SOCKETS_AND_STORE = /^((node:)?(net|tls|dgram|dns|https?|http2)|@grpc\/[^/]+|nats|fastify|rocksdb-native)(\/|$)/;

const serviceOf = (path) => /^services\/([^/]+)\//.exec(path)?.[1];

/** A path from the project's root, or the name of a package. */
function targetOf(file, specifier) {
  if (specifier.startsWith('.')) return join(dirname(file), specifier);
  return specifier
    .replace(/^#shared\//, 'shared/')
    .replace(/^#proto\//, 'generated/pleiad/')
    .replace(/^#built\//, '');
}

function violation(file, target) {
  const [from, to] = [serviceOf(file), serviceOf(target)];
  if (to && !from) return 'shared/ imports no service.';
  if (to && to !== from && from !== 'host') return 'A service imports no other: call it through its contract.';
  if (file.startsWith('shared/engine/') && (CLUSTER_CODE.test(target) || SOCKETS_AND_STORE.test(target))) {
    return 'shared/engine knows nothing of clusters, sockets or RocksDB.';
  }
  return undefined;
}

export const importBoundaries = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const file = relative(ROOT, context.filename);
    const check = ({ source }) => {
      if (typeof source?.value !== 'string') return;
      const message = violation(file, targetOf(file, source.value));
      if (message) context.report({ node: source, message });
    };
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check };
  },
};
