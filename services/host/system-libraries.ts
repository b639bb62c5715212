import { cannotStart } from './start-failure.js';

/** RocksDB's binding needs this library, which slim Linux images lack. Its loader would blame a missing addon. */
export function checkLibatomic(): void {
  if (process.platform !== 'linux') return;
  try {
    process.dlopen({ exports: {} }, 'libatomic.so.1');
  } catch (error) {
    const { message } = error as Error;
    // Node's complaint about a library that loads well, but is no addon.
    if (message.includes('did not self-register')) return;
    throw cannotStart(`RocksDB needs libatomic: install [libatomic1] with apt, or [libatomic] with dnf (${message})`);
  }
}
