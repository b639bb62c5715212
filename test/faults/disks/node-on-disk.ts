// The `pleiad` command on another disk: node-on-disk.js (lossy | QUOTA_BYTES) [options]
import { parseCommandLine, settingsOf } from '../../../services/host/command-line.js';
import { startNode } from '../../../services/host/node.js';
import { nodeSettings } from '../../../services/host/settings/node-settings.js';
import { LossyDisk } from './lossy-disk.js';
import { quotaDisk } from './quota-disk.js';

const [kind, ...options] = process.argv.slice(2);
const settings = await settingsOf(parseCommandLine(options), process.env);
const dataPath = settings.get(nodeSettings.dataPath);
await startNode(settings, kind === 'lossy' ? new LossyDisk(dataPath) : quotaDisk(dataPath, Number(kind)));
