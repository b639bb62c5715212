import { destination, pino } from 'pino';
import type { Logger } from '#shared/runtime/runtime.js';
import type { Settings } from '#shared/settings/setting.js';
import { nodeSettings } from './settings/node-settings.js';

/** Writes to standard output: JSON lines, or readable ones on a terminal. It is synchronous, so an exit loses none. */
export async function createLogger(settings: Settings): Promise<Logger> {
  const level = settings.get(nodeSettings.logLevel);
  if (level === 'off') return pino({ level: 'silent' });
  const options = { level, base: { name: settings.get(nodeSettings.nodeName), pid: process.pid } };
  if (!process.stdout.isTTY) return pino(options, destination({ sync: true }));
  const { build } = (await import('pino-pretty')).default;
  return pino(options, build({ sync: true, singleLine: true, ignore: 'pid', translateTime: 'SYS:HH:MM:ss.l' }));
}
