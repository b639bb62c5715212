import { parseArgs } from 'node:util';
import { illegalArgument } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';
import { REMOTE_PREFIX } from '#shared/settings/remote-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { settingsFromEnvironment } from './settings/environment.js';
import { withoutRepeats } from './settings/given-settings.js';
import { knownSettings } from './settings/known-settings.js';
import { ATTRIBUTE_PREFIX } from './settings/node-settings.js';
import { resolveSettings } from './settings/resolve-settings.js';
import { settingsFromFile } from './settings/settings-file.js';

const OPTIONS = {
  setting: { type: 'string', short: 'E', multiple: true },
  config: { type: 'string', short: 'c' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'V' },
} as const;

export interface CommandLine {
  readonly setting?: readonly string[];
  readonly config?: string;
  readonly help?: boolean;
  readonly version?: boolean;
}

export function parseCommandLine(args: string[]): CommandLine {
  try {
    return parseArgs({ args, options: OPTIONS }).values;
  } catch (error) {
    throw illegalArgument(`${asPleiadError(error).message} (see pleiad --help)`);
  }
}

export async function settingsOf(commandLine: CommandLine, environment: NodeJS.ProcessEnv): Promise<Settings> {
  const path = commandLine.config ?? environment.PLEIAD_CONFIG;
  return resolveSettings(
    path === undefined ? new Map() : await settingsFromFile(path, environment),
    settingsFromEnvironment(environment),
    withoutRepeats((commandLine.setting ?? []).map(splitAssignment)),
  );
}

function splitAssignment(assignment: string): [string, string] {
  const equals = assignment.indexOf('=');
  if (equals > 0) return [assignment.slice(0, equals), assignment.slice(equals + 1)];
  // What follows the name is not quoted, since it may be a password.
  throw illegalArgument(`-E takes name=value, and [${assignment.replace(/[^\w.-].*/s, '')}] has no =`);
}

export function usage(): string {
  const settings = [...knownSettings.values()].map(({ key, fallback }) =>
    `  ${key.padEnd(35)} ${String(fallback)}`.trimEnd(),
  );
  return `Usage: pleiad [options]
       pleiad health [options]        Succeeds if the node that has these settings is serving
       pleiad load INDEX FILE         Loads a JSON or CSV file: see pleiad load --help

Runs a node of Pleiad, a distributed search engine that speaks Elasticsearch's REST API.

Options:
  -E, --setting name=value            Gives a setting; may be repeated
  -c, --config FILE                   Reads settings from a YAML file (or set PLEIAD_CONFIG)
  -h, --help                          Prints this text
  -V, --version                       Prints the version

A flag overrides the environment (PLEIAD_SETTING_HTTP_PORT=9201), which overrides the file.

Settings and their defaults:
${settings.join('\n')}
  ${REMOTE_PREFIX}*
  ${ATTRIBUTE_PREFIX}*`;
}
