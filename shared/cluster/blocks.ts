import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { PleiadError } from '../errors/error.js';
import { clusterBlockSettings } from '../settings/cluster-settings.js';
import { blockSettings } from '../settings/index-settings.js';
import type { Setting } from '../settings/setting.js';
import { indexClosed } from './names/index-names.js';
import { clusterSettings, indexSettings } from './state.js';

export type BlockLevel = 'read' | 'write' | 'metadata_read' | 'metadata_write';

/** Forbids some kinds of request. Its id and description are wire format. */
export interface Block {
  readonly id: number;
  readonly description: string;
  readonly levels: readonly BlockLevel[];
  readonly status: 403 | 429;
  /** An index can be deleted in spite of it, which is how to free the disk. */
  readonly allowsDelete?: boolean;
}

interface SettingBlock extends Block {
  readonly setting: Setting<boolean>;
}

const CLOSED: Block = { id: 4, description: 'index closed', levels: ['read', 'write'], status: 403 };

const WRITES: BlockLevel[] = ['write', 'metadata_write'];

const INDEX_BLOCKS: readonly SettingBlock[] = [
  { id: 5, description: 'index read-only (api)', setting: blockSettings.readOnly, levels: WRITES, status: 403 },
  { id: 7, description: 'index read (api)', setting: blockSettings.read, levels: ['read'], status: 403 },
  { id: 8, description: 'index write (api)', setting: blockSettings.write, levels: ['write'], status: 403 },
  {
    id: 9,
    description: 'index metadata (api)',
    setting: blockSettings.metadata,
    levels: ['metadata_read', 'metadata_write'],
    status: 403,
  },
  {
    id: 12,
    description: 'disk usage exceeded flood-stage watermark, index has read-only-allow-delete block',
    setting: blockSettings.readOnlyAllowDelete,
    levels: ['write'],
    status: 429,
    allowsDelete: true,
  },
];

const CLUSTER_BLOCKS: readonly SettingBlock[] = [
  {
    id: 6,
    description: 'cluster read-only (api)',
    setting: clusterBlockSettings.readOnly,
    levels: WRITES,
    status: 403,
  },
  {
    id: 13,
    description: 'cluster read-only / allow delete (api)',
    setting: clusterBlockSettings.readOnlyAllowDelete,
    levels: WRITES,
    status: 403,
    allowsDelete: true,
  },
];

export function indexBlocks(index: IndexState): Block[] {
  const settings = indexSettings(index);
  const blocks = INDEX_BLOCKS.filter((block) => settings.get(block.setting));
  return index.closed ? [CLOSED, ...blocks] : blocks;
}

export function clusterBlocks(state: ClusterState): Block[] {
  const settings = clusterSettings(state);
  return CLUSTER_BLOCKS.filter((block) => settings.get(block.setting));
}

/** Throws if the cluster, or the index if there is one, forbids requests of this level. */
export function checkBlocks(state: ClusterState, index: IndexState | undefined, level: BlockLevel): void {
  if (index?.closed && CLOSED.levels.includes(level)) throw indexClosed(index);
  check(state, index, (block) => block.levels.includes(level));
}

export function checkDeletable(state: ClusterState, index: IndexState): void {
  check(state, index, (block) => block.levels.includes('metadata_write') && block.allowsDelete !== true);
}

function check(state: ClusterState, index: IndexState | undefined, forbids: (block: Block) => boolean): void {
  refuse('', clusterBlocks(state).filter(forbids));
  if (index !== undefined) refuse(`index [${index.name}] `, indexBlocks(index).filter(forbids));
}

function refuse(subject: string, blocks: Block[]): void {
  if (blocks.length === 0) return;
  const listed = blocks.map(
    ({ status, id, description }) => `${status === 403 ? 'FORBIDDEN' : 'TOO_MANY_REQUESTS'}/${id}/${description}`,
  );
  // A 429 invites a retry, which is in vain while another block stands.
  const status = blocks.every((block) => block.status === 429) ? 429 : 403;
  throw new PleiadError(status, 'cluster_block_exception', `${subject}blocked by: [${listed.join(', ')}];`);
}
