import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { illegalArgument } from '#shared/errors/common.js';
import type { Disk } from '#shared/runtime/disk.js';
import type { PleiadNode, StartOptions } from './index.js';
import { startNode } from './node.js';
import { settingsFromTree } from './settings/given-settings.js';
import { resolveSettings } from './settings/resolve-settings.js';

/** The package's `start`. Tests of this project may also give it a disk of their own. */
export async function startEmbedded({ settings = {}, ...others }: StartOptions, disk?: Disk): Promise<PleiadNode> {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw illegalArgument(`unknown option [${unknown}]: use start({ settings: { ... } })`);

  const given = settingsFromTree(settings);
  const temporaryFolder = given.has('path.data') ? undefined : await mkdtemp(join(tmpdir(), 'pleiad-'));
  const removeFolder = async (): Promise<void> => {
    if (temporaryFolder !== undefined) await rm(temporaryFolder, { recursive: true, force: true });
  };
  const defaults = { 'http.port': 0, 'transport.port': 0, 'logger.level': 'off', 'path.data': temporaryFolder };
  try {
    const node = await startNode(await resolveSettings(settingsFromTree(defaults), given), disk);
    return { ...node, stop: () => node.stop().finally(removeFolder) };
  } catch (error) {
    await removeFolder();
    throw error;
  }
}
