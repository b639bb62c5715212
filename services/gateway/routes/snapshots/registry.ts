import type { Route } from '../../route.js';
import { cloneSnapshot, createSnapshot, deleteSnapshots, restoreSnapshot } from './changes.js';
import { getSnapshots, snapshotStatus } from './listings.js';
import {
  cleanupRepository,
  deleteRepositories,
  getRepositories,
  putRepository,
  verifyRepository,
} from './repositories.js';

export const snapshotRoutes: readonly Route[] = [
  putRepository,
  getRepositories,
  deleteRepositories,
  verifyRepository,
  cleanupRepository,
  createSnapshot,
  getSnapshots,
  snapshotStatus,
  cloneSnapshot,
  deleteSnapshots,
  restoreSnapshot,
];
