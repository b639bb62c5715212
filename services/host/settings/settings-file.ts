import { readFile } from 'node:fs/promises';
import { illegalArgument } from '#shared/errors/common.js';
import { asPleiadError, PleiadError } from '#shared/errors/error.js';
import { isSystemError } from '../start-failure.js';
import { settingsFromTree, type GivenSettings } from './given-settings.js';

/** Reads YAML, in which `${NAME}` and `${NAME:fallback}` stand for environment variables. */
export async function settingsFromFile(path: string, environment: NodeJS.ProcessEnv): Promise<GivenSettings> {
  const { parse } = await import('yaml');
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
    const expand = (_key: unknown, value: unknown): unknown =>
      typeof value === 'string' ? expandVariables(value, environment) : value;
    // The failsafe schema keeps every value as it is spelt: a node named 007 or 1.10 is no number.
    const tree: unknown = parse(text, expand, { schema: 'failsafe', logLevel: 'error' }) || {};
    if (typeof tree !== 'object' || Array.isArray(tree)) throw illegalArgument('expected lines of [name: value]');
    return settingsFromTree(tree as object);
  } catch (error) {
    const { message } = asPleiadError(error);
    const summary = error instanceof PleiadError || isSystemError(error) ? message : unquoting(message);
    throw illegalArgument(`cannot read the settings in [${path}]: ${summary}`);
  }
}

/** The parser quotes what it could not read, which may be a password: on the lines that follow, or after a colon. */
function unquoting(message: string): string {
  const [summary] = message.split(':\n');
  return summary.replace(/: .*?(?= at line \d+, column \d+$|$)/s, '');
}

function expandVariables(text: string, environment: NodeJS.ProcessEnv): string {
  return text.replace(/\$\{(\w+)(?::([^}]*))?\}/g, (_placeholder, name: string, fallback: string | undefined) => {
    const value = Object.hasOwn(environment, name) ? environment[name] : fallback;
    if (value === undefined) throw illegalArgument(`the environment variable [${name}] is not set`);
    return value;
  });
}
